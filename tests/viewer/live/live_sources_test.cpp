// What a session does with live frames.
#include <numeric>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "viewer/live/frame.hpp"
#include "viewer/live/spare_buffers.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;
using namespace std::chrono_literals;

struct Live : Opened {
    explicit Live(std::int64_t budget = 1 << 30) : Opened({.memoryBudget = budget}) {}

    /// An image of two samples, which arrives 30 ms after the last. Gives the names that had to make room.
    std::vector<std::string> put(const std::string& name, float lo, float hi, const SourceOptions& options = {},
                                 bool isAskedFor = false) {
        const auto samples = std::make_shared<std::array<float, 2>>(std::array{lo, hi});
        live::Frame sent = live::readFrame(name, Tensor{samples->data(), Type::f32, {2}, {}, Memory::host}, options);
        if (isAskedFor) live::markAskedFor(sent);
        sent.part.storage = samples;
        const auto frame = std::make_shared<Frame>(prepare(sent.part, backend()));
        frame->arrival = now += 30ms;
        session.receive();
        std::vector<std::string> lost = session.inbox.post(name, frame);
        session.receive();
        return lost;
    }

    const Source& named(const std::string& name) const {
        return session.library[session.library.find(name, Origin::live)];
    }
    const std::string& current() const { return session.currentSource()->name; }
    double largest() { return frame().statistics[0].max; }
    double largestError() { return play(), session.comparison->difference().maxAbs; }

    std::chrono::steady_clock::time_point now = std::chrono::steady_clock::now() + 1h;
};

TEST_CASE("a new name is chosen only while the last source is, and one that is asked for always") {
    Live live;
    for (const char* name : {"a", "b", "a"}) live.put(name, 0, 1);
    CHECK((live.session.library.sources().size() == 2 && live.current() == "b"));
    live.play("1");
    live.put("c", 0, 1);
    CHECK(live.current() == "a");
    live.put("b", 0, 1, {}, true);
    CHECK(live.current() == "b");
}

TEST_CASE("a frozen source keeps its frame, and takes the newest when it thaws") {
    Live live;
    live.put("a", 0, 10);
    live.play("space");
    live.put("a", 0, 20);
    live.put("b", 0, 99);
    live.put("a", 0, 30);
    CHECK(live.largest() == 10);
    live.play("space");
    CHECK(live.largest() == 30);
    CHECK(!live.session.playing);
}

TEST_CASE("a pinned copy is the reference of later frames") {
    Live live;
    live.put("a", 0, 10);
    live.play("k");
    live.put("a", 0, 17);
    CHECK(live.largestError() == 7);
    live.play("k");
    live.put("a", 0, 19);
    CHECK(live.largestError() == 2);
    CHECK(live.session.library.sources().size() == 2);
}

TEST_CASE("the budget takes the idlest frames, but no name and nothing that is looked at") {
    Live live(10 * 8);
    live.put("first", 0, 1);
    live.put("watched", 0, 5);
    live.put("loss", 0, 1);
    live.play("2");
    std::vector<std::string> lost;
    for (int step = 0; step < 100; ++step) {
        live.put("loss", 0, 1);
        std::ranges::copy(live.put(std::to_string(step), 0, 1), std::back_inserter(lost));
    }
    CHECK((lost.size() == 93 && lost.front() == "first" && lost.back() == "91"));
    CHECK(live.session.library.sources().size() == 103);
    CHECK((live.current() == "watched" && live.largest() == 5));
    CHECK((live.named("loss").frame && live.named("92").frame && !live.named("91").frame));
    CHECK_THAT(live.named("first").failure.value().message, mentions("--memory-budget"));

    live.put("first", 0, 3);
    CHECK(live.play("1").subject().frame->statistics[0].max == 3);
}

TEST_CASE("frames that are not on screen wait on the host beyond a budget, and come back to be shown") {
    Live live;
    float largest = 0;
    for (const char* name : {"a", "b", "c", "shown"}) live.put(name, 0, ++largest);
    const Memory usual = backend().memory();
    const auto memoryOf = [&](const char* name) { return live.named(name).frame->tensor.memory; };
    CHECK(live.session.inbox.park(2 * sizeof(float), live.session.stream) == (usual == Memory::device));
    live.session.receive();
    CHECK(std::vector{memoryOf("a"), memoryOf("b"), memoryOf("c"), memoryOf("shown")} ==
          std::vector{usual, Memory::host, Memory::host, usual});

    const auto [onScreen, offScreen] = live.session.inbox.gpuBytes();
    CHECK((onScreen == offScreen && onScreen == (usual == Memory::device ? 8 : 0)));

    // With no GPU nothing is parked of itself.
    const SourceId b = live.named("b").id;
    if (usual == Memory::host)
        live.session.library.park(b, std::make_shared<Frame>(parked(*live.named("b").frame, nullptr)));
    live.session.select(b);
    live.session.layOut();
    CHECK(live.session.layer() == nullptr);
    live.idle();
    live.settle();
    CHECK((!live.named("b").frame->isParked && memoryOf("b") == usual));
    CHECK(static_cast<const float*>(onHost(live.frame(), live.session.stream).tensor.data)[1] == 2);
    live.play("1");
    live.idle();
    CHECK((live.named("b").frame->isParked && memoryOf("b") == Memory::host));
}

TEST_CASE("idle buffers beyond a limit are freed, and those in use are not") {
    live::SpareBuffers spares(backend().memory());
    const std::shared_ptr<void> held = spares.take(5000);
    const std::weak_ptr<void> older = spares.take(1000);
    std::this_thread::sleep_for(1ms);
    const std::weak_ptr<void> newer = spares.take(3000);
    spares.trim({}, 4000);
    CHECK((!older.expired() && !newer.expired()));
    spares.trim({}, 3999);
    CHECK((older.expired() && !newer.expired() && held.use_count() == 2));
}

TEST_CASE("past ten thousand names the idlest goes") {
    Live live;
    for (int name = 0; name < 10'003; ++name) {
        live.session.inbox.announce(std::to_string(name));
        if (name == 500) live.session.receive();
    }
    live.session.receive();
    const Library& library = live.session.library;
    CHECK((library.sources().size() == 10'000 && library[library.nth(0)].name == "3"));
}

TEST_CASE("names are listed as they are announced, marked if they hold a NaN, and closed once they have ended") {
    Live live;
    for (const char* name : {"c", "a", "b"}) live.session.inbox.announce(name);
    live.put("b", 0, NAN);
    live.put("c", 0, 1);
    const Library& library = live.session.library;
    CHECK(library[library.nth(0)].name + library[library.nth(1)].name + library[library.nth(2)].name == "cab");
    CHECK((live.named("b").hasNan && !live.named("c").hasNan));

    live.session.inbox.end({"a", "b", "c"});
    live.put("c", 0, 2);
    CHECK((live.named("b").ended && !live.named("c").ended));
    live.act("close-ended");
    CHECK((library.sources().size() == 1 && live.largest() == 2));
}

TEST_CASE("the range holds every frame, and does not follow their noise") {
    Live live;
    int changes = 0;
    Range before;
    for (int step = 0; step < 200; ++step) {
        const auto hi = static_cast<float>(100 + step * 7 % 10);
        live.put("a", -hi, hi);
        const Range range = live.play().range();
        REQUIRE((range.lo <= -hi && range.hi >= hi));
        changes += range != std::exchange(before, range) ? 1 : 0;
    }
    CHECK(changes == 2);

    // Frames that are by turns large and small keep it too. It shrinks after a second of small ones.
    for (int step = 0; step < 100; ++step) {
        live.put("a", step % 2 == 0 ? -2.f : -100.f, step % 2 == 0 ? 2.f : 100.f);
        REQUIRE(live.play().range() == before);
    }
    for (int step = 0; step < 35; ++step) live.put("a", -2, 2), live.play();
    CHECK(live.play().range() == Range{-2, 2});
}

TEST_CASE("the range of a falling loss stays positive, so that it can have a log scale") {
    Live live;
    for (const float loss : {6.f, 2.f, 0.5f, 0.1f, 0.01f, 0.001f}) {
        live.put("loss", loss, 12);
        const Range range = live.play().range();
        REQUIRE((range.lo > 0 && range.lo <= loss));
    }
}

TEST_CASE("the range of a last frame shrinks with no further frame") {
    Live live;
    live.now -= 1h + 2s;
    live.put("a", 0, 49'000);
    live.play();
    live.put("a", 0, 98);
    CHECK(live.play().range() == Range{0, 98});
}

TEST_CASE("a pinned copy hides neither the labels of other sources nor new names") {
    Live live;
    live.put("a", 0, 10);
    live.play("k");
    const std::array<float, 3> samples{1, 2, 3};
    const Tensor tensor{samples.data(), Type::f32, {3}, {}, Memory::host};
    live.session.inbox.post("b", arrived(prepare(live::readFrame("b", tensor, {.labels = tensor}).part, backend())));
    live.session.receive();
    CHECK((live.current() == "b" && live.play().subject().labels && live.session.problem));
}

TEST_CASE("a live frame's first range leaves out an outlier, however far away that is") {
    const float outlier = GENERATE(40'000.f, 1e9f);
    std::vector<float> samples(10'000);
    std::iota(samples.begin(), samples.end(), 0.f);
    samples.back() = outlier;
    const Tensor tensor{samples.data(), Type::f32, {100, 100}, {}, Memory::host};
    Live live;
    live.session.firstViews = true;
    live.session.inbox.post("a", arrived(prepare(live::readFrame("a", tensor, {}).part, backend())));
    live.session.receive();

    // The percentiles are 50 and 9950, and the nearer outlier makes bins 157 wide.
    const Range range = live.play().subject().fitted;
    CHECK((range.lo >= 0 && range.lo <= 51));
    CHECK((range.hi >= 9900 && range.hi <= 9950 + 157));
}

TEST_CASE("the range and the colour map of a call hold until the user chooses others") {
    Live live;
    live.put("a", 0, 100);
    live.play();
    live.put("a", 0, 100, {.range = Range{5, 2}, .colormap = Colormap::viridis});
    CHECK((live.play().range() == Range{5, 2} && live.play().display().colormap == Colormap::viridis));
    live.play("c");
    live.play("n");
    live.put("a", 0, 50, {.range = Range{5, 2}, .colormap = Colormap::viridis});
    CHECK((live.play().range() == Range{0, 100} && live.play().display().colormap == Colormap::turbo));
}

}  // namespace
}  // namespace cuscope::test
