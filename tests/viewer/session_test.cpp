// Commands and sources, with no window.
#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "tests/support/sample_files.hpp"
#include "viewer/base/names.hpp"
#include "viewer/session/navigation.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

std::string saveLevel(const ScratchFolder& folder, const std::string& name, float level) {
    return saveNpy(folder, name, "<f4", "(10, 10)", std::vector(100, level));
}

TEST_CASE("zooming keeps the texel under the cursor, and dragging takes it along") {
    const ScratchFolder folder;
    Opened opened({{savePlainPng(folder / "a.png", {800, 400}, 0)}});
    Session& session = opened.session;
    CHECK(session.scene().camera.zoom == 0.5);
    CHECK(session.scene().panes[0].toCanvas({0, 0}) == glm::dvec2(0, 50));

    session.cursor = {100, 200};
    zoomBy(session, 8);
    CHECK(session.scene().panes[0].toCanvas({200, 300}) == glm::dvec2(100, 200));
    drag(session, {13, -7});
    CHECK(session.scene().panes[0].toCanvas({200, 300}) == glm::dvec2(113, 193));
    CHECK(opened.play("ctrl+0").camera.zoom == 1);
    CHECK(opened.play("f").camera.zoom == 0.5);
    session.canvas = {800, 800};
    CHECK(session.scene().camera.zoom == 1);
}

TEST_CASE("the view carries over to a source of the same size, and the range only if it is locked") {
    const ScratchFolder folder;
    Opened opened({{saveLevel(folder, "a.npy", 5), saveLevel(folder, "b.npy", 9),
                    savePlainPng(folder / "c.png", {100, 100}, 0)}});
    CHECK(opened.play("ctrl+0 2").camera.zoom == 1);
    CHECK(opened.play("3").camera.zoom == 3);
    CHECK(opened.play("1 n 2").display.range == Range{0, 9});
    CHECK(opened.play("1 l 2").display.range == Range{0, 5});
    CHECK(opened.play("r").display.range == Range{0, 9});
    CHECK(opened.play("9 up up").state.current == 2);
    CHECK(opened.play("g o e shift+g shift+o shift+e").state.offset == 0);
}

TEST_CASE("J visits each non-finite texel in turn") {
    const ScratchFolder folder;
    std::vector<float> samples(6 * 20 * 30);
    samples[1 * 600 + 2 * 30 + 3] = NAN;
    samples[5 * 600 + 19 * 30 + 29] = INFINITY;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(6, 20, 30)", samples)}});
    const auto middleAfter = [&](std::string_view keys) {
        const ScenePane pane = opened.play(keys).panes.at(0);
        const Texel texel = pane.texelAt(pane.toPicture({200, 150})).value();
        return std::tuple(texel.x, texel.y, texel.z, Probe(pane.samples.view, texel, nullptr).text(0));
    };
    CHECK(middleAfter("j") == std::tuple(3, 2, 1, "nan"));
    CHECK(middleAfter("shift+m j") == std::tuple(29, 19, 5, "inf"));
    CHECK(middleAfter("j") == std::tuple(3, 2, 1, "nan"));
}

TEST_CASE("J goes on through the volumes of a batch") {
    const ScratchFolder folder;
    std::vector<float> samples(3 * 125);
    samples[125 + 7] = samples[250 + 3] = NAN;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(3, 5, 5, 5)", samples)}});
    for (const int item : {1, 2, 1}) CHECK(opened.play("j").item == item);
}

TEST_CASE("playback leaves out the reference, and stops if there is nothing else") {
    const ScratchFolder folder;
    Opened opened({{saveLevel(folder, "a.npy", 1)}, saveLevel(folder, "b.npy", 2)});
    opened.play("space");
    advancePlayback(opened.session);
    CHECK((opened.session.state.current == 0 && !opened.session.state.playing));
}

TEST_CASE("watching follows an empty folder, and a file that never stops changing") {
    const ScratchFolder folder;
    Opened opened({{folder.path()}});
    for (int version = 1; version <= 4; ++version) {
        saveNpy(folder, "a.npy", "<f4", "(" + std::to_string(version) + ",)", std::vector(version, 0.f));
        opened.session.library.watch();
        opened.idle();
    }
    CHECK(opened.session.library.size() == 1);
    CHECK(opened.session.scene().source->view.size.x >= 3);
}

TEST_CASE("a reference of another size leaves the source on screen, with the reason") {
    const ScratchFolder folder;
    Opened opened({{saveLevel(folder, "a.npy", 5), savePlainPng(folder / "b.png", {3, 3}, 0)}});
    const Scene scene = opened.play("shift+2");
    CHECK(scene.panes.size() == 1);
    CHECK_THAT(scene.problem.value().message, mentions("10x10 against 3x3"));
    CHECK_FALSE(opened.play("shift+2").problem);
}

TEST_CASE("names sort as people count") {
    std::vector<std::string> names{"f10", "F2", "f", "f1b", "f02x", "g", "f1", "f100000000000000000000", "f01"};
    std::sort(names.begin(), names.end(), naturalLess);
    CHECK(names ==
          std::vector<std::string>{"f", "f01", "f1", "f1b", "F2", "f02x", "f10", "f100000000000000000000", "g"});
}

TEST_CASE("a folder plays in natural order, lazily and within the budget") {
    const ScratchFolder folder;
    for (int i = 0; i < 30; ++i) saveLevel(folder, "frame" + std::to_string(i) + ".npy", static_cast<float>(i));
    folder.write("notes.txt", "not a frame");
    Opened opened({.paths = {folder.path()}, .memoryBudget = 5 * 400});
    const Library& library = opened.session.library;
    REQUIRE(library.size() == 30);
    CHECK(library.residentBytes() == 400);

    for (int step = 0; step < 35; ++step) {
        opened.idle();
        CHECK(opened.session.scene().source->statistics[0].max == step % 30);
        CHECK(library.residentBytes() == 5 * 400);
        advancePlayback(opened.session);
    }
}

TEST_CASE("watching keeps the view, and the last good picture while a file is half written or gone") {
    const ScratchFolder folder;
    const std::string path = saveLevel(folder, "a.npy", 1);
    Opened opened({{folder.path()}});
    opened.play("ctrl+0");
    const auto levelAfterWatching = [&] {
        for (int i = 0; i < 2; ++i) opened.session.library.watch();
        opened.idle();
        CHECK(opened.session.scene().camera.zoom == 1);
        return opened.session.scene().source->statistics[0].max;
    };
    const std::string next = contentsOf(saveLevel(folder, "next.tmp", 2));
    folder.write("a.npy", next.substr(0, 200));
    CHECK(levelAfterWatching() == 1);
    folder.write("a.npy", next);
    CHECK(levelAfterWatching() == 2);
    std::filesystem::remove(path);
    CHECK(levelAfterWatching() == 2);
    std::filesystem::rename(saveLevel(folder, "next.tmp", 3), path);
    CHECK(levelAfterWatching() == 3);
    CHECK_FALSE(opened.session.library[0].failure);

    saveLevel(folder, "b.npy", 4);
    levelAfterWatching();
    CHECK(opened.session.library.size() == 2);
}

}  // namespace
}  // namespace cuscope::test
