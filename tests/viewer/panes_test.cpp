// Panes, what the pointer finds in them, and the measuring tools.
#include <algorithm>
#include <numeric>

#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "tests/support/pixels.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

/// 40 by 30 texels, each of which is 100 y + x + `first`. Fitted, a texel has ten pixels.
std::string saveRamp(const ScratchFolder& folder, const std::string& name = "ramp.npy", float first = 0) {
    std::vector<float> values;
    for (int y = 0; y < 30; ++y) {
        for (int x = 0; x < 40; ++x) values.push_back(first + static_cast<float>(100 * y + x));
    }
    return saveNpy(folder, name, "<f4", "(30, 40)", values);
}

void dragBetween(Opened& opened, glm::dvec2 from, glm::dvec2 to) {
    opened.probeAt(from);
    opened.act("grab", 0);
    opened.session.cursor = to;
    opened.act("drag", to.x - from.x, to.y - from.y);
    opened.act("release");
    opened.session.prepare({});
}

std::string copied(Opened& opened) {
    opened.session.em = 16;
    opened.session.prepare({});
    opened.act("copy");
    return opened.session.copyRequested.value();
}

TEST_CASE("one probe reads all panes at the same place, whatever their sizes") {
    const ScratchFolder folder;
    Opened opened(Opened::flags(
        {saveRamp(folder),
         saveNpy(folder, "small.npy", "<f4", "(3, 4)", std::vector<float>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}),
         "--panes", "2x2"}));
    // A pane is 200 by 150 pixels.
    for (const double left : {0, 200}) {
        const std::string text = opened.probeAt({left + 112, 57});
        CHECK_THAT(text, mentions("[11, 22] 1122"));
        CHECK_THAT(text, mentions("[1, 2] 6"));
    }
}

TEST_CASE("panes follow one index, and share a range only when that is asked for") {
    const ScratchFolder folder;
    const auto stack = [&](const std::string& name, float scale) {
        std::vector<float> values;
        for (const float level : {0.f, 1.f, 2.f, 3.f, 10.f}) values.insert(values.end(), 48, scale * level);
        return saveNpy(folder, name, "<f4", "(5, 6, 8)", values);
    };
    Opened opened(Opened::flags({stack("a.npy", 20), stack("b.npy", 10), "--panes", "2x1", "--slice", "1"}));
    const auto levels = [&](std::string_view keys) {
        opened.play(keys);
        const Picture picture = opened.picture();
        return std::pair(byteOf(picture.at(100, 150), 0), byteOf(picture.at(300, 150), 0));
    };
    CHECK(levels("pagedown") == std::pair(51, 51));
    const auto [first, second] = levels("ctrl+y");
    CHECK(first == 51);
    CHECK(std::abs(2 * second - 51) == 1);
}

TEST_CASE("a flicker shows the source and the reference in turn") {
    const ScratchFolder folder;
    const Rgba8 red = rgba8(255, 0, 0);
    const Rgba8 blue = rgba8(0, 0, 255);
    Opened opened(Opened::flags({savePlainPng(folder / "a.png", {4, 3}, red), "--reference",
                                 savePlainPng(folder / "b.png", {8, 6}, blue), "--compare", "flicker"}));
    for (const Rgba8 colour : {red, blue, red}) {
        CHECK(opened.picture().pixels == std::vector(opened.session.canvas.count(), colour));
        opened.act("flicker");
    }
}

TEST_CASE("the pointer finds each layer, and GL draws the layers as the kernels paint them") {
    const ScratchFolder folder;
    std::vector<std::uint8_t> masks(24);
    masks[12 + 5] = 1;
    const std::vector<float> boxes{2, 2, 38, 28, 0.5f, 0, 10, 10, 20, 20, 0.75f, 1};
    Opened opened(
        Opened::flags({saveRamp(folder), "--boxes", saveNpy(folder, "boxes.npy", "<f4", "(2, 6)", boxes), "--names",
                       folder.write("names.txt", "dog\n{cat} %s\n"), "--masks",
                       saveNpy(folder, "masks.npy", "|u1", "(2, 3, 4)", masks), "--heat",
                       saveNpy(folder, "heat.npy", "<f4", "(2, 2)", std::vector<float>{0.25, 2, 3, 4}), "--keypoints",
                       saveNpy(folder, "points.npy", "<f4", "(2, 2)", std::vector<float>{1, 1, 15.5, 12.5}),
                       "--vectors", saveNpy(folder, "flow.npy", "<f4", "(1, 1, 2)", std::vector<float>{3, -4})}));
    const std::string text = opened.probeAt({155, 125});
    for (const char* part : {"[12, 15] 1215", "box 1 {cat} %s 0.75 10, 10, 20, 20", "mask 1", "heat [0, 0] 0.25",
                             "keypoint 1 of set 0 15.5, 12.5", "vector [0, 0] 3, -4"})
        CHECK_THAT(text, mentions(part));
    CHECK(opened.labelText("|") == "dog 0.50|{cat} %s 0.75|");
    CHECK(opened.picture().pixels == opened.picture(false).pixels);

    opened.act("style", "scores.threshold", 0.6);
    CHECK(opened.labelText() == "{cat} %s 0.75");
    CHECK_THAT(opened.probeAt({300, 250}), !mentions("box"));
}

TEST_CASE("a second volume is placed by its orientation") {
    const ScratchFolder folder;
    const auto nrrd = [&](const std::string& name, const std::string& fields, const std::string& voxels) {
        return folder.write(
            name, "NRRD0004\ntype: uint8\ndimension: 3\nspace: LPS\nencoding: raw\n" + fields + "\n\n" + voxels);
    };
    // The second has voxels of 10 mm, and its x runs against the first's. Its bright one is at x = 24.5, y = 14.5.
    const std::string scan =
        nrrd("ct.nrrd", "sizes: 40 30 2\nspace directions: (1,0,0) (0,1,0) (0,0,1)\nspace origin: (0,0,0)",
             std::string(2400, '\0'));
    std::string uptake(6, '\0');
    uptake[3] = 100;
    const std::string pet = nrrd(
        "pet.nrrd", "sizes: 3 2 1\nspace directions: (-10,0,0) (0,10,0) (0,0,10)\nspace origin: (24.5,4.5,0)", uptake);
    Opened opened(Opened::flags({scan, "--heat", pet, "--style", "heat.colormap=grey", "--style", "heat.opacity=1"}));
    const Picture picture = opened.picture();
    CHECK(byteOf(picture.at(299, 199), 0) == 255);
    CHECK(byteOf(picture.at(300, 199), 0) == 0);
    CHECK(byteOf(picture.at(299, 200), 0) == 0);
    CHECK(byteOf(picture.at(169, 180), 0) == 50);  // 0.195 of the way from the middle of the voxel before.
    CHECK_THAT(opened.probeAt({250, 150}), mentions("heat [0, 1, 0] 100"));
}

TEST_CASE("a dragged line is measured in millimetres, and copied with its profile") {
    const ScratchFolder folder;
    Opened opened(Opened::flags({saveRamp(folder), "--spacing", "0.5,0.5"}));
    opened.play("z");
    dragBetween(opened, {105, 55}, {145, 85});
    CHECK(copied(opened) ==
          "ramp.npy\ndistance\t2.5\tmm\nfrom\t5\t2.5\tmm\nto\t7\t4\tmm\n"
          "sample 0\t510\nsample 1\t611\nsample 2\t712\nsample 3\t713\nsample 4\t814\n");
}

TEST_CASE("a rectangle gives its figures, sets the range, and follows a source's new frames") {
    const ScratchFolder folder;
    Opened opened({{saveRamp(folder)}});
    opened.play("z z");
    dragBetween(opened, {135, 65}, {105, 55});
    const auto figure = [&](std::size_t i) {
        return opened.session.pane().overlay().measured.value().figures.at(i).values.at(0);
    };
    CHECK(figure(0) == 561.5);
    CHECK(figure(1) == Approx(std::sqrt(2500 + 1.25)));
    CHECK(opened.play("shift+z").display().range == Range{510, 613});

    saveRamp(folder, "ramp.npy", 1000);
    opened.act("reload");
    opened.idle();
    opened.session.prepare({});
    CHECK(figure(0) == 1561.5);
}

TEST_CASE("a measurement is made in a pane of another size too") {
    const ScratchFolder folder;
    Opened opened(Opened::flags(
        {saveRamp(folder),
         saveNpy(folder, "small.npy", "|u1", "(3, 4)", std::vector<std::uint8_t>{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}),
         "--panes", "2x1", "--region", "10,10,20,10"}));
    const std::string text = copied(opened);
    CHECK_THAT(text, mentions("ramp.npy\nmean\t1469.5\n"));
    CHECK_THAT(text, mentions("small.npy\nmean\t5.5\n"));
}

TEST_CASE("in a window, a colour picture is wiped against a grey one") {
    const ScratchFolder folder;
    Opened opened(Opened::flags({savePlainPng(folder / "a.png", {40, 30}, rgba8(255, 0, 0)), "--reference",
                                 saveRamp(folder), "--compare", "wipe"}));
    const Picture picture = opened.asInWindow().picture();
    CHECK(picture.at(100, 150) == rgba8(255, 0, 0));
    CHECK(std::abs(byteOf(picture.at(300, 150), 1) - 133) <= 2);
}

TEST_CASE("scans in panes show one plane of the patient, however each is stored") {
    const ScratchFolder folder;
    const auto scan = [&](const std::string& name, const std::string& directions) {
        std::string voxels(64, '\0');
        std::iota(voxels.begin(), voxels.end(), '\0');
        return folder.write(name,
                            "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 4 4 4\nspace: LPS\nencoding: raw\nspace "
                            "origin: (0,0,0)\nspace directions: " +
                                directions + "\n\n" + voxels);
    };
    Opened opened(Opened::flags({scan("axial.nrrd", "(1,0,0) (0,1,0) (0,0,1)"),
                                 scan("sagittal.nrrd", "(0,1,0) (0,0,1) (1,0,0)"), "--panes", "2x1", "--slice", "3"}));
    // At x = 0, y = 1 and z = 3.
    const std::string text = opened.asInWindow().probeAt({25, 125});
    CHECK_THAT(text, mentions("[3, 1, 0]"));
    CHECK_THAT(text, mentions("[0, 3, 1]"));
}

TEST_CASE("the legend has each label's name and volume") {
    const ScratchFolder folder;
    std::vector<std::uint8_t> ids(std::size_t{5} * 6 * 7);
    std::fill_n(ids.begin() + 20, 100, 2);
    const std::string path = saveNpy(folder, "ids.npy", "|u1", "(5, 6, 7)", ids);
    Opened opened(Opened::flags({saveNpy(folder, "scan.npy", "|u1", "(5, 6, 7)", ids), "--labels", path, "--spacing",
                                 "0.5,2,3", "--names", folder.write("names.txt", "none\nheart\nliver\n")}));
    CHECK(copied(opened) == "scan.npy\nliver (2)\t300 mm\u00b3\n");
}

TEST_CASE("a distance in 3D is between two points") {
    const ScratchFolder folder;
    Opened opened({{folder.write("two.xyz", "0 0 0\n3 4 12\n")}});
    opened.play("t - - z");
    const Picture picture = opened.picture();
    const auto placeOf = [&](const auto& pixel) {
        const auto [y, x] = std::div(static_cast<int>(&*pixel - picture.pixels.data()), 400);
        return glm::dvec2(x, y);
    };
    dragBetween(opened, placeOf(std::ranges::find_if(picture.pixels, std::identity())),
                placeOf(std::find_if(picture.pixels.rbegin(), picture.pixels.rend(), std::identity())));
    CHECK_THAT(copied(opened), mentions("distance\t13\n"));
}

}  // namespace
}  // namespace cuscope::test
