// Actions and sources, with no window.
#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "viewer/session/source_tree.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

std::string saveLevel(const ScratchFolder& folder, const std::string& name, float level) {
    return saveNpy(folder, name, "<f4", "(10, 10)", std::vector(100, level));
}

TEST_CASE("a value is printed with five digits, or with enough for a narrow range") {
    CHECK((brief(1000.00123) == "1000" && brief(1234567) == "1234567" && brief(0.123456) == "0.12346"));
    CHECK((brief(101325.25) == "101325" && brief(2e9) == "2e+09" && brief(1.23456e12) == "1.2346e+12"));
    CHECK(brief(1700000199, {1700000000, 1700000199}) == "1700000199");
    CHECK(brief(1000.00123, {1000.002, 1000}) == "1000.0012");
    CHECK(brief(-3e9 - 1, {-3e9 - 2, -3e9}) == "-3000000001");
    for (const Range range : {Range{0, 0}, Range{7, 7}, Range{-1e308, 1e308}, Range{NAN, NAN}, Range{0, 1e-300}})
        CHECK(digitsFor(range) == 5);
}

TEST_CASE("zooming keeps the texel under the cursor, and dragging takes it along") {
    const ScratchFolder folder;
    Opened opened({{savePlainPng(folder / "a.png", {800, 400}, 0)}});
    CHECK(opened.view().camera->zoom == 0.5);
    CHECK(opened.probeAt({0, 49}).empty());
    CHECK_THAT(opened.probeAt({0, 50}), mentions("x 1 y 1"));

    opened.session.cursor = {100, 200};
    opened.act("zoom", 8);
    CHECK_THAT(opened.probeAt({100, 200}), mentions("x 200 y 300"));
    CHECK_THAT(opened.probeAt({99, 199}), mentions("x 199 y 299"));
    opened.act("drag", 13, -7);
    CHECK_THAT(opened.probeAt({113, 193}), mentions("x 200 y 300"));
    CHECK_THAT(opened.probeAt({112, 192}), mentions("x 199 y 299"));

    CHECK(opened.view("ctrl+0").camera->zoom == 1);
    CHECK(opened.view("f").camera->zoom == 0.5);
    opened.session.canvas = {800, 800};
    CHECK(opened.view().camera->zoom == 1);
}

TEST_CASE("the view carries over to a source of the same size, and the range only if it is locked") {
    const ScratchFolder folder;
    Opened opened({{saveLevel(folder, "a.npy", 5), saveLevel(folder, "b.npy", 9),
                    savePlainPng(folder / "c.png", {100, 100}, 0)}});
    CHECK(opened.view("ctrl+0 2").camera->zoom == 1);
    CHECK(opened.view("3").camera->zoom == 3);

    CHECK(opened.play("1 n 2").range() == Range{0, 9});
    CHECK(opened.play("1 l 2").range() == Range{0, 5});
    CHECK(opened.play("r").range() == Range{0, 9});
    opened.play("9 up up");
    CHECK(opened.session.currentSource()->name == "c.png");
    CHECK(opened.play("g o e shift+g shift+o shift+e").display().offset == 0);
}

TEST_CASE("C and M go round the first colour maps and modes, whatever others there are") {
    const ScratchFolder folder;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(5, 5, 5)", std::vector(125, 1.f))}});
    CHECK(opened.play("shift+c").display().colormap == Colormap::diverging);
    CHECK(opened.play("c").display().colormap == Colormap::grey);
    CHECK(opened.play("shift+m").subject().reading.mode == Mode::grid);
    CHECK(opened.play("m").subject().reading.mode == Mode::slice);
    opened.act("colormap", "magma");
    CHECK(opened.play().display().colormap == Colormap::magma);
    CHECK(opened.play("c").display().colormap == Colormap::grey);
}

TEST_CASE("every key names an action, and a wrong argument is refused") {
    const ScratchFolder folder;
    Opened opened({{saveLevel(folder, "a.npy", 5), saveLevel(folder, "b.npy", 9)}});
    for (const KeyRow& row : keyTable()) {
        for (const Action& action : parseKeys(row.chords)) CHECK_NOTHROW(opened.session.act(action));
    }
    CHECK_THROWS_WITH(opened.act("mode", "sideways"), mentions("slice, mpr"));
    CHECK_THROWS_WITH(opened.act("gamma", 0), mentions("gamma"));
    CHECK_THROWS_WITH(opened.act("sing"), mentions("no action"));
}

TEST_CASE("J visits each non-finite texel in turn") {
    const ScratchFolder folder;
    std::vector<float> samples(6 * 20 * 30);
    samples[1 * 600 + 2 * 30 + 3] = NAN;
    samples[5 * 600 + 19 * 30 + 29] = INFINITY;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(6, 20, 30)", samples)}});
    const auto middleAfter = [&](std::string_view keys) {
        opened.play(keys);
        return opened.probeAt({200, 150});
    };
    CHECK(middleAfter("j") == "[1, 2, 3] nan");
    CHECK(middleAfter("shift+m j") == "[5, 19, 29] inf");
    CHECK(middleAfter("j") == "[1, 2, 3] nan");
}

TEST_CASE("J goes on through the volumes of a batch") {
    const ScratchFolder folder;
    std::vector<float> samples(3 * 125);
    samples[125 + 7] = samples[250 + 3] = NAN;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(3, 5, 5, 5)", samples)}});
    for (const int item : {1, 2, 1}) CHECK(opened.play("j").subject().reading.position[0] == item);
}

TEST_CASE("playback leaves out the reference, and stops if there is nothing else") {
    const ScratchFolder folder;
    Opened opened({{saveLevel(folder, "a.npy", 1)}, saveLevel(folder, "b.npy", 2)});
    opened.play("space");
    opened.act("advance", 0);
    CHECK((opened.session.currentSource()->name == "a.npy" && !opened.session.playing));
}

TEST_CASE("a reference of another size leaves the source on screen, with the reason") {
    const ScratchFolder folder;
    Opened opened({{saveLevel(folder, "a.npy", 5), savePlainPng(folder / "b.png", {3, 3}, 0)}});
    CHECK(opened.play("shift+2").subject().frame == opened.session.currentSource()->frame);
    CHECK_THAT(opened.session.problem.value().message, mentions("10x10 against 3x3"));
    opened.play("shift+2");
    CHECK_FALSE(opened.session.problem);
}

TEST_CASE("closing a source leaves the others, and the reference, as they were") {
    const ScratchFolder folder;
    Opened opened({{saveLevel(folder, "a.npy", 1), saveLevel(folder, "b.npy", 2), saveLevel(folder, "c.npy", 7)}});
    opened.play("shift+3 ctrl+w");
    CHECK(opened.session.currentSource()->name == "b.npy");
    CHECK(opened.session.comparison->difference().maxAbs == 5);
    opened.act("close"), opened.act("close");
    CHECK((opened.session.currentSource() == nullptr && opened.session.reference == 0));
    CHECK(opened.session.library.residentBytes() == 0);
}

TEST_CASE("names sort as people count, and match patterns") {
    std::vector<std::string> names{"f10", "F2", "f", "f1b", "f02x", "g", "f1", "f100000000000000000000", "f01"};
    std::sort(names.begin(), names.end(), naturalLess);
    CHECK(names ==
          std::vector<std::string>{"f", "f01", "f1", "f1b", "F2", "f02x", "f10", "f100000000000000000000", "g"});

    CHECK((matchesGlob("*.weight", "a.weight.weight") && matchesGlob("h.?.*", "h.3.") && matchesGlob("*", "")));
    CHECK((matchesGlob("?", "é") && matchesGlob("*?.?", "層.重") && !matchesGlob("*??", "層")));
    CHECK_FALSE((matchesGlob("*.weight", "a.weights") || matchesGlob("h.?", "h.12") || matchesGlob("", "a")));
}

TEST_CASE("the list is a tree of neighbours by dotted name, which folds and filters") {
    Opened opened({});
    for (const char* name :
         {"stem", "body.0.conv", "body.0.norm", "body.1.conv", "head.fc.in", "head.fc.out", "body.late"})
        opened.session.library.add(name, Origin::live);
    const auto tree = [&](std::string_view filter, const std::set<std::string>& folded) {
        std::string text;
        for (const TreeRow& row : treeOf(opened.session.library, filter, folded))
            text += std::string(row.depth, '>') + row.label + (row.group.empty() ? " " : "/ ");
        return text;
    };
    CHECK(tree("", {}) == "stem body/ >0/ >>conv >>norm >1.conv head.fc/ >in >out body.late ");
    CHECK(tree("", {"body."}) == "stem body/ head.fc/ >in >out body.late ");
    CHECK(tree("B*CONV", {"body."}) == "body/ >0.conv >1.conv ");
}

TEST_CASE("a folder plays in natural order, lazily and within the budget") {
    const ScratchFolder folder;
    for (int i = 0; i < 30; ++i) saveLevel(folder, "frame" + std::to_string(i) + ".npy", static_cast<float>(i));
    folder.write("notes.txt", "not a frame");
    Opened opened({.paths = {folder.path()}, .memoryBudget = 5 * 400});
    const Library& library = opened.session.library;
    REQUIRE(library.sources().size() == 30);
    CHECK(library.residentBytes() == 400);

    for (int step = 0; step < 35; ++step) {
        opened.idle();
        CHECK(opened.frame().statistics[0].max == step % 30);
        CHECK(library.residentBytes() == 5 * 400);
        opened.session.act(Action("advance", 0));
    }
}

double levelAfterWatching(Opened& opened) {
    for (int i = 0; i < 2; ++i) opened.act("watch");
    opened.idle();
    return opened.frame().statistics[0].max;
}

TEST_CASE("watching follows an empty folder, and a file that never stops changing") {
    const ScratchFolder folder;
    Opened opened({.paths = {folder.path()}, .watch = true});
    for (int version = 1; version <= 4; ++version) {
        saveNpy(folder, "a.npy", "<f4", "(" + std::to_string(version) + ",)", std::vector(version, 0.f));
        opened.act("watch");
    }
    CHECK(opened.session.library.sources().size() == 1);
    CHECK(opened.frame().length("w") >= 3);
}

TEST_CASE("watching keeps the view, and the last good picture while a file is half written or gone") {
    const ScratchFolder folder;
    const std::string path = saveLevel(folder, "a.npy", 1);
    Opened opened({.paths = {folder.path()}, .watch = true});
    opened.play("ctrl+0");

    const std::string next = contentsOf(saveLevel(folder, "next.tmp", 2));
    folder.write("a.npy", next.substr(0, 200));
    CHECK(levelAfterWatching(opened) == 1);
    folder.write("a.npy", next);
    CHECK(levelAfterWatching(opened) == 2);
    std::filesystem::remove(path);
    CHECK(levelAfterWatching(opened) == 2);
    std::filesystem::rename(saveLevel(folder, "next.tmp", 3), path);
    CHECK(levelAfterWatching(opened) == 3);
    CHECK_FALSE(opened.session.currentSource()->failure);
    CHECK(opened.view().camera->zoom == 1);
}

TEST_CASE("watching adds a folder's new files, and drops those that are deleted once they are off the screen") {
    const ScratchFolder folder;
    const std::string first = saveLevel(folder, "a.npy", 1);
    Opened opened({.paths = {folder.path()}, .watch = true});
    saveLevel(folder, "b.npy", 4);
    std::filesystem::remove(first);
    CHECK(levelAfterWatching(opened) == 1);
    CHECK(opened.session.library.sources().size() == 2);
    opened.play("2");
    CHECK(levelAfterWatching(opened) == 4);
    CHECK(opened.session.library.sources().size() == 1);
}

TEST_CASE("watching finds the parts of a container that was first seen half written") {
    const ScratchFolder folder;
    const std::string header = R"({"a":{"dtype":"U8","shape":[1,1],"data_offsets":[0,1]},)"
                               R"("b":{"dtype":"U8","shape":[1,1],"data_offsets":[1,2]}})";
    const std::string whole = static_cast<char>(header.size()) + std::string(7, '\0') + header + "\3\5";
    folder.write("m.safetensors", whole.substr(0, 30));
    const ScratchFolder aside;
    const std::string heat = saveNpy(aside, "heat.npy", "<f4", "(1, 1)", std::vector{1.f});
    Opened opened(Opened::flags({folder.path().string(), "--watch", "--heat", heat}));
    folder.write("m.safetensors", whole);
    levelAfterWatching(opened);
    CHECK(levelAfterWatching(opened) == 3);
    CHECK(opened.session.currentSource()->name == "m.safetensors:a");
    CHECK(opened.play("2").subject().frame->statistics[0].max == 5);
    CHECK(opened.frame().heat);
}

TEST_CASE("watching follows a detached data file") {
    const ScratchFolder folder;
    folder.write("a.raw", "\1\1");
    const std::string header = "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 1\nencoding: raw\ndata file: a.raw\n\n";
    Opened opened({.paths = {folder.write("a.nhdr", header)}, .watch = true});
    CHECK(levelAfterWatching(opened) == 1);
    folder.write("a.raw", "\1\7 and more");
    CHECK(levelAfterWatching(opened) == 7);
}

}  // namespace
}  // namespace cuscope::test
