#include <numeric>

#include "tests/support/catch.hpp"
#include "tests/support/typed_samples.hpp"
#include "tests/support/volumes.hpp"

namespace cuscope::test {
namespace {

static_assert(std::is_trivially_copyable_v<Sampler3D>);

TEST_CASE("a ramp with unequal spacing has its slope everywhere, in world and in texture units") {
    const VolumeOptions options{{0.5f, 1.25f, 3}, {10, -20, 30}};
    const Texture3D volume = volumeOf({20, 12, 7}, options, [](Vec3 p) { return 100 + 2 * p.x - 3 * p.y + 0.5 * p.z; });
    const Vec3 offset = GENERATE(Vec3{0, 0, 0}, Vec3{1.3f, -4.1f, 5.9f}, Vec3{-4.6f, 6.7f, -8.8f});
    const Reading reading = read(volume, volume.sampler().toTexture(options.center + offset));
    // The GPU may be off by 1/256 of a voxel's change on each axis.
    CHECK(reading.value == Approx(100 + 2 * offset.x - 3 * offset.y + 0.5 * offset.z).margin((1 + 3.75 + 1.5) / 256));
    CHECK(length(reading.worldGradient - Vec3{2, -3, 0.5f}) < 1e-3);
    CHECK(length(reading.gradient - Vec3{2 * 10, -3 * 15, 0.5f * 21}) < 1e-2);
}

TEST_CASE("a Gaussian with unequal spacing has its analytic gradient") {
    const auto gaussian = [](Vec3 p) { return std::exp(-dot(p, p) / (2 * 144.0)); };
    const Vec3 spacing{0.5f, 0.75f, 1};
    const Texture3D volume = volumeOf({80, 60, 50}, {spacing}, gaussian);
    // Midway between voxels, where the interpolant's slope is a central difference.
    const Vec3 p = GENERATE(Vec3{10, 4, -3}, Vec3{-24, 12, 9}, Vec3{2, -20, 14}) * spacing;
    const Vec3 expected = static_cast<float>(-gaussian(p) / 144) * p;
    CHECK(length(read(volume, volume.sampler().toTexture(p)).worldGradient - expected) < 0.005 * length(expected));
}

TEST_CASE("each edge mode gives its values and derivatives at both ends of each axis") {
    const int axis = GENERATE(0, 1, 2);
    struct Case {
        Edge edge;
        std::array<float, 4> values;  ///< Far before, at the start, a quarter voxel before the end, and far after.
        std::array<float, 2> steps;   ///< Across the start and the end.
    };
    const Case c = GENERATE(Case{Edge::zero, {0, 5, 30, 0}, {10, -40}}, Case{Edge::clamp, {10, 10, 40, 40}, {0, 0}},
                            Case{Edge::wrap, {30, 25, 32.5f, 20}, {-30, -30}});
    CAPTURE(axis, c.edge);
    VolumeOptions options{.edges = {Edge::clamp, Edge::clamp, Edge::clamp}};
    options.edges[axis] = c.edge;
    const Texture3D volume = volumeOf({4, 4, 4}, options, [&](Vec3 p) { return 25 + 10 * p[axis]; });

    const auto at = [&](float t) { return read(volume, Vec3{0.4f, 0.5f, 0.6f}.with(axis, t)); };
    const std::array places{-1.375f, 0.f, 0.9375f, 2.375f};
    for (std::size_t i = 0; i < places.size(); ++i)
        CHECK(at(places[i]).value ==
              Approx(c.values[i]).margin(backend().memory() == Memory::host ? 1e-3 : 40.01 / 256));
    CHECK(at(0.05f).gradient[axis] == Approx(4 * c.steps[0]).margin(1e-2));
    CHECK(at(0.95f).gradient[axis] == Approx(4 * c.steps[1]).margin(1e-2));
}

TEST_CASE("a volume is made from a view of any type and strides") {
    const TypedSamples samples(GENERATE(from_range(allTypes)), {8, 4, 2}, 2,
                               GENERATE(Arrangement::flipped, Arrangement::transposed));
    const Array source = placed(samples.view);
    const Texture3D volume(source.view.channel(1).permuted(2, 0, 1));
    CHECK(volume.size() == Extent{2, 8, 4});
    CHECK(read(volume, {0.75f, 5.5f / 8, 0.125f}).value == samples.at(5, 0, 1, 1));
}

TEST_CASE("every byte of a volume is sampled exactly, and a fraction lies between two") {
    std::vector<std::uint8_t> voxels(256);
    std::iota(voxels.begin(), voxels.end(), 0);
    const Array source = placed(View::packed(voxels.data(), Type::u8, {256, 1, 1}, 1, Memory::host));
    const Texture3D volume(source.view, {.edges = {Edge::clamp, Edge::clamp, Edge::clamp}});
    for (const float voxel : voxels) {
        REQUIRE(read(volume, {(voxel + 0.5f) / 256, 0.5f, 0.5f}).value == voxel);
        REQUIRE(std::abs(read(volume, {voxel / 256, 0.5f, 0.5f}).value - std::max(voxel - 0.5f, 0.f)) < 0.01f);
    }
}

TEST_CASE("Hounsfield units become attenuation before they are interpolated") {
    const Texture3D volume = volumeOf({2, 1, 1}, {.hounsfield = true}, [](Vec3 p) { return p.x < 0 ? -3000 : 1000; });
    CHECK(read(volume, {0.5f, 0.5f, 0.5f}).value == Approx(0.02));
}

TEST_CASE("a volume that cannot be sampled is refused") {
    const float voxel = 0;
    const View view = View::packed(&voxel, Type::f32, {}, 1, Memory::host);
    CHECK_THROWS_WITH(Texture3D(view, {{1, 0, 1}}), mentions("spacing above zero"));
    CHECK_THROWS_WITH(Texture3D(View::packed(&voxel, Type::u8, {}, 3, Memory::host)), mentions("one channel"));
    CHECK_THROWS_WITH(Texture3D(View{&voxel, Type::f32, {20000}, 1, {}, Memory::host}), mentions("at most 16384"));
}

}  // namespace
}  // namespace cuscope::test
