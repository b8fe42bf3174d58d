#include <cuscope/rays.hpp>

#include "data/phantom.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/volumes.hpp"

namespace cuscope::test {
namespace {

constexpr std::array clamped{Edge::clamp, Edge::clamp, Edge::clamp};

/// 1 inside a ball and 0 outside, with a boundary one millimetre wide.
double ball(Vec3 p, Vec3 centre, float radius) { return std::clamp(radius + 0.5 - length(p - centre), 0.0, 1.0); }

double relativeL2(const std::vector<float>& values, const std::vector<float>& truth, std::size_t first = 0,
                  std::size_t stride = 1) {
    double error = 0;
    double size = 0;
    for (std::size_t i = first; i < truth.size(); i += stride) {
        error += std::pow(values[i] - truth[i], 2);
        size += std::pow(truth[i], 2);
    }
    return std::sqrt(error / size);
}

std::vector<float> radiographs(const Texture3D& volume, const Detector& detector, const std::vector<Pose>& poses) {
    const auto fill = [&](float* out) { radiograph(volume, detector, poses.data(), poses.size(), out); };
    return floatsFrom(detector.size.count() * std::ssize(poses), fill, volume.memory());
}

std::vector<float> derivativesOf(const Texture3D& volume, const Detector& detector, const std::vector<Pose>& poses) {
    const std::int64_t count = detector.size.count() * std::ssize(poses);
    const auto fill = [&](float* out) {
        radiograph(volume, detector, poses.data(), poses.size(), out + 6 * count, out);
    };
    std::vector<float> floats = floatsFrom(7 * count, fill, volume.memory());
    floats.resize(6 * count);
    return floats;
}

TEST_CASE("a ball's radiograph is its chord lengths, wherever the pose puts it") {
    // Turned about x and then z by right angles, (8, 4, -6) becomes (8, 6, 4) and then (-6, 8, 4).
    const Texture3D volume = volumeOf({128, 100, 72}, {{0.6f, 0.75f, 1}, {500, 0, 0}}, [](Vec3 p) {
        return ball(p, {8, 4, -6}, 25);
    });
    const Detector detector{{41, 30}, 600, 4};
    const std::vector<float> image = radiographs(volume, detector, {{{5, -3, 280}, {90, 0, 90}}});
    const Vec3 toCentre = Vec3{5 - 6, -3 + 8, 280 + 4} - Vec3{0, 0, 600};

    int inside = 0;
    for (int i = 0; i < 41 * 30; ++i) {
        const int row = i / 41;
        const Vec3 ray = normalize({4 * static_cast<float>(i % 41 - 20), 4 * (static_cast<float>(row) - 14.5f), -600});
        const float miss = length(cross(toCentre, ray));
        if (miss > 27) CHECK(image[i] == 0);
        if (miss > 23) continue;
        CHECK(image[i] == Approx(2 * std::sqrt(25 * 25 - miss * miss)).epsilon(0.01));
        ++inside;
    }
    CHECK(inside > 300);
}

TEST_CASE("the pose derivative matches central differences on the CPU, and the back end's matches that") {
    // The second phantom is dense at the box's faces, whose term an ungrown box would lose. It is not smooth there,
    // so its differences are less exact.
    const float floor = GENERATE(0.f, 0.5f);
    const auto field = [&](Vec3 p) {
        const auto blob = [&](Vec3 centre, float width) {
            return std::exp(-dot(p - centre, p - centre) / (2 * width * width));
        };
        return floor + blob({8, -5, 3}, 6) + 0.7 * blob({-9, 6, -7}, 5) + 0.5 * blob({0, 10, 9}, 4);
    };
    const VolumeOptions options{{1, 1.25f, 1.5f}};
    const Texture3D onCpu = volumeOf({60, 48, 40}, options, field, Memory::host);
    const Detector detector{{40, 36}, 400, 4.3f};
    const Pose pose{{3, -2, 190}, {20, -35, 50}};
    const std::vector<float> analytic = derivativesOf(onCpu, detector, {pose});

    std::vector<float> numeric(analytic.size());
    for (int k = 0; k < 6; ++k) {
        const float h = (floor > 0 ? 0.01f : 0.05f) * (k == 2 ? 10.f : 1.f);
        const Vec3 change = Vec3{}.with(k % 3, h);
        const auto moved = [&](float sign) {
            return k < 3 ? Pose{pose.position + sign * change, pose.degrees}
                         : Pose{pose.position, pose.degrees + sign * change};
        };
        const std::vector<float> both = radiographs(onCpu, detector, {moved(1), moved(-1)});
        for (std::size_t i = 0; i < both.size() / 2; ++i)
            numeric[6 * i + k] = (both[i] - both[i + both.size() / 2]) / (2 * h);
    }
    const std::vector<float> here = derivativesOf(volumeOf({60, 48, 40}, options, field), detector, {pose});
    for (int k = 0; k < 6; ++k) {
        CAPTURE(floor, k);
        CHECK(relativeL2(analytic, numeric, k, 6) < (floor > 0 ? 0.05 : 0.01));
        CHECK(relativeL2(here, analytic, k, 6) < 0.01);
    }
}

TEST_CASE("a batch of poses gives what each gives alone") {
    const Texture3D volume = volumeOf({12, 12, 12}, {}, [](Vec3 p) { return ball(p, {2, 0, 0}, 3); });
    const Detector detector{{5, 4}, 100, 5};
    std::vector<Pose> poses(83);
    for (int i = 0; i < 83; ++i) poses[i] = {{0, 0, 50}, {0, 0, 4 * static_cast<float>(i)}};
    const std::vector<float> images = radiographs(volume, detector, poses);
    const std::vector<float> derivatives = derivativesOf(volume, detector, poses);
    CHECK(std::vector(images.end() - 20, images.end()) == radiographs(volume, detector, {poses.back()}));
    CHECK(std::vector(derivatives.end() - 120, derivatives.end()) == derivativesOf(volume, detector, {poses.back()}));
}

TEST_CASE("a slab absorbs by Beer's law, whatever the step") {
    const Texture3D volume = volumeOf({10, 10, 20}, {{4, 4, 1.5f}, {}, clamped}, [](Vec3) { return 5; });
    Display display(0, 10);
    const TransferFunction transfer = TransferFunction::ramp(display, 0.16f);
    const GuardedTarget target({1, 1});
    renderVolume(volume, RayCamera::lookAt({0, 0, -100}, {}, {0, 1, 0}), transfer, target,
                 {GENERATE(1.f, 0.37f, 0.1f)});
    // Halfway up the ramp: grey, and a quarter of the extinction, over 30 mm.
    CHECK(target.pixels() == std::vector{rgba8(128, 128, 128, std::lround(255 * (1 - std::exp(-0.04 * 30))))});
}

TEST_CASE("the maximum shows each ball where the camera sees it") {
    const Texture3D volume = volumeOf({40, 40, 40}, {.edges = clamped}, [](Vec3 p) {
        return 1 + 6 * ball(p, {10, 0, 10}, 5) + 2 * ball(p, {-10, -8, -10}, 5) + 3 * ball(p, {-10, 8, -10}, 5);
    });
    // From far in front, with z up and 10 mm to a pixel.
    const RayCamera camera = RayCamera::lookAt({0, -4000, 0}, {}, {0, 0, 1}, 0.4297f);
    const std::vector<float> image = floatsFrom(21, [&](float* out) {
        projectMaximum(volume, camera, out, {7, 3}, -1);
    });
    const std::vector<float> expected{-1, 1, 1, 1, 7, 1, -1, -1, 1, 1, 1, 1, 1, -1, -1, 1, 4, 1, 1, 1, -1};
    for (const int i : {0, 2, 3, 4, 6, 10, 16, 18, 20}) CHECK(image[i] == Approx(expected[i]));
}

TEST_CASE("an isosurface has a ball's outline, and is brightest where it faces the eye") {
    const Texture3D volume = volumeOf({64, 50, 32}, {{1, 1.25f, 2}, {}, clamped}, [](Vec3 p) { return -length(p); });
    const GuardedTarget target({61, 61});
    renderIsosurface(volume, RayCamera::lookAt({3000, -4000, 0}, {}, {0, 0, 1}, 0.699f), -20.5f, target);
    const std::vector<Rgba8> pixels = target.pixels();
    for (int i = 0; i < 61 * 61; ++i) {
        const int row = i / 61;
        const double radius = std::hypot(i % 61 - 30, row - 30);
        if (std::abs(radius - 20.5) > 0.2) REQUIRE((pixels[i] != 0) == (radius < 20.5));
    }
    const auto red = [&](int x, int y) { return byteOf(pixels[(30 + y) * 61 + 30 + x], 0); };
    CHECK((red(0, 0) > red(10, 0) && red(10, 0) > red(19, 0)));
    CHECK(std::abs(red(15, 0) - red(0, -15)) <= 2);
}

TEST_CASE("skipping changes no picture by more than one level") {
    const Edge edge = GENERATE(Edge::zero, Edge::clamp, Edge::wrap);
    const Vec3 eye = GENERATE(Vec3{150, -260, 120}, Vec3{0, -300, 0.01f}, Vec3{10, 5, -20});
    const Texture3D volume = volumeOf({97, 90, 41}, {{1, 1, 2.2f}, {}, {edge, edge, edge}}, [](Vec3 p) {
        return length(p - Vec3{40, -39.5f, 0}) < 0.8f ? 9000 : Phantom::at(0.022f * p, 0.02f).hounsfield;
    });
    const RayCamera camera = RayCamera::lookAt(eye, {}, {0, 0, 1});
    constexpr Extent size{96, 80};
    const GuardedTarget target(size);
    const auto agree = [&](const std::function<void(RayOptions)>& render) {
        render({.skip = true});
        const std::vector<Rgba8> skipping = target.pixels();
        render({.skip = false});
        CHECK(std::count(skipping.begin(), skipping.end(), 0U) < size.count() - 200);
        CHECK(levelsApart(skipping, target.pixels()) <= 1);
    };
    for (const Range range : {Range{100, 1000}, Range{-500, -900}}) {
        agree([&](RayOptions o) { renderVolume(volume, camera, TransferFunction::ramp(range, 0.8f), target, o); });
    }
    agree([&](RayOptions o) { renderIsosurface(volume, camera, 200, target, o); });
    const auto maximum = [&](bool skip) {
        return floatsFrom(size.count(),
                          [&](float* out) { projectMaximum(volume, camera, out, size, 0, {.skip = skip}); });
    };
    CHECK(relativeL2(maximum(true), maximum(false)) < 1e-6);
}

TEST_CASE("rays that could not be cast are refused") {
    const Texture3D volume = volumeOf({2, 2, 2}, {.edges = clamped}, [](Vec3) { return 0; });
    const GuardedTarget target({2, 2});
    const RayCamera camera = RayCamera::lookAt({0, -9, 0}, {}, {0, 0, 1});
    CHECK_THROWS_WITH(renderIsosurface(volume, RayCamera::lookAt({0, 0, 9}, {}, {0, 0, 1}), 0, target),
                      mentions("camera"));
    CHECK_THROWS_WITH(renderIsosurface(volume, camera, 0, target, {2}), mentions("step"));
    CHECK_THROWS_WITH(renderIsosurface(volume, camera, 0, target, {1e-9f}), mentions("100000 steps"));
    CHECK_THROWS_WITH(radiographs(volume, {{2, 2}}, {Pose{}}), mentions("zero outside"));
    CHECK_THROWS_WITH(radiographs(volume, {{2, 2}, -1}, {Pose{}}), mentions("above zero"));
}

}  // namespace
}  // namespace cuscope::test
