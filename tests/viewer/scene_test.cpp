// Meshes and scenes, held against a pinhole camera that is worked out here.
#include <numbers>

#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "tests/support/pixels.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;
using glm::dvec2;
using glm::dvec3;

/// Looks along +y, with z up, at a scene whose bounds are -1 to 1 on each axis.
struct Pinhole {
    double radii = 4;  ///< From the middle to the eye.

    dvec2 operator()(dvec3 point) const {
        const double focal = 150 / std::tan(std::numbers::pi / 12);
        return dvec2(200, 150) + focal * dvec2(point.x, -point.z) / (point.y + radii * std::numbers::sqrt3);
    }

    SessionOptions on(std::vector<std::string> arguments) const {
        SessionOptions options = Opened::flags(std::move(arguments));
        options.actions.insert(options.actions.end(),
                               {Action("orbit", 0, 0, radii), Action("guides", false), Action("eye-dome", false)});
        return options;
    }
};

using Triangle = std::array<dvec2, 3>;

/// How far within the triangle a place is. Outside, it is below 0.
double depthWithin(const Triangle& triangle, dvec2 place) {
    const auto cross = [](dvec2 a, dvec2 b) { return a.x * b.y - a.y * b.x; };
    const double side = cross(triangle[1] - triangle[0], triangle[2] - triangle[0]) > 0 ? 1 : -1;
    double least = HUGE_VAL;
    for (int k = 0; k < 3; ++k)
        least = std::min(least, side * cross(glm::normalize(triangle[(k + 1) % 3] - triangle[k]), place - triangle[k]));
    return least;
}

double distanceTo(dvec2 from, dvec2 to, dvec2 place) {
    const double along = std::clamp(glm::dot(place - from, to - from) / glm::dot(to - from, to - from), 0.0, 1.0);
    return glm::distance(place, glm::mix(from, to, along));
}

/// `isRight` gets the centre and the colour of each pixel.
int countWrong(const Picture& picture, const auto& isRight) {
    int wrong = 0;
    for (int y = 0; y < picture.size.y; ++y) {
        for (int x = 0; x < picture.size.x; ++x) wrong += isRight(dvec2(x, y) + 0.5, picture.at(x, y)) ? 0 : 1;
    }
    return wrong;
}

/// Pairs of ends. Every pixel on one has at least the colour's bits, and none that is away from them all.
int countOffLines(const Picture& picture, Rgba8 colour, const std::vector<dvec2>& ends, double width = 2) {
    return countWrong(picture, [&](dvec2 place, Rgba8 pixel) {
        double distance = HUGE_VAL;
        for (std::size_t i = 0; i < ends.size(); i += 2)
            distance = std::min(distance, distanceTo(ends[i], ends[i + 1], place));
        return pixel != 0 && (pixel & colour) == colour ? distance < width : distance > width / 4;
    });
}

constexpr Rgba8 red = rgba8(255, 0, 0);

/// A slanted triangle, which gives the scene its bounds.
const std::array<dvec3, 3> slant{{{-1, -1, -1}, {1, 1, -0.4}, {0.2, 0.3, 1}}};
constexpr const char* slantObj = "v -1 -1 -1\nv 1 1 -0.4\nv 0.2 0.3 1\nf 1 2 3\n";

std::string saveCorners(const ScratchFolder& folder) {
    return saveNpy(folder, "corners.npy", "<f4", "(2, 3)", std::vector<float>{-1, -1, -1, 1, 1, 1});
}

TEST_CASE("a triangle covers the pixels whose centres are in it, in GL and in kernels, also from close by") {
    const ScratchFolder folder;
    const Pinhole camera{GENERATE(1.1, 4.0, 15.0)};
    Opened opened(camera.on({folder.write("slant.obj", slantObj)}));
    const Triangle seen{camera(slant[0]), camera(slant[1]), camera(slant[2])};
    const auto isRight = [&](dvec2 place, Rgba8 pixel) {
        const double depth = depthWithin(seen, place);
        return std::abs(depth) < 0.1 || (depth > 0) == (pixel != 0);
    };
    const Picture byGl = opened.picture();
    const Picture byKernels = opened.picture(false);
    CHECK(countWrong(byGl, isRight) == 0);
    CHECK(countWrong(byKernels, isRight) == 0);
    const dvec2 middle = (seen[0] + seen[1] + seen[2]) / 3.0;
    CHECK(levelsApart({byGl.at(middle.x, middle.y)}, {byKernels.at(middle.x, middle.y)}) <= 1);
    CHECK(opened.probeAt(camera(0.25 * slant[0] + 0.25 * slant[1] + 0.5 * slant[2])) == "[2, :] 0.2 0.3 1");

    opened.act("style", "mesh.shading", "wireframe");
    CHECK(countOffLines(opened.picture(), rgba8(0, 0, 0), {seen[0], seen[1], seen[1], seen[2], seen[2], seen[0]},
                        1.2) == 0);
}

TEST_CASE("many small faces leave no gaps, and colours follow the vertices' values") {
    const ScratchFolder folder;
    constexpr int side = 200;
    std::vector<float> vertices;
    std::vector<float> values;
    std::vector<std::int32_t> faces;
    for (int i = 0; i < side * side; ++i) {
        const auto [row, column] = std::div(i, side);
        const float z = 2.f * static_cast<float>(row) / (side - 1) - 1;
        vertices.insert(vertices.end(), {2.f * static_cast<float>(column) / (side - 1) - 1, z, z});
        values.push_back(static_cast<float>(column));
        if (row < side - 1 && column < side - 1)
            faces.insert(faces.end(), {i, i + 1, i + side, i + 1, i + side + 1, i + side});
    }
    const Pinhole camera{GENERATE(3.0, 9.0)};
    Opened opened(camera.on({saveNpy(folder, "v.npy", "<f4", "(40000, 3)", vertices), "--faces",
                             saveNpy(folder, "f.npy", "<i4", "(79202, 3)", faces), "--values",
                             saveNpy(folder, "c.npy", "<f4", "(40000,)", values), "--colormap", "grey"}));
    const Picture picture = opened.picture();
    const std::array corners{camera({-1, -1, -1}), camera({1, -1, -1}), camera({1, 1, 1}), camera({-1, 1, 1})};
    CHECK(countWrong(picture, [&](dvec2 place, Rgba8 pixel) {
              const double depth = std::max(depthWithin({corners[0], corners[1], corners[2]}, place),
                                            depthWithin({corners[0], corners[2], corners[3]}, place));
              return depth < -0.05 ? pixel == 0 : depth < 0 || pixel != 0;
          }) == 0);

    // The sheet is flat, so its light is the same everywhere.
    const auto levelAt = [&](double x) { return byteOf(picture.at(camera({x, 0, 0}).x, 150), 0); };
    CHECK(std::abs(levelAt(0.5) - 3 * levelAt(-0.5)) < 0.1 * levelAt(0.5));
}

TEST_CASE("a face that names a vertex which is not there is reported, and the rest are drawn") {
    const ScratchFolder folder;
    const std::vector<std::int64_t> faces{0, 1, 2, 0, 1, 3, -1, 1, 2, 0, INT64_MAX, 2};
    Opened good(Pinhole{}.on({folder.write("slant.obj", slantObj)}));
    Opened bad(Pinhole{}.on({saveNpy(folder, "v.npy", "<f8", "(3, 3)", std::vector(slant.begin(), slant.end())),
                             "--faces", saveNpy(folder, "f.npy", "<i8", "(4, 3)", faces)}));
    CHECK_THAT(bad.frame().note, mentions("3 of"));
    for (const bool withGl : {true, false}) CHECK(bad.picture(withGl).pixels == good.picture(withGl).pixels);
}

TEST_CASE("in a scene the nearer mesh hides the farther, and a transform moves one") {
    const ScratchFolder folder;
    const std::string wall = folder.write("wall.obj", "v -1 1 -1 1 0 0\nv 1 1 -1 1 0 0\nv 0 1 1 1 0 0\nf 1 2 3\n");
    const std::string patch = folder.write("patch.obj", "v 0 0 0 0 1 0\nv 0.9 0 0 0 1 0\nv 0 0 0.5 0 1 0\nf 1 2 3\n");
    // A quarter turn about y, and a step towards the eye.
    const std::string pose =
        saveNpy(folder, "pose.npy", "<f8", "(3, 4)", std::vector<double>{0, 0, -1, 0.1, 0, 1, 0, -1, 1, 0, 0, 0});
    const Pinhole camera;
    const bool isWallFirst = GENERATE(true, false);
    Opened opened(camera.on(
        isWallFirst ? std::vector<std::string>{wall, patch, "--transform", "none", "--transform", pose, "--together"}
                    : std::vector<std::string>{patch, wall, "--transform", pose, "--transform", "none", "--together"}));
    const Triangle behind{camera({-1, 1, -1}), camera({1, 1, -1}), camera({0, 1, 1})};
    const Triangle before{camera({0.1, -1, 0}), camera({0.1, -1, 0.9}), camera({-0.4, -1, 0})};
    CHECK(countWrong(opened.picture(), [&](dvec2 place, Rgba8 pixel) {
              const double inBefore = depthWithin(before, place);
              const double inBehind = depthWithin(behind, place);
              return std::min(std::abs(inBefore), std::abs(inBehind)) < 0.05 ||
                     ((byteOf(pixel, 1) > 0) == (inBefore > 0) &&
                      (byteOf(pixel, 0) > 0) == (inBefore < 0 && inBehind > 0));
          }) == 0);
}

TEST_CASE("a volume hides the points behind it, and not those before it") {
    const ScratchFolder folder;
    // A solid cube in the middle of a volume whose bounds the transform makes -1 to 1.
    std::vector<float> voxels(std::size_t{16} * 16 * 16);
    for (int i = 0; i < 8 * 8 * 8; ++i) voxels[(i / 64 + 4) * 256 + (i / 8 % 8 + 4) * 16 + i % 8 + 4] = 1;
    const std::vector<double> scale{0.125, 0, 0, -0.9375, 0, 0.125, 0, -0.9375, 0, 0, 0.125, -0.9375};
    const std::vector<dvec3> points{{-0.2, -0.9, 0}, {0.2, 0.9, 0}, {0.8, 0.9, 0}};
    const Pinhole camera;
    Opened opened(camera.on({saveNpy(folder, "cube.npy", "<f4", "(16, 16, 16)", voxels),
                             folder.write("points.xyz", "-0.2 -0.9 0\n0.2 0.9 0\n0.8 0.9 0\n"), "--transform",
                             saveNpy(folder, "scale.npy", "<f8", "(3, 4)", scale), "--transform", "none", "--together",
                             "--mode", "iso", "--style", "points.color=red"}));
    const Picture picture = opened.picture();
    const auto colourAt = [&](dvec3 point) { return picture.at(camera(point).x, camera(point).y); };
    CHECK(colourAt(points[0]) == red);
    CHECK(byteOf(colourAt(points[1]), 1) > 50);
    CHECK(colourAt(points[2]) == red);
    CHECK(colourAt({0.42, -0.5, 0.3}) != 0);
    CHECK(colourAt({0.58, -0.5, 0.3}) == 0);
}

TEST_CASE("lines and turned boxes lie between their corners") {
    const ScratchFolder folder;
    const Pinhole camera{GENERATE(2.5, 4.0, 9.0)};
    const std::vector<dvec3> line{{-0.8, 0.5, 0.7}, {0.6, -0.9, -0.2}};
    Opened lines(camera.on({saveCorners(folder), "--lines", saveNpy(folder, "l.npy", "<f8", "(1, 2, 3)", line),
                            "--style", "lines.color=red", "--style", "points.color=blue"}));
    CHECK(countOffLines(lines.picture(), red, {camera(line[0]), camera(line[1])}) == 0);

    const dvec3 centre(0.1, 0.2, -0.1);
    const dvec3 half(0.6, 0.2, 0.3);
    constexpr double yaw = 0.5;
    const auto cornerOf = [&](int bits) {
        const dvec3 own = half * dvec3((bits & 1) * 2 - 1, (bits & 2) - 1, (bits & 4) * 0.5 - 1);
        return camera(centre + dvec3(own.x * std::cos(yaw) - own.y * std::sin(yaw),
                                     own.x * std::sin(yaw) + own.y * std::cos(yaw), own.z));
    };
    std::vector<dvec2> ends;
    for (int corner = 0; corner < 8; ++corner) {
        for (const int bit : {1, 2, 4}) {
            if ((corner & bit) == 0) ends.insert(ends.end(), {cornerOf(corner), cornerOf(corner | bit)});
        }
    }
    // A line on its top shows its heading.
    const dvec3 top = centre + dvec3(0, 0, half.z);
    ends.insert(ends.end(), {camera(top), camera(top + half.x * dvec3(std::cos(yaw), std::sin(yaw), 0))});
    const std::vector<double> box{centre.x, centre.y, centre.z, 2 * half.x, 2 * half.y, 2 * half.z, yaw};
    Opened boxes(camera.on({saveCorners(folder), "--boxes", saveNpy(folder, "b.npy", "<f8", "(1, 7)", box), "--style",
                            "boxes.color=red", "--style", "points.color=blue"}));
    CHECK(countOffLines(boxes.picture(), red, ends) == 0);
}

TEST_CASE("a cloud with no points is where its boxes are, on the back end and on the host") {
    const ScratchFolder folder;
    const std::string cloud =
        "ply\nformat ascii 1.0\nelement vertex 0\nproperty float x\nproperty float y\n"
        "property float z\nend_header\n";
    const std::string box = saveNpy(folder, "b.npy", "<f4", "(1, 7)", std::vector<float>{0, 0, 0, 1, 1, 1, 0.5});
    Opened opened(Opened::flags({folder.write("none.ply", cloud), "--boxes", box, "--style", "boxes.color=red"}));
    CHECK(std::ranges::count(opened.picture().pixels, red) > 0);
    const Part host = downloaded(opened.frame(), opened.session.stream);
    CHECK((host.tensor.memory == Memory::host && host.boxes->tensor.memory == Memory::host));
}

TEST_CASE("a vector starts at its point") {
    const ScratchFolder folder;
    const Pinhole camera;
    Opened opened(camera.on({saveCorners(folder), "--vectors",
                             saveNpy(folder, "v.npy", "<f4", "(2, 3)", std::vector<float>{2, 1, 3, 0, 0, 0}), "--style",
                             "vectors.scale=0.5", "--style", "vectors.color=red"}));
    const Picture picture = opened.picture();
    const auto isRedAt = [&](double along) {
        const dvec2 place = camera(dvec3(-1) + along * dvec3(1, 0.5, 1.5));
        return picture.at(place.x, place.y) == red;
    };
    for (const double along : {0.1, 0.5, 0.99}) CHECK(isRedAt(along));
    CHECK_FALSE(isRedAt(1.05));
}

}  // namespace
}  // namespace cuscope::test
