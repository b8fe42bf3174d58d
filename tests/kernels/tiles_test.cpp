#include "kernels/src/tone.hpp"
#include "kernels/src/volume_engine.hpp"
#include "tests/kernels/random_tensor.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"

namespace cuscope::test {
namespace {

std::vector<Rgba8> rendered(const Painting& painting) {
    const GuardedTarget target({painting.region.width, painting.region.height});
    engine().render(painting, target, nullptr);
    return target.pixels();
}

std::vector<float> valuesOf(const Painting& painting) {
    const Array host = engine().probe(engine().values(painting, nullptr).view, nullptr);
    const auto* first = static_cast<const float*>(host.view.data);
    return {first, first + host.view.size.count() * host.view.channels};
}

std::vector<Range> rangesOf(const Painting& painting) {
    return written<Range>(painting.view.size.z, [&](Range* out) { fitTileRanges(painting, out, nullptr); });
}

/// Tiles a tensor of shape (rows, columns, height, width), or with the channels as a fifth axis.
Painting gridOf(const Tensor& t, const Display& display, std::int64_t gap) {
    const bool hasChannels = t.shape.size() == 5;
    const View view{t.data,
                    t.type,
                    {t.shape[3], t.shape[2], t.shape[0] * t.shape[1]},
                    hasChannels ? static_cast<int>(t.shape[4]) : 1,
                    {t.strides[3], t.strides[2], t.strides[1], hasChannels ? t.strides[4] : 0},
                    t.memory};
    const Grid grid{t.shape[1], gap, t.strides[0]};
    return {view, display, {}, {0, 0, grid.sizeFor(view.size).x, grid.sizeFor(view.size).y}, grid, rgba8(1, 2, 3, 4)};
}

/// How much of a pixel's reach along one axis falls on the texel that starts at `left`.
double overlap(double start, double step, std::int64_t pixel, std::int64_t left) {
    const double from = start + static_cast<double>(pixel) * step - static_cast<double>(left);
    if (step <= 1) return std::floor(from + step / 2) == 0 ? 1 : 0;
    return std::max(0.0, std::min(from + step, 1.0) - std::max(from, 0.0));
}

TEST_CASE("a pixel of a grid is the mean of the texels under it, from however many tiles") {
    const unsigned seed = GENERATE(range(0U, 120U));
    std::mt19937 random(seed);
    const auto upTo = [&](unsigned most) { return static_cast<std::int64_t>(1 + random() % most); };
    const Index shape{upTo(4), upTo(5), upTo(4), upTo(5)};
    const RandomTensor tiles(allTypes[seed / 4 % allTypes.size()], shape, seed);
    Painting painting = gridOf(tiles.tensor, {-128, 382}, upTo(3) - 1);
    painting.view.size.z -= upTo(shape[1]) - 1;
    // Steps are 64ths of a texel and starts lie between those, so no edge of a pixel is in doubt.
    const double step = static_cast<double>(seed % 4 == 0 ? 32 + upTo(32) : 64 + upTo(seed % 4 == 1 ? 900 : 150)) / 64;
    const auto start = [&] { return (static_cast<double>(upTo(400) - 200) + 0.375) / 64; };
    painting.viewport = {start(), start(), 1 / step};
    painting.region = {0, 0, 14, 11};
    CAPTURE(seed, shape, step, painting.grid.gap);

    const std::vector<float> values = valuesOf(painting);
    std::vector<Rgba8> expected;
    double worst = 0;
    for (std::int64_t pixel = 0; pixel < 14 * 11; ++pixel) {
        const std::int64_t width = shape[3];
        const std::int64_t height = shape[2];
        double sum = 0;
        double area = 0;
        for (std::int64_t i = 0; i < painting.view.size.count(); ++i) {
            const std::int64_t tile = i / width / height;
            const std::int64_t x = tile % shape[1] * (width + painting.grid.gap) + i % width;
            const std::int64_t y = tile / shape[1] * (height + painting.grid.gap) + i / width % height;
            const double share =
                overlap(painting.viewport.x, step, pixel % 14, x) * overlap(painting.viewport.y, step, pixel / 14, y);
            sum += share * tiles.values[i];
            area += share;
        }
        const double mean = area == 0 ? 0 : sum / area;
        const auto level = static_cast<std::uint32_t>(std::lround((mean + 128) / 2));
        expected.push_back(area == 0 ? painting.background : rgba8(level, level, level));
        worst = std::max(worst, std::abs(values[pixel] - mean));
    }
    CHECK(worst < 1e-3);
    CHECK(levelsApart(rendered(painting), expected) <= 1);
}

TEST_CASE("a NaN in any of many tiny tiles shows") {
    const std::int64_t place = GENERATE(range(0, 60 * 60 * 9, 1999));
    std::vector<float> samples(60 * 60 * 9, 0.5f);
    samples[place] = NAN;
    const PlacedTensor tiles(samples, Type::f32, {60, 60, 3, 3});
    Painting painting = gridOf(tiles, {}, 1);
    painting.display.markNonFinite = true;
    painting.viewport.zoom = 13.0 / 239;
    painting.region = {0, 0, 13, 13};
    const std::vector<Rgba8> pixels = rendered(painting);
    const auto marked = std::ranges::count(pixels, nanColour);
    CHECK((marked >= 1 && marked <= 4));
    CHECK(levelsApart({pixels[pixels[0] == nanColour ? 99 : 0]}, {rgba8(128, 128, 128)}) <= 1);
}

TEST_CASE("any three of many channels are red, green and blue") {
    using Channels = std::array<std::int64_t, 3>;
    const Channels chosen = GENERATE(Channels{6, 0, 2}, Channels{5, 3, 1}, Channels{4, 4, 4}, Channels{1, 1, 6});
    const std::int64_t tiles = GENERATE(1, 2);
    const RandomTensor random(GENERATE(Type::u8, Type::u16, Type::u32), {tiles, 1, 4, 16, 7}, 1, {3, 2, 4, 1, 0});
    Painting painting = gridOf(narrowed(random.tensor, 4, 0, 3), {0, 255}, 0);
    const std::int64_t stride = random.tensor.strides[4];
    painting.channelOffsets = {chosen[0] * stride, chosen[1] * stride, chosen[2] * stride};

    std::vector<float> values;
    std::vector<Rgba8> pixels;
    std::vector<Range> ranges(tiles, {255, 0});
    for (std::int64_t i = 0; i < tiles * 64; ++i) {
        const auto level = [&](int c) { return static_cast<std::uint32_t>(random.values[7 * i + chosen[c]]); };
        pixels.push_back(rgba8(level(0), level(1), level(2)));
        for (int c = 0; c < 3; ++c) {
            values.push_back(static_cast<float>(level(c)));
            ranges[i / 64] = {std::min<double>(ranges[i / 64].lo, level(c)),
                              std::max<double>(ranges[i / 64].hi, level(c))};
        }
    }
    CHECK(rendered(painting) == pixels);
    CHECK(valuesOf(painting) == values);
    CHECK(rangesOf(painting) == ranges);
}

TEST_CASE("a tile's range is the extremes of its finite colours") {
    const std::int64_t width = GENERATE(3, 40'000);
    std::vector<float> samples;
    for (const auto& [usual, last] :
         {std::pair(-3.f, -8.f), {2, 7}, {5, NAN}, {NAN, NAN}, {-1, INFINITY}, {4, -0.5f}}) {
        for (std::int64_t x = 0; x < width; ++x) samples.insert(samples.end(), {x + 1 == width ? last : usual, 99});
    }
    const PlacedTensor tiles(samples, Type::f32, {2, 3, 1, width, 2});
    Painting painting = gridOf(flipped(tiles, 0), {}, 1);
    painting.display.alpha = Alpha::keep;
    CHECK(rangesOf(painting) == std::vector<Range>{{0, 1}, {-1, 0}, {-0.5, 4}, {-8, -3}, {2, 7}, {0, 5}});
}

TEST_CASE("a tile with its own range looks as it does alone with that range") {
    const int variant = GENERATE(range(0, 7));
    const Type type = GENERATE(Type::u8, Type::f64);
    CAPTURE(variant, nameOf(type));
    Display display;
    display.exposure = variant == 1 ? 1.f : 0.f;
    display.offset = variant == 1 ? -0.2f : 0.f;
    display.gamma = variant == 2 || variant == 3 ? 2.f : 1.f;
    display.logarithmic = variant == 3 || variant == 5;
    display.colormap = variant == 4 || variant == 5 ? Colormap::diverging : Colormap::grey;
    if (variant == 6) display.alpha = Alpha::premultiplied;
    const RandomTensor random(type, {3, 1, 4, 6, 4}, 2, {4, 3, 2, 1, 0});
    const std::vector<Range> ranges{{20, 200}, {-110, 90}, {240, 30}};
    const PlacedTensor placedRanges(ranges, Type::c128);

    Painting grid = gridOf(random.tensor, display, 0);
    grid.viewport.zoom = 0.5;
    grid.region = {0, 0, 3, 6};
    grid.tileRanges = static_cast<const Range*>(placedRanges.data);
    std::vector<Rgba8> expected;
    for (int tile = 0; tile < 3; ++tile) {
        display.range = ranges[tile];
        const View alone = gridOf(narrowed(random.tensor, 0, tile), display, 0).view;
        for (const Rgba8 pixel : rendered({alone, display, grid.viewport, {0, 0, 3, 2}})) expected.push_back(pixel);
    }
    CHECK(levelsApart(rendered(grid), expected) <= 1);
}

TEST_CASE("tiles with their own ranges count alike in a pixel that covers both") {
    const PlacedTensor tiles(std::vector<float>{1e-6f, 2e6f, NAN}, Type::f32, {1, 3, 1, 1});
    const PlacedTensor ranges(std::vector<Range>{{0, 1e-6}, {0, 1e7}, {0, 1}}, Type::c128);
    Painting painting = gridOf(tiles, {}, 0);
    painting.display.markNonFinite = true;
    painting.viewport.zoom = 0.5;
    painting.region = {0, 0, 2, 1};
    painting.tileRanges = static_cast<const Range*>(ranges.data);
    CHECK(rendered(painting) == std::vector{rgba8(153, 153, 153), nanColour});
    CHECK(valuesOf(painting)[0] == Approx(1e6));
}

TEST_CASE("labels follow the rows of a grid, and a reduced pixel takes the one in its middle") {
    const std::vector<std::uint8_t> ids{0x38, 0x40, 0x44, 0x48, 0x4a, 0x4c};  // 1 to 6
    const PlacedTensor stored(ids, Type::f8e4m3, {3, 2, 1, 1});
    Painting painting = gridOf(permuted(stored, std::array<std::size_t, 4>{1, 0, 2, 3}), {}, 0);
    const auto overlaid = [&] {
        const GuardedTarget target({painting.region.width, painting.region.height});
        volumeEngineFor(backend().memory()).overlay(painting, {1, 0}, target, nullptr);
        return target.pixels();
    };
    CHECK(overlaid() ==
          std::vector{labelColour(1), labelColour(3), labelColour(5), labelColour(2), labelColour(4), labelColour(6)});
    painting.viewport = {0, 0, 1.0 / 3, 3};
    painting.region.width = 1;
    CHECK(overlaid() == std::vector{labelColour(3), labelColour(4)});
}

}  // namespace
}  // namespace cuscope::test
