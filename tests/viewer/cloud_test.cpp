// Points in the viewer.
#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/sample_files.hpp"
#include "viewer/session/navigation.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

/// From straight in front, with nothing but the points.
Options plain(Options options) {
    options.state.cloud.orbit = {0, 0};
    options.state.cloud.guides = false;
    options.state.cloud.eyeDome = false;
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

    const CloudScene cloud = opened.session.scene().cloud.value();
    CHECK(cloud.pick({starts[3] + 2, 150}, picture.size, nullptr) == 3);
    CHECK(cloud.pick({starts[3] + 30, 150}, picture.size, nullptr) == std::nullopt);
    CHECK(Probe(cloud.reader.points, {3}, nullptr).text(0) == "5000000.03");
}

TEST_CASE("in GL too the nearer point wins, and one behind the eye is not drawn") {
    const ScratchFolder folder;
    // The eye is on the side of -y. The fourth channel is the intensity.
    const std::vector<float> points{0, 1, 0, 0, 0, -0.2f, 0, 0.2f, 0, 0.5f, 0, 0.6f, 0, -1, 0, 1, NAN, 0, 0, 1};
    Options options = plain({{saveNpy(folder, "a.npy", "<f4", "(5, 4)", points)}});
    options.state.colormap = Colormap::grey;
    Opened opened(options);
    CHECK(opened.picture().at(200, 150) == rgba8(255, 255, 255));
    opened.session.state.cloud.orbit.distance = 0.6f;
    CHECK(opened.picture().at(200, 150) == rgba8(51, 51, 51));
}

TEST_CASE("a close-up of a cloud is kept, and leaves a volume's view alone") {
    const ScratchFolder folder;
    Opened opened({{saveNpy(folder, "cloud.npy", "<f4", "(5, 3)", std::vector(15, 1.f)),
                    saveNpy(folder, "volume.npy", "<f4", "(5, 5, 5)", std::vector(125, 1.f))}});
    const Vec3 eye = opened.play("+ + +").cloud.value().camera.eye;
    CHECK(opened.play("2 m m").state.orbit == Orbit{});
    CHECK(length(opened.play("- 1").cloud.value().camera.eye - eye) == 0);
}

TEST_CASE("the rasterizer and GL_POINTS give the same picture, apart from edge pixels") {
    const ScratchFolder folder;
    std::vector<float> points;
    for (const std::uint32_t bits : noise(28000)) {
        const float x = static_cast<float>(bits & 0xffffU) / 65536;
        const float y = static_cast<float>(bits >> 16) / 65536;
        points.insert(points.end(), {x, y, 0.2f * std::sin(9 * x) * y});
    }
    Options options{{saveNpy(folder, "a.npy", "<f4", "(28000, 3)", points)}};
    options.state.cloud.guides = false;
    options.state.cloud.size = GENERATE(1, 2, 3);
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
    Options options = plain({{saveNpy(folder, "wall.npy", "<i2", "(250000, 3)", points)}});
    options.state.colormap = Colormap::grey;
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
    const Content& points = *opened.session.scene().source;
    CHECK((points.kind == Kind::points && points.view.size.x == 4800 && points.statistics[2].max == Approx(2)));
    CHECK(points.statistics[0].min == Approx(-0.79));

    Picture picture = opened.picture();
    CHECK((picture.at(150, 110) == rgba8(200, 0, 0) && picture.at(250, 110) == rgba8(0, 100, 0) &&
           picture.at(150, 190) == rgba8(0, 100, 0)));
    advancePlayback(opened.session);
    opened.settle();
    CHECK(opened.picture().at(250, 110) == rgba8(0, 101, 0));

    CHECK(opened.play("m").panes.size() == 2);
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
    const CloudScene cloud = opened.session.scene().cloud.value();
    CHECK(cloud.ball.centre.x == Approx(5e5 + 49.5).margin(1).epsilon(0));
    CHECK(cloud.ball.radius < 51);
    CHECK(cloud.colour == PointColour::distance);

    // The frame that playback holds is let go at another source.
    opened.session.state.cloud.ball = cloud.ball;
    CHECK(opened.play("2").cloud.value().ball.centre.x == 9);
}

TEST_CASE("a depth image keeps its range in metres, and its colours' error, when it is shown flat") {
    const ScratchFolder folder;
    const std::string depth = saveNpy(folder, "d.npy", "<u2", "(6, 8)", std::vector<std::uint16_t>(48, 2000));
    Opened opened(
        parseOptions({depth, "--depth", "9,9,4,3", "--range", "1,4", "--color", folder / "absent.png"}).value());
    const Scene flat = opened.play("m");
    CHECK(flat.range.hi == Approx(4000));
    CHECK_THAT(flat.problem.value_or(Failure{}).message, mentions("absent.png"));
    CHECK(opened.play("m").range.hi == Approx(4));
}

TEST_CASE("an empty cloud opens as empty, and one point as one") {
    const ScratchFolder folder;
    const std::string header = "ply\nformat ascii 1.0\nelement vertex ";
    const std::string properties = "\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
    Opened empty(plain({{folder.write("empty.ply", header + "0" + properties)}}));
    CHECK(empty.picture().pixels == std::vector<Rgba8>(400 * 300));
    CHECK(empty.play("j n m u pagedown + f").source->view.size.x == 0);
    Opened one(plain({{folder.write("one.ply", header + "1" + properties + "7 8 9\n")}}));
    CHECK(one.picture().at(200, 150) != 0);
}

TEST_CASE("a point with one coordinate that is not finite counts for none") {
    const ScratchFolder folder;
    const std::vector<float> points{1, 1, 1, 3, 3, 3, 2, 2, 2, 2, 2, 2, 99, NAN, 99};
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(5, 3)", points)}});
    const Content& content = *opened.session.scene().source;
    CHECK(std::tuple(content.statistics[0].max, content.statistics[2].mean, content.nanCount()) == std::tuple(3, 2, 1));
}

}  // namespace
}  // namespace cuscope::test
