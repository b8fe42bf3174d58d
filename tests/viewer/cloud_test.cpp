// Points in the viewer.
#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/sample_files.hpp"
#include "viewer/layers/points/cloud_view.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

/// From straight in front, with nothing but the points.
SessionOptions plain(SessionOptions options) {
    options.actions = {Action("orbit", 0, 0, Orbit{}.distance), Action("guides", false), Action("eye-dome", false)};
    return options;
}

TEST_CASE("points 1 cm apart at 5,000,000 m stay apart, and hovering gives each in full") {
    const ScratchFolder folder;
    std::vector<double> points;
    for (int i = 0; i < 5; ++i) points.insert(points.end(), {5e6 + 0.01 * i, 4e6, 100});
    Opened opened(plain({{saveNpy(folder, "utm.npy", "<f8", "(5, 3)", points)}}));
    const Picture picture = opened.picture();
    std::vector<int> starts;
    for (int x = 1; x < 400; ++x) {
        if (picture.at(x, 150) != 0 && picture.at(x - 1, 150) == 0) starts.push_back(x);
    }
    REQUIRE(starts.size() == 5);

    CHECK(opened.probeAt({starts[3] + 2, 150}) == "[3, :] 5000000.03 4000000 100");
    CHECK(opened.probeAt({starts[3] + 30, 150}).empty());
}

TEST_CASE("in GL too the nearer point wins, and one behind the eye is not drawn") {
    const ScratchFolder folder;
    // The eye is on the side of -y. The fourth channel is the intensity.
    const std::vector<float> points{0, 1, 0, 0, 0, -0.2f, 0, 0.2f, 0, 0.5f, 0, 0.6f, 0, -1, 0, 1, NAN, 0, 0, 1};
    SessionOptions options = plain({{saveNpy(folder, "a.npy", "<f4", "(5, 4)", points)}});
    options.actions.emplace_back("colormap", "grey");
    Opened opened(options);
    CHECK(opened.picture().at(200, 150) == rgba8(255, 255, 255));
    opened.act("orbit", 0, 0, 0.6);
    CHECK(opened.picture().at(200, 150) == rgba8(51, 51, 51));
}

TEST_CASE("a close-up of a cloud is kept, and leaves a volume's view alone") {
    const ScratchFolder folder;
    Opened opened({{saveNpy(folder, "cloud.npy", "<f4", "(5, 3)", std::vector(15, 1.f)),
                    saveNpy(folder, "volume.npy", "<f4", "(5, 5, 5)", std::vector(125, 1.f))}});
    const Vec3 eye = CloudView(opened.play("+ + +").subject()).camera.eye;
    CHECK(opened.play("2 m m").subject().state.orbit == Orbit{});
    CHECK(length(CloudView(opened.play("- 1").subject()).camera.eye - eye) == 0);
}

TEST_CASE("the rasterizer and GL_POINTS give the same picture, apart from edge pixels") {
    const ScratchFolder folder;
    std::vector<float> points;
    for (const std::uint32_t bits : noise(28000)) {
        const float x = static_cast<float>(bits & 0xffffU) / 65536;
        const float y = static_cast<float>(bits >> 16) / 65536;
        points.insert(points.end(), {x, y, 0.2f * std::sin(9 * x) * y});
    }
    SessionOptions options{{saveNpy(folder, "a.npy", "<f4", "(28000, 3)", points)}};
    options.actions = {Action("guides", false), Action("point-size", GENERATE(1, 2, 3))};
    Opened opened(options);
    const Picture byGl = opened.picture();
    const Picture bySplats = opened.picture(false);
    int drawn = 0;
    int apart = 0;
    for (std::size_t i = 0; i < byGl.pixels.size(); ++i) {
        drawn += byGl.pixels[i] != 0 ? 1 : 0;
        apart += levelsApart({byGl.pixels[i]}, {bySplats.pixels[i]}) > 2 ? 1 : 0;
    }
    CHECK(drawn > 10000);
    CHECK(apart < drawn / 25);
}

TEST_CASE("a large cloud is drawn, by whichever way the back end has") {
    const ScratchFolder folder;
    std::vector<std::int16_t> points;
    for (int i = 0; i < 500 * 500; ++i)
        points.insert(points.end(), {static_cast<std::int16_t>(i % 500), 0, static_cast<std::int16_t>(i / 500)});
    SessionOptions options = plain({{saveNpy(folder, "wall.npy", "<i2", "(250000, 3)", points)}});
    options.actions.emplace_back("colormap", "grey");
    Opened opened(options);
    const Picture picture = opened.picture();
    CHECK(byteOf(picture.at(200, 150), 0) == Approx(128).margin(3));
    CHECK(byteOf(picture.at(200, 50), 0) > 220);
    CHECK(picture.at(10, 150) == 0);
}

TEST_CASE("folders of depth and colour play together, as a cloud or side by side") {
    const ScratchFolder depths;
    const ScratchFolder colours;
    for (unsigned frame = 0; frame < 2; ++frame) {
        std::vector<std::uint16_t> depth(80 * 60, 2000);
        depth[0] = 0;
        saveNpy(depths, std::to_string(frame) + ".npy", "<u2", "(60, 80)", depth);
        // Twice the depth's size, and red in its top left quarter.
        std::vector<Rgba8> pixels(160 * 120, rgba8(0, 100 + frame, 0));
        for (int i = 0; i < 80 * 60; ++i) pixels[i / 80 * 160 + i % 80] = rgba8(200, 0, 0);
        savePng(colours / (std::to_string(frame) + ".png"), {160, 120}, 4, pixels.data());
    }
    Opened opened(
        plain(parseOptions({depths.path(), "--depth", "100,100,39.5,29.5", "--color", colours.path()}).value()));
    const Frame& points = opened.frame();
    CHECK((points.kind() == Kind::points && points.length("p") == 4800 && points.statistics[2].max == Approx(2)));
    CHECK(points.statistics[0].min == Approx(-0.79));

    Picture picture = opened.picture();
    CHECK((picture.at(150, 110) == rgba8(200, 0, 0) && picture.at(250, 110) == rgba8(0, 100, 0) &&
           picture.at(150, 190) == rgba8(0, 100, 0)));
    opened.act("advance", 0);
    CHECK(opened.picture().at(250, 110) == rgba8(0, 101, 0));

    opened.play("m");
    CHECK(opened.session.panes.size() == 2);
    picture = opened.picture();
    CHECK((picture.at(210, 100) == rgba8(200, 0, 0) && picture.at(390, 200) == rgba8(0, 101, 0) &&
           picture.at(100, 150) != 0));
}

TEST_CASE("a stray point does not move the frame, and a flat cloud is not coloured by height") {
    const ScratchFolder folder;
    std::vector<double> points{0, 0, 7};
    for (int i = 0; i < 1000; ++i) points.insert(points.end(), {5e5 + i % 100, 5e6 + i % 10, 7});
    Opened opened({{saveNpy(folder, "a.npy", "<f8", "(1001, 3)", points),
                    saveNpy(folder, "b.npy", "<f4", "(5, 3)", std::vector(15, 9.f))}});
    const CloudView cloud(opened.play().subject());
    CHECK(cloud.framing.sphere.centre.x == Approx(5e5 + 49.5).margin(1).epsilon(0));
    CHECK(cloud.framing.sphere.radius < 51);
    CHECK(cloud.colour == PointColour::distance);

    // A cloud that lies elsewhere is framed anew.
    CHECK(CloudView(opened.play("2").subject()).framing.sphere.centre.x == 9);
}

TEST_CASE("a depth image keeps its range in metres, and its colours' error, when it is shown flat") {
    const ScratchFolder folder;
    const std::string depth = saveNpy(folder, "d.npy", "<u2", "(6, 8)", std::vector<std::uint16_t>(48, 2000));
    Opened opened(
        parseOptions({depth, "--depth", "9,9,4,3", "--range", "1,4", "--color", folder / "absent.png"}).value());
    CHECK(opened.play("m").range().hi == Approx(4000));
    CHECK_THAT(opened.session.problem.value_or(Failure{}).message, mentions("absent.png"));
    CHECK(opened.play("m").range().hi == Approx(4));
}

TEST_CASE("an empty cloud opens as empty, and one point as one") {
    const ScratchFolder folder;
    const std::string header = "ply\nformat ascii 1.0\nelement vertex ";
    const std::string properties = "\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
    Opened empty(plain({{folder.write("empty.ply", header + "0" + properties)}}));
    CHECK(empty.picture().pixels == std::vector<Rgba8>(400 * 300));
    CHECK(empty.play("j n m u pagedown + f").subject().frame->isEmpty());
    Opened one(plain({{folder.write("one.ply", header + "1" + properties + "7 8 9\n")}}));
    CHECK(one.picture().at(200, 150) != 0);
}

TEST_CASE("a point with one coordinate that is not finite counts for none") {
    const ScratchFolder folder;
    const std::vector<float> points{1, 1, 1, 3, 3, 3, 2, 2, 2, 2, 2, 2, 99, NAN, 99};
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(5, 3)", points)}});
    const Frame& content = opened.frame();
    CHECK(std::tuple(content.statistics[0].max, content.statistics[2].mean, content.nanCount()) == std::tuple(3, 2, 1));
}

/// Five points a metre apart along x.
std::string saveRow(const ScratchFolder& folder, const std::string& name, float first, int count = 5) {
    std::vector<float> points;
    for (int i = 0; i < count; ++i) points.insert(points.end(), {first + static_cast<float>(i), 0, 0});
    return saveNpy(folder, name, "<f4", "(" + std::to_string(count) + ", 3)", points);
}

TEST_CASE("the camera stays in the world across a source's frames and across clouds that overlap, until F") {
    const ScratchFolder folder;
    Opened opened(plain({{saveRow(folder, "a.npy", 0), saveRow(folder, "b.npy", 1)}}));
    CHECK(opened.probeAt({200, 150}) == "[2, :] 2 0 0");
    opened.play("2");
    CHECK(opened.probeAt({200, 150}) == "[1, :] 2 0 0");

    saveRow(folder, "b.npy", 100);
    opened.play("ctrl+r");
    CHECK(opened.probeAt({200, 150}).empty());
    opened.play("f");
    CHECK(opened.probeAt({200, 150}) == "[2, :] 102 0 0");
}

TEST_CASE("a cloud zooms at the cursor") {
    const ScratchFolder folder;
    Opened opened(plain({{saveRow(folder, "a.npy", 0)}}));
    const glm::dvec2 pixel = CloudView(opened.play().subject()).pixelOf(4, {400, 300}, nullptr);
    REQUIRE(pixel.x > 300);
    opened.session.cursor = pixel;
    opened.act("zoom", 6);
    CHECK(opened.probeAt(pixel) == "[4, :] 4 0 0");
}

TEST_CASE("side by side shows two clouds of any sizes, from one camera") {
    const ScratchFolder folder;
    Opened opened(plain({{saveRow(folder, "a.npy", 0)}, saveRow(folder, "b.npy", 2, 7)}));
    opened.act("compare", "side-by-side");
    for (const bool withGl : {true, false}) {
        const Picture picture = opened.picture(withGl);
        CHECK((picture.at(100, 150) != 0 && picture.at(300, 150) != 0));
    }
    CHECK(opened.probeAt({100, 150}) == "[2, :] 2 0 0");
    CHECK(opened.probeAt({300, 150}) == "[0, :] 2 0 0");
}

TEST_CASE("labels colour a cloud's points") {
    const ScratchFolder folder;
    const std::string ids = saveNpy(folder, "ids.npy", "<i4", GENERATE("(5,)", "(5, 1)"), std::vector{0, 0, 7, 0, 0});
    Opened opened(plain({.paths = {saveRow(folder, "a.npy", 0)}, .labels = ids}));
    CHECK(opened.picture().at(200, 150) == labelColour(7));
    CHECK(opened.picture(false).at(200, 150) == labelColour(7));
    CHECK(opened.probeAt({200, 150}) == "label 7 | [2, :] 2 0 0");
}

TEST_CASE("the last three of six columns are colours, unless they are normals") {
    const ScratchFolder folder;
    const auto middle = [&](float last) {
        const std::string file = saveNpy(folder, "a.npy", "<f4", "(1, 6)", std::vector{7.f, 8.f, 9.f, 1.f, 0.2f, last});
        return Opened(plain(Opened::flags({file, "--as", "points"}))).picture().at(200, 150);
    };
    CHECK(middle(0) == rgba8(255, 51, 0));
    CHECK(middle(-0.5f) != rgba8(255, 51, 0));
}

}  // namespace
}  // namespace cuscope::test
