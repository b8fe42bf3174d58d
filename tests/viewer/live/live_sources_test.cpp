// What a session does with live frames.
#include "viewer/session/live_sources.hpp"

#include <utility>

#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"
#include "viewer/session/commands.hpp"
#include "viewer/session/startup.hpp"
#include "viewer/sources/live_content.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;
using namespace std::chrono_literals;

struct Live {
    explicit Live(std::int64_t budget = 1 << 30)
        : startup({.memoryBudget = budget}), session(startup.begin(backend())) {
        session.canvas = {64, 64};
    }

    /// An image of two samples, which arrives 30 ms after the last.
    void put(const std::string& name, float lo, float hi, const SourceOptions& options = {}) {
        const auto samples = std::make_shared<std::array<float, 2>>(std::array{lo, hi});
        const Tensor tensor{samples->data(), Type::f32, {2}, {}, Memory::host};
        auto content =
            std::make_shared<Content>(*contentOf(live::readFrame(name, tensor, options), samples, backend()));
        content->arrival = now += 30ms;
        putFrame(session, name, content);
    }

    const std::string& current() const { return session.library[session.state.current].name; }
    double largest() { return session.scene().source->statistics[0].max; }

    Startup startup;
    Session session;
    std::chrono::steady_clock::time_point now = std::chrono::steady_clock::now() + 1h;
};

TEST_CASE("a new name is chosen only while the last source is") {
    Live live;
    for (const char* name : {"a", "b", "a"}) live.put(name, 0, 1);
    CHECK((live.session.library.size() == 2 && live.current() == "b"));
    press(live.session, "1");
    live.put("c", 0, 1);
    CHECK(live.current() == "a");
}

TEST_CASE("a frozen source keeps its frame, and takes the newest when it thaws") {
    Live live;
    live.put("a", 0, 10);
    press(live.session, "space");
    live.put("a", 0, 20);
    live.put("b", 0, 99);
    live.put("a", 0, 30);
    CHECK(live.largest() == 10);
    press(live.session, "space");
    CHECK(live.largest() == 30);
    CHECK(!live.session.state.playing);
}

TEST_CASE("a pinned copy is the reference of later frames") {
    Live live;
    live.put("a", 0, 10);
    press(live.session, "k");
    live.put("a", 0, 17);
    CHECK(live.session.scene().comparison->difference().maxAbs == 7);
    press(live.session, "k");
    live.put("a", 0, 19);
    CHECK(live.session.scene().comparison->difference().maxAbs == 2);
    CHECK(live.session.library.size() == 2);
}

TEST_CASE("a new name on every step pushes out the idlest, but not what is looked at") {
    Live live(10 * 8);
    live.put("first", 0, 1);
    live.put("watched", 0, 5);
    press(live.session, "k");
    live.put("loss", 0, 1);
    press(live.session, "2");
    for (int step = 0; step < 100; ++step) {
        live.put("loss", 0, 1);
        live.put(std::to_string(step), 0, 1);
        REQUIRE(live.session.library.residentBytes() <= 10 * 8);
    }
    const Library& library = live.session.library;
    CHECK((live.current() == "watched" && library[live.session.state.reference.value()].name == "watched (pinned)"));
    CHECK((library.find("loss", Origin::live) && library.find("99", Origin::live)));
    CHECK((!library.find("first", Origin::live) && !library.find("92", Origin::live)));
}

TEST_CASE("the range holds every frame, and does not follow their noise") {
    Live live;
    int changes = 0;
    Range before;
    for (int step = 0; step < 200; ++step) {
        const auto hi = static_cast<float>(100 + step * 7 % 10);
        live.put("a", -hi, hi);
        const Range range = live.session.scene().range;
        REQUIRE((range.lo <= -hi && range.hi >= hi));
        changes += range != std::exchange(before, range) ? 1 : 0;
    }
    CHECK(changes == 2);

    // Frames that are by turns large and small keep it too. It shrinks after a second of small ones.
    for (int step = 0; step < 100; ++step) {
        live.put("a", step % 2 == 0 ? -2.f : -100.f, step % 2 == 0 ? 2.f : 100.f);
        REQUIRE(live.session.scene().range == before);
    }
    for (int step = 0; step < 35; ++step) live.put("a", -2, 2), live.session.scene();
    CHECK(live.session.scene().range == Range{-2, 2});
}

TEST_CASE("the range of a last frame shrinks with no further frame") {
    Live live;
    live.now -= 1h + 2s;
    live.put("a", 0, 49'000);
    live.session.scene();
    live.put("a", 0, 98);
    CHECK(live.session.scene().range == Range{0, 98});
}

TEST_CASE("a pinned copy hides neither the labels of other sources nor new names") {
    Live live;
    live.put("a", 0, 10);
    press(live.session, "k");
    const std::array<float, 3> samples{1, 2, 3};
    const Tensor tensor{samples.data(), Type::f32, {3}, {}, Memory::host};
    putFrame(live.session, "b", contentOf(live::readFrame("b", tensor, {.labels = tensor}), nullptr, backend()));
    CHECK((live.current() == "b" && live.session.scene().labels && live.session.scene().problem));
}

TEST_CASE("the range and the colour map of a call hold until the user chooses others") {
    Live live;
    live.put("a", 0, 100);
    live.session.scene();
    live.put("a", 0, 100, {.range = Range{5, 2}, .colormap = Colormap::viridis});
    CHECK((live.session.scene().range == Range{5, 2} && live.session.scene().display.colormap == Colormap::viridis));
    press(live.session, "c");
    press(live.session, "n");
    live.put("a", 0, 50, {.range = Range{5, 2}, .colormap = Colormap::viridis});
    CHECK((live.session.scene().range == Range{0, 100} && live.session.scene().display.colormap == Colormap::turbo));
}

}  // namespace
}  // namespace cuscope::test
