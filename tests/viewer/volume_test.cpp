// Volumes in the viewer: modes, orientation and labels.
#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/sample_files.hpp"
#include "viewer/session/offscreen.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

constexpr std::string_view upright = "(1,0,0) (0,2,0) (0,0,4)";

/// `field` gives each voxel as text.
template <class Field>
std::string saveNrrd(const ScratchFolder& folder, const std::string& name, std::string_view type, Extent size,
                     std::string_view directions, std::string_view origin, const Field& field) {
    std::string text = fmt::format(
        "NRRD0004\ntype: {}\ndimension: 3\nsizes: {} {} {}\nspace: left-posterior-superior\nspace directions: {}\n"
        "space origin: {}\nencoding: ascii\nSegment0_Name:=liver\nSegment0_LabelValue:=7\n\n",
        type, size.x, size.y, size.z, directions, origin);
    for (std::int64_t i = 0; i < size.count(); ++i)
        text += fmt::format("{}\n", field(i % size.x, i / size.x % size.y, i / size.x / size.y));
    return folder.write(name, text);
}

/// A cube of 16 mm, whose voxel (x, y, z) holds x + 16 y + 40 z, up to 247.
std::string saveScan(const ScratchFolder& folder) {
    return saveNrrd(folder, "scan.nrrd", "uint8", {16, 8, 4}, upright, "(0,0,0)",
                    [](auto x, auto y, auto z) { return x + 16 * y + 40 * z; });
}

Picture draw(Opened& opened, std::string_view keys = "", Extent size = {0}) {
    opened.play(keys);
    fitCanvas(opened.session, size.x != 0 ? std::optional(size) : std::nullopt);
    return opened.picture();
}

TEST_CASE("a slice across each axis has its voxels, its shape in millimetres and its sides") {
    const ScratchFolder folder;
    Opened opened({{saveScan(folder)}});
    const Picture axial = draw(opened, "pagedown");
    CHECK(axial.size == Extent{16, 16});
    CHECK(byteOf(axial.at(5, 7), 0) == 5 + 16 * 3 + 40 * 3);
    CHECK(opened.labelText() == "RLAP");

    const Picture sagittal = draw(opened, "x");
    CHECK(sagittal.size == Extent{8, 8});
    CHECK(byteOf(sagittal.at(6, 3), 0) == 8 + 16 * 6 + 40 * 1);
    CHECK(opened.labelText() == "APIS");
}

TEST_CASE("three planes look the same however the scan is stored, and share a crosshair") {
    const ScratchFolder folder;
    const std::string turned =
        saveNrrd(folder, "turned.nrrd", "uint8", {4, 16, 8}, "(0,0,-4) (-1,0,0) (0,2,0)", "(15,0,12)",
                 [](auto z, auto x, auto y) { return 15 - x + 16 * y + 40 * (3 - z); });
    std::vector<Picture> pictures;
    for (const std::string& path : {saveScan(folder), turned}) {
        Opened opened({{path}});
        draw(opened, "m", {500, 300});
        CHECK(opened.labelText() ==
              "RLAP"
              "RLSI"
              "APSI");
        // Voxel (2, 5) of the axial plane, and then the top row of the coronal one.
        for (const glm::dvec2 place : {glm::dvec2(51, 204), glm::dvec2(350, 20)}) {
            opened.session.cursor = place;
            opened.act("grab", 0);
            opened.act("release");
        }
        pictures.push_back(draw(opened, "", {500, 300}));
        CHECK(byteOf(pictures.back().at(427, 171), 0) == 2 + 16 * 5 + 40 * 3);
    }
    CHECK(levelsApart(pictures[0].pixels, pictures[1].pixels) == 0);

    Opened compared({{saveScan(folder)}, turned});
    compared.play();
    CHECK(compared.session.comparison->difference().differing == 0);
}

TEST_CASE("labels in another orientation land on their voxels, and leave the background alone") {
    const ScratchFolder folder;
    const auto isLiver = [](auto x, auto y, auto) { return 15 - x < 6 && 7 - y >= 4 ? 7 : 0; };
    const std::string labels = saveNrrd(folder, "labels.nrrd", GENERATE("uint8", "float"), {16, 8, 4},
                                        "(-1,0,0) (0,-2,0) (0,0,4)", "(15,14,0)", isLiver);
    Opened opened({.paths = {saveScan(folder)}, .labels = labels});
    const Picture tinted = draw(opened, "", {160, 160});
    const Picture plain = draw(opened, "t", {160, 160});
    for (int i = 0; i < 160 * 160; ++i)
        REQUIRE((tinted.pixels[i] != plain.pixels[i]) == (i % 160 < 60 && i / 160 >= 80));
    CHECK(tinted.at(59, 120) == labelColour(7));
    CHECK(byteOf(tinted.at(30, 120), 0) ==
          Approx(0.65 * byteOf(plain.at(30, 120), 0) + 0.35 * byteOf(labelColour(7), 0)).margin(0.51));

    opened.session.cursor = {30, 120};
    CHECK(draw(opened, "t", {160, 160}).at(30, 120) != tinted.at(30, 120));
    CHECK_THAT(opened.probeAt({30, 120}), mentions("liver (7)"));
}

TEST_CASE("labels on another grid are placed by their orientation") {
    const ScratchFolder folder;
    // Voxels of 4 mm, mirrored, of which the two that are marked cover x 4 to 7, y 4 and 5, and z 2 of the scan's.
    const std::string labels = saveNrrd(folder, "l.nrrd", "uint8", {2, 1, 1}, "(-4,0,0) (0,4,0) (0,0,4)", "(9.5,9,8)",
                                        [](auto x, auto, auto) { return x == 1 ? 7 : 0; });
    Opened opened({.paths = {saveScan(folder)}, .labels = labels});
    const Picture tinted = draw(opened);
    const Picture plain = draw(opened, "t");
    for (int i = 0; i < 16 * 16; ++i)
        REQUIRE((tinted.pixels[i] != plain.pixels[i]) == (i % 16 / 4 == 1 && i / 16 / 4 == 2));
    const Picture above = draw(opened, "pagedown");
    CHECK(draw(opened, "t").pixels == above.pixels);
}

TEST_CASE("labels that cannot be placed are refused") {
    const ScratchFolder folder;
    const auto refusal = [&](const std::string& labels) {
        Opened opened({.paths = {saveScan(folder)}, .labels = labels});
        CHECK_FALSE(opened.play().subject().labels);
        return opened.session.problem.value_or(Failure{}).message;
    };
    const auto saved = [&](std::string_view type, std::string_view origin, double id) {
        return saveNrrd(folder, "l.nrrd", type, {16, 8, 4}, upright, origin, [&](auto...) { return id; });
    };
    CHECK_THAT(refusal(saveNpy(folder, "l.npy", "|u1", "(5, 8, 16)", std::vector<char>(640))),
               mentions("16x8x4 against 16x8x5"));
    CHECK_THAT(refusal(saved("uint8", "(0,300,0)", 1)), mentions("outside the scan"));
    CHECK_THAT(refusal(saved("float", "(0,0,0)", 0.5)), mentions("one of these is 0.5"));
}

TEST_CASE("a segment has the colour that its file gives it") {
    const ScratchFolder folder;
    const std::string labels =
        folder.write("l.seg.nrrd",
                     "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 1\nencoding: ascii\n"
                     "Segment0_Name:=a\nSegment0_LabelValue:=3\nSegment0_Color:=1 0.2 0\n\n3 4\n");
    Opened opened({.paths = {savePlainPng(folder / "a.png", {2, 1}, rgba8(9, 9, 9))}, .labels = labels});
    CHECK(draw(opened).pixels == std::vector{rgba8(255, 51, 0), labelColour(4)});
}

TEST_CASE("in a window, or with --patient, a scan looks the same however it is stored") {
    const ScratchFolder folder;
    const std::string turned =
        saveNrrd(folder, "turned.nrrd", "uint8", {4, 16, 8}, "(0,0,-4) (-1,0,0) (0,-2,0)", "(15,14,12)",
                 [](auto z, auto x, auto y) { return 15 - x + 16 * (7 - y) + 40 * (3 - z); });
    const std::string mode = GENERATE("slice", "drr");
    const auto pictureOf = [&](std::vector<std::string> arguments, bool inWindow) {
        arguments.insert(arguments.end(), {"--mode", mode});
        Opened opened(Opened::flags(arguments));
        return draw(inWindow ? opened.asInWindow() : opened, "", {48, 48}).pixels;
    };
    const std::vector<Rgba8> expected = pictureOf({saveScan(folder)}, false);
    CHECK(levelsApart(pictureOf({turned}, true), expected) <= 1);
    CHECK(levelsApart(pictureOf({turned, "--patient"}, false), expected) <= 1);
    CHECK(levelsApart(pictureOf({turned}, false), expected) > 20);
}

TEST_CASE("with --patient, an array that is stored as the scan's file is goes with it") {
    const ScratchFolder folder;
    std::vector<std::uint8_t> stored(4 * 3 * 2);
    for (std::size_t i = 0; i < stored.size(); ++i) stored[i] = static_cast<std::uint8_t>(i);
    const std::string scan = saveNrrd(folder, "a.nrrd", "uint8", {4, 3, 2}, "(0,-1,0) (-1,0,0) (0,0,1)", "(0,0,0)",
                                      [](auto x, auto y, auto z) { return x + 4 * y + 12 * z; });
    const std::string array = saveNpy(folder, "a.npy", "|u1", "(2, 3, 4)", stored);
    Opened opened(Opened::flags({scan, "--patient", "--as", "volume", "--reference", array}));
    CHECK(opened.frame().view().size == Extent{3, 4, 2});
    CHECK(opened.session.comparison->difference().differing == 0);
}

TEST_CASE("each volume of a batch shows its own error") {
    const ScratchFolder folder;
    std::vector<float> samples(250);
    const std::string zeros = saveNpy(folder, "zeros.npy", "<f4", "(2, 5, 5, 5)", samples);
    samples.front() = 0.5f;
    samples.back() = 300;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(2, 5, 5, 5)", samples)}, zeros});
    CHECK(opened.play().range() == Range{0, 0.5});
    CHECK(opened.play("shift+pagedown").range() == Range{0, 300});
}

TEST_CASE("pixels that are not square are drawn so") {
    const ScratchFolder folder;
    Opened opened(Opened::flags({savePlainPng(folder / "a.png", {4, 3}, rgba8(9, 9, 9)), "--spacing", "1,2"}));
    CHECK(draw(opened).size == Extent{4, 6});
}

TEST_CASE("ids past the precision of a double stay apart, and a bool mask works on an image") {
    const ScratchFolder folder;
    const std::string image = savePlainPng(folder / "a.png", {2, 1}, rgba8(9, 9, 9));
    constexpr std::int64_t large = (std::int64_t{1} << 60) + 1;
    Opened ids(
        {.paths = {image}, .labels = saveNpy(folder, "ids.npy", "<i8", "(1, 2)", std::vector{large, large + 1})});
    CHECK(draw(ids).pixels == std::vector{labelColour(large), labelColour(large + 1)});
    CHECK(levelsApart({labelColour(large)}, {labelColour(large + 1)}) > 50);

    Opened mask({.paths = {image}, .labels = saveNpy(folder, "mask.npy", "|b1", "(1, 2)", std::vector<char>{0, 1})});
    CHECK(draw(mask).pixels == std::vector{rgba8(9, 9, 9), labelColour(1)});
}

TEST_CASE("each mode of rays shows the patient's left on the right, however the scan is stored") {
    const ScratchFolder folder;
    const bool mirrored = GENERATE(false, true);
    const auto onTheLeft = [&](auto x, auto, auto z) { return (mirrored ? x < 4 : x >= 12) && z >= 2 ? 255 : 0; };
    SessionOptions options{{saveNrrd(folder, "a.nrrd", "uint8", {16, 8, 4},
                                     mirrored ? "(-1,0,0) (0,2,0) (0,0,4)" : upright, "(0,0,0)", onTheLeft)}};
    options.actions = {Action("mode", GENERATE("mip", "volume", "iso")), Action("orbit", 0, 0, Orbit{}.distance)};
    Opened opened(options);
    const Picture picture = draw(opened, "", {100, 100});
    CHECK(byteOf(picture.at(74, 34), 0) > 100);
    CHECK(byteOf(picture.at(26, 34), 0) + byteOf(picture.at(74, 70), 0) == 0);
    CHECK(opened.labelText() == "RLSI");
}

TEST_CASE("the radiograph flags give line integrals of attenuation") {
    const ScratchFolder folder;
    const std::string water =
        saveNrrd(folder, "a.nrrd", "int16", {16, 8, 6}, upright, "(0,0,0)", [](auto...) { return 0; });
    const auto centreOf = [&](const std::string& pose) {
        Opened opened(parseOptions({water, "--drr", "1000,1", "--pose", pose, "--hounsfield"}).value());
        opened.session.canvas = {1, 1};
        opened.session.prepare({});
        return opened.session.layer()->shown()->statistics[0].max;
    };
    CHECK(centreOf("0,0,500,0,0,0") == Approx(0.02 * 24).epsilon(0.002));
    CHECK(centreOf("0,0,500,0,90,0") == Approx(0.02 * 16).epsilon(0.002));
    CHECK(centreOf("20,0,500,0,0,0") == 0);

    Opened same(parseOptions({water, "--reference", water, "--mode", "drr", "--hounsfield"}).value());
    same.session.prepare({});
    CHECK(same.session.layer()->shown()->statistics[0].max == 0);
}

TEST_CASE("an interactive picture becomes the whole one, and is coarse at first only on the CPU") {
    const ScratchFolder folder;
    Opened opened({{saveScan(folder)}});
    const Picture whole = draw(opened, "m m", {1200, 900});
    opened.act("drag", 40, 0);
    const auto isUnfinished = [&] {
        opened.session.prepare({Pace::interactive});
        return opened.session.layer()->isUnfinished();
    };
    CHECK(isUnfinished() == (backend().memory() == Memory::host));
    opened.play("f");
    while (isUnfinished()) {
    }
    CHECK(levelsApart(draw(opened, "", {1200, 900}).pixels, whole.pixels) == 0);
}

TEST_CASE("CT windows and the right button set the window and the level") {
    const ScratchFolder folder;
    Opened opened({{saveScan(folder)}});
    CHECK(opened.play("p p").range() == Range{-1350, 150});
    opened.act("grab", 1);
    opened.act("drag", 100, 0);
    CHECK(opened.play().range() == Range{-2100, 900});
}

TEST_CASE("rays show a signed error by its size, so that a negative one is seen") {
    const ScratchFolder folder;
    const auto save = [&](const char* name, float middle) {
        std::vector<float> voxels(9 * 9 * 9, 1);
        voxels[voxels.size() / 2] = middle;
        return saveNpy(folder, name, "<f4", "(9, 9, 9)", voxels);
    };
    const std::string mode = GENERATE("mip", "volume", "iso");
    const auto pictureOf = [&](float middle, const char* compare) {
        const std::vector<std::string> flags{
            save("a.npy", middle), "--reference", save("b.npy", 1), "--compare", compare, "--mode", mode};
        Opened opened(Opened::flags(flags));
        opened.play();
        CHECK(opened.session.hidesSigns() == (compare == std::string_view("signed")));
        return opened.picture(false).pixels;
    };
    CHECK(pictureOf(-3, "signed") == pictureOf(5, "absolute"));
    CHECK(pictureOf(-3, "signed") != pictureOf(1, "signed"));
}

}  // namespace
}  // namespace cuscope::test
