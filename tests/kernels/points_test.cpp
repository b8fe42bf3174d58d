#include <cuscope/points.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/volumes.hpp"

namespace cuscope::test {
namespace {

std::vector<TexturedPoint> pointsOf(const View& host, const DepthCamera& camera, const ColorCamera& colour = {}) {
    const Array depth = placed(host);
    const std::vector<float> floats = floatsFrom(5 * host.size.count(), [&](float* out) {
        unproject(depth.view, camera, colour, reinterpret_cast<TexturedPoint*>(out));
    });
    std::vector<TexturedPoint> points;
    for (std::size_t i = 0; i < floats.size(); i += 5)
        points.push_back({{floats[i], floats[i + 1], floats[i + 2]}, floats[i + 3], floats[i + 4]});
    return points;
}

/// Nine pixels a side, from the origin along z, with a pixel of 0.1 at a depth of 1.
std::vector<Rgba8> splatted(const std::vector<ColoredPoint>& points, SplatStyle style = {}) {
    const Array source = placed(View::packed(points.data(), Type::u32, {std::ssize(points)}, 4, Memory::host));
    const std::shared_ptr<void> scratch = engine().allocate(8 * 81);
    const GuardedTarget target({9, 9});
    splat(static_cast<const ColoredPoint*>(source.view.data), std::ssize(points),
          {{}, {0, 0, 1}, {0.45f, 0, 0}, {0, 0.45f, 0}}, style, static_cast<std::uint64_t*>(scratch.get()), target);
    return target.pixels();
}

TEST_CASE("a tilted plane unprojects onto its equation") {
    // 0.3 x - 0.2 y + z = 2
    constexpr Extent size{40, 30};
    std::vector<std::uint16_t> depth(size.count());
    for (int i = 0; i < 40 * 30; ++i) {
        const int row = i / 40;
        depth[i] = static_cast<std::uint16_t>(
            std::lround(5000 * 2 / (0.3 * (i % 40 - 18.5) / 50 - 0.2 * (row - 16) / 60 + 1)));
    }
    double worst = 0;
    for (const TexturedPoint& p :
         pointsOf(View::packed(depth.data(), Type::u16, size, 1, Memory::host), {{50, 60, 18.5f, 16}, 0.0002f})) {
        worst = std::max<double>(worst, std::abs(dot(p.position, {0.3f, -0.2f, 1}) - 2));
        REQUIRE(p.position.z > 1);
    }
    CHECK(worst < 0.00013);
}

TEST_CASE("zero and non-finite depths make no point") {
    const std::vector<float> depth{0, NAN, INFINITY, -1, 2};
    const std::vector<TexturedPoint> points =
        pointsOf(View::packed(depth.data(), Type::f32, {5}, 1, Memory::host), {{1, 1, 0, 0}});
    for (int i = 0; i < 4; ++i) CHECK(std::isnan(points[i].position.z));
    CHECK(length(points[4].position - Vec3{8, 0, 2}) == 0);
}

TEST_CASE("colour lands on the right point through a camera that is turned and moved") {
    // Pixel (3, 1) at 2 m is (0.4, -0.2, 2). A quarter turn about z and a shift give (0.7, 0.3, 2.5).
    const std::vector<float> depth(4 * 2, 2);
    const ColorCamera colour{{100, 200, 50, 40}, {160, 120}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}, {0.5f, -0.1f, 0.5f}};
    const TexturedPoint point =
        pointsOf(View::packed(depth.data(), Type::f32, {4, 2}, 1, Memory::host), {{10, 10, 1, 2}}, colour).back();
    CHECK(point.u * 160 == Approx(78.5));
    CHECK(point.v * 120 == Approx(64.5));
}

TEST_CASE("the nearer of two points wins, in either order") {
    std::vector<ColoredPoint> points{{{0.4f, -0.2f, 2}, rgba8(255, 0, 0)}, {{0.6f, -0.3f, 3}, rgba8(0, 0, 9)}};
    if (GENERATE(false, true)) std::swap(points[0], points[1]);
    std::vector<Rgba8> expected(81);
    expected[3 * 9 + 6] = rgba8(255, 0, 0);
    CHECK(splatted(points) == expected);
}

TEST_CASE("a point behind the camera, or one that is not finite, is not drawn") {
    CHECK(splatted({{{0, 0, -1}, ~0U}, {{0, 0, 0}, ~0U}, {{NAN, 0, 1}, ~0U}, {{INFINITY, 0, 1}, ~0U}}) ==
          std::vector<Rgba8>(81));
}

TEST_CASE("a negative count of points is refused") {
    std::uint64_t scratch = 0;
    CHECK_THROWS_WITH(splat(nullptr, -1, {}, {}, &scratch, GuardedTarget({1, 1})), mentions("negative"));
}

TEST_CASE("a large point is a square that stops at the edge") {
    const std::vector<Rgba8> pixels = splatted({{{-0.4f, 0, 1}, ~0U}}, {.size = 3});
    for (int i = 0; i < 81; ++i) CHECK((pixels[i] != 0) == (i % 9 < 2 && i / 9 >= 3 && i / 9 <= 5));
}

TEST_CASE("eye-dome lighting darkens the far side of a step, and not the near") {
    const std::vector<Rgba8> pixels =
        splatted({{{0, 0, 1}, rgba8(200, 200, 200)}, {{0.2f, 0, 2}, rgba8(200, 200, 200)}}, {.eyeDome = 2});
    CHECK(byteOf(pixels[40], 0) == 200);
    CHECK(byteOf(pixels[41], 0) == 135);
}

}  // namespace
}  // namespace cuscope::test
