// What is slow to make is left out until it is ready.
#include <semaphore>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "tests/support/process.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

/// A background that the test keeps busy until it lets go.
struct HeldBackground {
    HeldBackground() {
        background.start("Waiting", [this](cudaStream_t) { return gate.acquire(), 0; });
    }
    HeldBackground(const HeldBackground&) = delete;
    HeldBackground& operator=(const HeldBackground&) = delete;
    ~HeldBackground() { gate.release(); }

    /// Draws as the event loop does, until there is nothing more to do.
    void finish(Session& session) {
        gate.release();
        while (background.isBusy() || background.takeNews()) {
            std::this_thread::yield();
            session.prepare({});
        }
    }

    std::counting_semaphore<> gate{0};
    Background background{backend(), [] {}};
};

/// Of bytes, and too large to be worked on at once. It is 1 but for one voxel.
std::string saveLargeVolume(const ScratchFolder& folder, const std::string& name, std::uint8_t odd) {
    const int side = backend().memory() == Memory::host ? 104 : 408;
    std::vector<std::uint8_t> voxels(static_cast<std::size_t>(side) * side * side, 1);
    voxels[voxels.size() / 2 + side * side / 3 + side / 2] = odd;
    return saveNpy(folder, name, "|u1", fmt::format("({0}, {0}, {0})", side), voxels);
}

TEST_CASE("a large source is shown by itself until its comparison is ready") {
    const ScratchFolder folder;
    Opened opened(
        Opened::flags({saveLargeVolume(folder, "a.npy", 200), "--reference", saveLargeVolume(folder, "b.npy", 50)}));
    HeldBackground held;
    opened.session.background = &held.background;
    CHECK((!opened.play().subject().error && !opened.session.comparison && opened.frame().statistics[0].max == 200));

    held.finish(opened.session);
    CHECK(opened.session.comparison->difference().maxAbs == 150);
    CHECK((opened.play().subject().error && opened.frame().statistics[0].max == 150));
}

TEST_CASE("one error stays on screen while the next is made, and fitting the range waits for that") {
    const ScratchFolder folder;
    Opened opened(Opened::flags({saveLargeVolume(folder, "a.npy", 50), "--reference",
                                 saveLargeVolume(folder, "b.npy", 60), "--compare", "absolute"}));
    opened.play();
    HeldBackground held;
    opened.session.background = &held.background;
    opened.act("tolerance", 0.5, 0.0, false);
    opened.act("compare", "squared");
    CHECK((opened.play().subject().error == Metric::absolute && opened.session.comparison));
    CHECK(opened.play("n").subject().error == Metric::squared);
}

TEST_CASE("a comparison with a live reference is never left to the background") {
    const ScratchFolder folder;
    Opened opened(Opened::flags({saveLargeVolume(folder, "a.npy", 200)}));
    Session& session = opened.session;
    const SourceId live = session.library.add("live", Origin::live);
    session.library.put(live, arrived(*session.currentSource()->frame));
    session.setReference(live);
    HeldBackground held;
    session.background = &held.background;
    CHECK(opened.play().subject().error);
}

TEST_CASE("rays wait for a large volume's texture, and then give the picture that they would have at once") {
    const ScratchFolder folder;
    const SessionOptions options = Opened::flags({saveLargeVolume(folder, "a.npy", 200), "--mode", "mip"});
    Opened opened(options);
    HeldBackground held;
    opened.session.background = &held.background;
    const Picture waiting = opened.picture(false);
    CHECK(std::ranges::count(waiting.pixels, 0U) == std::ssize(waiting.pixels));
    CHECK(opened.probeAt({200, 150}).empty());

    opened.session.em = 0;
    held.finish(opened.session);
    CHECK(opened.picture(false).pixels == Opened(options).picture(false).pixels);
    CHECK(opened.picture(false).pixels != waiting.pixels);
}

TEST_CASE("work that fails in the background gives its error to whoever asks") {
    Background background(backend(), [] {});
    SlowMemo<int, int> memo("Testing");
    const auto fail = [](cudaStream_t) -> int { throw InputError("it cannot be done"); };
    const auto ask = [&] {
        while (memo.get(1, &background, nullptr, fail) == nullptr) std::this_thread::yield();
    };
    CHECK_THROWS_WITH(ask(), mentions("cannot be done"));
    CHECK(background.hasFailed());
    CHECK(*memo.get(2, nullptr, nullptr, [](cudaStream_t) { return 7; }) == 7);
}

}  // namespace
}  // namespace cuscope::test
