// What a session does with summaries, and with a frame that has sprung a trap.
#include "tests/support/catch.hpp"
#include "tests/viewer/live/fed_session.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

struct Hunt : FedSession {
    using FedSession::FedSession;

    /// Two images of 6 by 7, which hold their step throughout.
    static FramePtr batch(std::int64_t step, bool isBad, int rank = 0) {
        std::vector<float> values(84, static_cast<float>(step));
        if (isBad) values[42 + 2 * 7 + 5] = NAN;
        return frameOf({.step = step, .rank = rank, .call = step}, {2, 6, 7}, values);
    }

    void trap(const std::string& name, std::int64_t step, int rank = 0) {
        const FramePtr frame = batch(step, true, rank);
        session.inbox.trap({nameOfRank(name, rank), frame, {1, 2, 5}});
        post(name, frame);
    }
};

TEST_CASE("the viewer goes to the trapped element, with the last good frame beside it") {
    const bool hasHistory = GENERATE(true, false);
    Hunt hunt(hasHistory ? 1 << 30 : 0);
    hunt.post("a", Hunt::batch(3, false));
    hunt.post("b", Hunt::batch(3, false));
    hunt.receive();
    hunt.post("a", Hunt::batch(4, false));
    hunt.post("a", Hunt::batch(5, true));
    hunt.trap("a", 7);
    hunt.post("a", Hunt::batch(9, true));
    hunt.receive();
    hunt.post("new", Hunt::batch(9, true));
    hunt.receive();

    CHECK((hunt.current() == "trapped a" && hunt.session.library.step() == 7));
    CHECK_THAT(hunt.frame().note, mentions("step 7 and index [1, 2, 5]"));
    CHECK(hunt.probeAt({100, 150}) == std::string("[1, 2, 5] | source nan | reference ") + (hasHistory ? '4' : '3'));

    // Other sources are not compared with it, and a new run leaves it.
    hunt.play("2");
    CHECK((hunt.current() == "b" && hunt.session.panes.size() == 1 && !hunt.session.problem));
    hunt.play("4");
    hunt.session.inbox.end({"b"});
    hunt.receive();
    hunt.post("b", Hunt::batch(0, false));
    hunt.receive();
    CHECK((hunt.current() == "b" && !hunt.session.library.step()));
}

TEST_CASE("of several ranks, the one with the earliest NaN stays on screen") {
    Hunt hunt;
    for (const auto& [step, rank, shown] :
         {std::tuple(8, 0, "trapped a"), {7, 2, "trapped a (rank 2)"}, {8, 1, "trapped a (rank 2)"}}) {
        hunt.trap("a", step, rank);
        hunt.receive();
        CHECK(hunt.current() == shown);
    }
}

TEST_CASE("a frame that comes after the summaries of later calls takes nothing from the history") {
    Hunt hunt;
    History& history = hunt.session.library.history();
    for (std::int64_t step = 0; step < 10; ++step) {
        const auto value = static_cast<double>(step);
        history.add("a", {.step = step, .call = step}, {value, value, value, step == 8}, std::nullopt);
    }
    hunt.post("a", Hunt::batch(4, false), true);
    const Overview overview = history.overview("a", 100).value();
    CHECK((overview.lastStep == 9 && overview.skipped == 0 && overview.firstNonFinite == 8));
    CHECK((overview.kept == 1 && overview.columns.at(4).isKept));
}

}  // namespace
}  // namespace cuscope::test
