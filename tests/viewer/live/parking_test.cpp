// Frames that are not on screen, from this process's own calls of `show` to a session.
#include <cuscope/show.hpp>

#include "tests/support/opened.hpp"
#include "tests/viewer/live/watcher.hpp"
#include "viewer/live/gpu_budget.hpp"
#include "viewer/sources/reception.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

struct Viewing : Opened {
    Viewing() : Opened({.historyBytes = 1 << 30}) {
        asInWindow();
        for (const char* name : {"aside", "shown"}) show(name, Tensor{&zero, Type::i32, {}, {}, Memory::host});
        receive();
    }

    /// The next test's frames must not go to this one's connection.
    ~Viewing() {
        listener.stop();
        eventually([] { return !flush() && !flush(); });
    }

    void receive() {
        REQUIRE(flush(std::chrono::minutes(1)));
        session.receive();
    }

    const Frame& frameOf(const std::string& name) const {
        return *session.library[session.library.find(name, Origin::live)].frame;
    }

    std::int32_t zero = 0;
    ScratchFolder folder;
    EnvironmentScope variable{"CUSCOPE_SOCKET", folder / "socket"};
    live::Listener listener;
    LiveFeed feed{listener, session.inbox, session.library.history(), {.rate = 1000}, session.backend, [] {}};
};

/// Zeros in the back end's memory, which end in a 7.
struct Ids {
    explicit Ids(std::int64_t rows) : host(rows * columns) {
        host.back() = 7;
        array = placed(View::packed(host.data(), Type::i32, {columns, rows}, 1, Memory::host));
    }

    static constexpr std::int64_t columns = 1024;
    Values host;
    Array array;
};

constexpr std::int64_t rowsInBudget = live::offScreenBytes / (4 * Ids::columns);

TEST_CASE("a frame is to be parked if it is off screen, and would pass the budget") {
    Viewing viewing;
    Inbox& inbox = viewing.session.inbox;
    CHECK((inbox.wouldPark(100, "aside", 101) && !inbox.wouldPark(100, "aside", 100)));
    CHECK(!inbox.wouldPark(100, "shown", 101));

    // The session may put a new name on screen.
    inbox.announce("new");
    CHECK(!inbox.wouldPark(100, "new", 101));
}

TEST_CASE("a large frame that is off screen arrives on the host, with its labels, statistics and history") {
    Viewing viewing;
    const Ids ids(rowsInBudget / 2 + 1);
    for (const char* name : {"aside", "shown"}) show(name, ids.array.view, nullptr, {.labels = ids.array.view});
    viewing.receive();
    CHECK(viewing.frameOf("shown").tensor.memory == backend().memory());

    const Frame& aside = viewing.frameOf("aside");
    CHECK(aside.isParked == (backend().memory() == Memory::device));
    CHECK((aside.tensor.memory == Memory::host && aside.labels->tensor.memory == Memory::host));
    CHECK((valuesOf(aside.tensor) == ids.host && valuesOf(aside.labels->tensor) == ids.host));
    CHECK(aside.statistics[0].max == 7);
    CHECK(viewing.session.library.history().at("aside", aside.stamp.value().step).value().read().tensor.data ==
          aside.tensor.data);
}

TEST_CASE("a large depth image that is off screen still becomes points") {
    Viewing viewing;
    const Ids depths(rowsInBudget + 1);
    show("aside", depths.array.view, nullptr, {.intrinsics = Intrinsics{1, 1, 0, 0}, .depthScale = 1});
    viewing.receive();
    const Frame& points = viewing.frameOf("aside");
    CHECK((points.kind() == Kind::points && !points.isParked && points.statistics[2].max == 7));
    CHECK(points.depthImage->tensor.memory == backend().memory());
    CHECK(!viewing.session.inbox.wouldPark(100, "aside", 101));
}

}  // namespace
}  // namespace cuscope::test
