// The sources that several ranks have for one name.
#include "tests/support/catch.hpp"
#include "tests/viewer/live/fed_session.hpp"
#include "viewer/session/source_tree.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;
using Floats = std::vector<float>;

struct Job : FedSession {
    void show(const std::string& name, int rank, const Floats& values, std::int64_t step = 0) {
        post(name, frameOf({.step = step, .rank = rank, .call = step}, {std::ssize(values)}, values));
        receive();
    }
};

TEST_CASE("a name is listed once, and the rank stays when another name is chosen") {
    Job job;
    for (const int rank : {2, 0, 1}) {
        job.show("a", rank, {1, static_cast<float>(rank)});
        job.show("b", rank, {2, static_cast<float>(rank)});
    }
    const std::vector<TreeRow> rows = treeOf(job.session.library, "", {});
    CHECK((rows.size() == 2 && rows[0].label == "a" && rows[1].label == "b"));
    CHECK(job.values() == Floats{2, 2});
    job.play("i i");
    CHECK(job.values() == Floats{2, 1});
    job.play("up");
    CHECK(job.values() == Floats{1, 1});

    // Each name is compared with its own first rank.
    job.act("toggle-rank-comparison");
    job.play("i down");
    CHECK((job.session.comparison->difference().maxAbs == 2 && job.session.comparison->difference().differing == 1));
    job.play("shift+i");
    CHECK((!job.session.comparison && !job.session.problem));
}

TEST_CASE("all ranks are tiled along an axis of their own, at the timeline's step") {
    Job job;
    for (const std::int64_t step : {0, 1}) {
        job.show("a", 0, {1, 2, static_cast<float>(step)}, step);
        job.show("a", 2, {5, static_cast<float>(step)}, step);
    }
    job.play("shift+i");
    CHECK(job.values() == Floats{1, 2, 1, 0, 0, 0, 5, 1, 0});
    CHECK((job.frame().axes.text() == "rank w" && job.play().subject().reading.isTiled(0)));
    CHECK_THAT(job.frame().note, mentions("shown as 0") && !mentions("steps"));

    job.show("a", 2, {5, 9}, 2);
    CHECK_THAT(job.frame().note, mentions("steps 1 to 2"));
    job.play("home");
    CHECK(job.values() == Floats{1, 2, 0, 0, 0, 0, 5, 0, 0});

    job.session.inbox.end({"a", "a (rank 2)"});
    job.receive();
    job.act("close-ended");
    CHECK(job.session.library.sources().empty());
}

TEST_CASE("the ranks of an earlier, larger job are left out") {
    Job job;
    for (const int rank : {0, 1, 2}) job.show("a", rank, {1, 1});
    job.session.inbox.end({"a", "a (rank 1)", "a (rank 2)"});
    job.receive();
    for (const int rank : {1, 0}) job.show("a", rank, {2, 2});
    job.play("shift+i");
    CHECK(job.values() == Floats{2, 2, 2, 2});
}

TEST_CASE("shards are put in their places") {
    Job job;
    job.post("w", Job::frameOf({.rank = 0}, {2, 2}, {1, 2, 4, 5}, Shard{{2, 3}, {0, 0}}));
    for (const int replica : {1, 2})
        job.post("w", Job::frameOf({.rank = replica}, {2, 1}, {3, 6}, Shard{{2, 3}, {0, 2}}));
    job.receive();
    job.play("shift+i");
    CHECK((job.values() == Floats{1, 2, 3, 4, 5, 6} && job.frame().note.empty()));
}

TEST_CASE("ranks that do not go together say so") {
    Job job;
    job.show("a", 0, {1, 2});
    job.post("a", Job::frameOf({.rank = 1}, {1, 2}, {3, 4}));
    job.show("b", 0, {1, 2});
    job.show("b", INT32_MAX, {1, 2});
    CHECK_THROWS_WITH(job.play("shift+i"), mentions("--memory-budget"));
    CHECK_THROWS_WITH(job.play("1"), mentions("rank 0 has (2,) f32, and rank 1 has (1, 2) f32"));
}

TEST_CASE("only a rank's own suffix is taken for one") {
    for (const char* name : {"a (rank 0)", "a (rank 01)", "a (rank -1)", "a (rank 1) ", "a (rank 99999999999)"})
        CHECK(rankedName(name).name == name);
    CHECK((rankedName("a (rank 1) (rank 12)").name == "a (rank 1)" && rankedName("a (rank 12)").rank == 12));
}

}  // namespace
}  // namespace cuscope::test
