#include <cuscope/convert.hpp>

#include <array>

#include "kernels/src/tone.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/typed_samples.hpp"

namespace cuscope::test {
namespace {

std::vector<Rgba8> resampled(const View& host, Extent size, Viewport viewport, const Display& display) {
    const Array source = placed(host);
    const GuardedTarget target(size);
    resample(source.view, target, viewport, display);
    return target.pixels();
}

/// How much of a pixel's reach along one axis falls on a texel.
double overlap(double start, double zoom, std::int64_t pixel, std::int64_t texel) {
    const double from = start + static_cast<double>(pixel) / zoom;
    const auto left = static_cast<double>(texel);
    if (zoom >= 1) return std::floor(from + 0.5 / zoom) == left ? 1 : 0;
    return std::max(0.0, std::min(from + 1 / zoom, left + 1) - std::max(from, left));
}

/// The definition, in float64, over every texel.
Rgba8 expectedPixel(const TypedSamples& samples, Viewport viewport, bool alpha, std::int64_t px, std::int64_t py) {
    const View& view = samples.view;
    const int colours = alpha ? view.channels - 1 : std::min(view.channels, 3);
    std::array<double, 3> sum{};
    double area = 0;
    double coverage = 0;
    for (std::int64_t y = 0; y < view.size.y; ++y) {
        const double rowShare = overlap(viewport.y, viewport.zoom, py, y);
        for (std::int64_t x = 0; rowShare > 0 && x < view.size.x; ++x) {
            const double share = rowShare * overlap(viewport.x, viewport.zoom, px, x);
            const double weight = alpha ? share * samples.at(x, y, 0, colours) / 255 : share;
            for (int c = 0; c < colours; ++c) sum[c] += weight * samples.at(x, y, 0, c);
            area += share;
            coverage += weight;
        }
    }
    if (area == 0) return 0;
    const auto level = [&](int c) -> std::uint32_t {
        const auto [lo, hi] = samples.range();
        return colours == 2 && c == 2 ? 0 : std::lround(255 * (sum[colours == 1 ? 0 : c] / coverage - lo) / (hi - lo));
    };
    return rgba8(level(0), level(1), level(2), std::lround(255 * coverage / area));
}

TEST_CASE("random types, arrangements, pans and zooms agree with the definition within one level") {
    const unsigned seed = GENERATE(range(0U, 540U));
    std::mt19937 random(seed);
    const auto upTo = [&](unsigned most) { return static_cast<std::int64_t>(1 + random() % most); };
    const Type type = allTypes[seed / 6 % std::size(allTypes)];
    const Arrangement arrangement =
        seed % 2 == 0 ? Arrangement::packed : allArrangements[random() % std::size(allArrangements)];
    const TypedSamples samples(type, {upTo(90), upTo(60)}, static_cast<int>(upTo(4)), arrangement, seed);
    // Steps are 64ths of a texel and starts lie between those, so no edge of a pixel is in doubt.
    const double step = static_cast<double>(seed % 3 == 0 ? upTo(64) : 64 + upTo(500)) / 64;
    const auto start = [&] { return (static_cast<double>(upTo(900) - 400) + 0.375) / 64; };
    const Viewport viewport{start(), start(), 1 / step};
    const Extent size{upTo(40), upTo(40)};
    CAPTURE(seed, nameOf(type), arrangement, samples.view.channels, step, viewport.x, viewport.y);

    std::vector<Rgba8> expected;
    const bool alpha = type == Type::u8 && samples.view.channels % 2 == 0;
    for (std::int64_t i = 0; i < size.count(); ++i)
        expected.push_back(expectedPixel(samples, viewport, alpha, i % size.x, i / size.x));
    CHECK(levelsApart(resampled(samples.view, size, viewport, samples.range()), expected) <= 1);
}

TEST_CASE("the vectorized case of a reduced view agrees with the general one") {
    const Type type = GENERATE(from_range(allTypes));
    const int channels = GENERATE(1, 2, 3, 4);
    const double zoom = GENERATE(0.9, 0.2375, 0.11, 0.02);
    constexpr std::int64_t width = 1204;
    const Arrangement arrangement =
        GENERATE(Arrangement::packed, Arrangement::planar, Arrangement::pitched, Arrangement::reversedChannels);
    CAPTURE(nameOf(type), channels, zoom, width, arrangement);
    const TypedSamples samples(type, {width, 24}, channels, arrangement);
    const auto [lo, hi] = samples.range();
    Display display(zoom == 0.9 ? Range{std::lerp(lo, hi, 0.4), std::lerp(lo, hi, 0.55)} : samples.range());
    display.alpha = zoom == 0.11 ? Alpha::opaque : zoom == 0.02 ? Alpha::premultiplied : Alpha::keep;
    if (zoom == 0.11) display.gamma = 0.8f;
    const Array source = placed(samples.view);
    // Its rows end inside a vector.
    const auto part = [&](const View& whole) {
        const View crop = whole.crop(0, 0, 1201, 24);
        return arrangement == Arrangement::reversedChannels && zoom > 0.2 ? crop.flipped(0) : crop;
    };

    // The same samples stored column by column, which no vectorized case takes.
    const View given = part(samples.view);
    std::vector<char> columns(packedBytes(given));
    const View general = View::packed(columns.data(), type, {24, 1201}, channels, Memory::host).permuted(1, 0, 2);
    for (std::int64_t i = 0; i < channels * given.size.count(); ++i) {
        const void* sample = given.address(i / channels / 24, i / channels % 24, 0, static_cast<int>(i % channels));
        std::memcpy(&columns[i * sizeOf(type)], sample, sizeOf(type));
    }

    const Extent size{static_cast<std::int64_t>(1201 * zoom) + 150, 30};
    const Viewport viewport{-135.3 / zoom, -2.2, zoom};
    const GuardedTarget target(size);
    resample(part(source.view), target, viewport, display);
    CHECK(levelsApart(target.pixels(), resampled(general, size, viewport, display)) <= 1);
}

TEST_CASE("rows may have any length, and so start at any sample") {
    const Type type = GENERATE(Type::u8, Type::boolean, Type::f16, Type::u16, Type::f32);
    const int channels = GENERATE(1, 2, 3, 4);
    const Arrangement arrangement = GENERATE(Arrangement::packed, Arrangement::planar);
    const std::int64_t step = GENERATE(1, 4);
    const std::int64_t width = GENERATE_COPY(1, 6, 9, 130 * step + 3);
    CAPTURE(nameOf(type), channels, arrangement, width, step);
    const TypedSamples samples(type, {width, 11}, channels, arrangement);
    const Viewport viewport{0, 0, 1 / static_cast<double>(step)};
    const Extent size{(width + step - 1) / step, (11 + step - 1) / step};
    // The vectorized case of a conversion needs a target whose rows are whole vectors.
    const GuardedTarget target(size, -size.x & 3);
    const Array source = placed(samples.view);
    resample(source.view, target, viewport, samples.range());

    std::vector<Rgba8> expected;
    const bool alpha = type == Type::u8 && channels % 2 == 0;
    for (std::int64_t i = 0; i < size.count(); ++i)
        expected.push_back(expectedPixel(samples, viewport, alpha, i % size.x, i / size.x));
    CHECK(levelsApart(target.pixels(), expected) <= 1);
}

TEST_CASE("magnified texels are crisp squares") {
    const std::vector<Rgba8> texels = noise(5 * 4);
    std::vector<Rgba8> expected(15 * 12);
    for (int i = 0; i < 15 * 12; ++i) expected[i] = texels[i / 15 / 3 * 5 + i % 15 / 3];
    CHECK(resampled(View::packed(texels.data(), Type::u8, {5, 4}, 4, Memory::host), {15, 12}, {0, 0, 3}, {0, 255}) ==
          expected);
}

TEST_CASE("the colour of a clear texel does not bleed into a reduced pixel") {
    const std::vector<Rgba8> texels{rgba8(200, 0, 0, 254), rgba8(0, 255, 0, 0)};
    const View view = View::packed(texels.data(), Type::u8, {2}, 4, Memory::host);
    CHECK(resampled(view, {1}, {0, 0, 0.5}, {0, 255}) == std::vector{rgba8(200, 0, 0, 127)});
}

TEST_CASE("one NaN or infinity stays visible when an 8K image is fitted to a window") {
    constexpr Extent size{7680, 4320};
    constexpr Extent window{1001, 563};
    std::vector<std::uint16_t> halves(size.count(), 0x3800);
    halves[1234 * size.x + 4567] = 0x7e00;
    halves[size.count() - 1] = 0xfc00;
    Display display;
    display.markNonFinite = true;
    const double zoom = 563.0 / 4320;
    const std::vector<Rgba8> pixels =
        resampled(View::packed(halves.data(), Type::f16, size, 1, Memory::host), window, {0, 0, zoom}, display);

    CHECK(pixels[static_cast<std::int64_t>(1234.5 * zoom) * window.x + static_cast<std::int64_t>(4567.5 * zoom)] ==
          nanColour);
    CHECK(std::count(pixels.begin(), pixels.end(), nanColour) <= 4);
    CHECK(pixels.back() == infinityColour);
    CHECK(std::count(pixels.begin(), pixels.end(), infinityColour) == 1);
}

TEST_CASE("texels stay apart past the precision of a float") {
    std::vector<std::uint8_t> row((1 << 25) + 4);
    row[(1 << 25) + 1] = 200;
    const View view = View::packed(row.data(), Type::u8, {std::ssize(row)}, 1, Memory::host);
    CHECK(resampled(view, {3}, {0x1p25, 0, 1}, {0, 255}) ==
          std::vector{rgba8(0, 0, 0), rgba8(200, 200, 200), rgba8(0, 0, 0)});
}

TEST_CASE("a target may be taller than a CUDA grid") {
    constexpr Extent size{1, 600'000};
    const std::vector<Rgba8> texels = noise(size.count());
    CHECK(levelsApart(resampled(View::packed(texels.data(), Type::u8, size, 4, Memory::host), size, {}, {0, 255}),
                      texels) == 0);
}

TEST_CASE("a grid lays slices in rows, with background in the gaps and the empty places") {
    const std::vector<std::uint8_t> slices{10, 11, 20, 21, 30, 31};
    const Array source = placed(View::packed(slices.data(), Type::u8, {2, 1, 3}, 1, Memory::host));
    const GuardedTarget target({5, 3});
    engine().render(Painting{source.view, {0, 255}, {}, {0, 0, 5, 3}, {2, 1}, rgba8(7, 0, 0)}, target, nullptr);
    std::vector<int> reds;
    for (const Rgba8 pixel : target.pixels()) reds.push_back(byteOf(pixel, 0));
    CHECK(reds == std::vector{10, 11, 7, 20, 21, 7, 7, 7, 7, 7, 30, 31, 7, 7, 7});
}

TEST_CASE("a painting's values are exact at 1:1, and averaged when reduced") {
    const std::vector<float> samples{0.1f, -7, 1e-20f, 3};
    const Array source = placed(View::packed(samples.data(), Type::f32, {2}, 2, Memory::host));
    const auto values = [&](std::int64_t width, double zoom) {
        const Array array = engine().values(Painting{source.view, {100, 200}, {0, 0, zoom}, {0, 0, width, 1}}, nullptr);
        const Array host = engine().probe(array.view, nullptr);
        const auto* first = static_cast<const float*>(host.view.data);
        return std::vector(first, first + 2 * width);
    };
    CHECK(values(2, 1) == samples);
    CHECK(values(1, 0.5) == std::vector{0.05f, -2.f});
}

}  // namespace
}  // namespace cuscope::test
