#include "kernels/src/plot.hpp"

#include <map>

#include "kernels/src/tone.hpp"
#include "tests/kernels/random_tensor.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"

namespace cuscope::test {
namespace {

constexpr int side = 40;
constexpr Rgba8 black = rgba8(0, 0, 0);
constexpr Rgba8 red = rgba8(255, 0, 0);
constexpr Rgba8 green = rgba8(0, 255, 0);

/// A square on which the value v is drawn through the middle of row v.
Plot plotOf(const View& values, double first, double perPixel) {
    return {values, first, perPixel, {side - 0.5, -0.5}, false, {0, 0, side, side}, black, {red, green}, 1};
}

struct Picture {
    explicit Picture(const Plot& plot) {
        const GuardedTarget target({side, side});
        written<char>(plotScratchBytes(plot), [&](char* scratch) { paintPlot(plot, scratch, target, nullptr); });
        pixels = target.pixels();
    }

    Rgba8 at(int x, int y) const { return pixels[y * side + x]; }

    /// The first and last rows of a column in which a line is more than half bright, or -1.
    std::pair<int, int> span(int x, int channel = 0) const {
        std::pair rows(-1, -1);
        for (int y = 0; y < side; ++y) {
            if (byteOf(at(x, y), channel) > 128) rows = {rows.first < 0 ? y : rows.first, y};
        }
        return rows;
    }

    int count(int x, Rgba8 colour) const {
        int total = 0;
        for (int y = 0; y < side; ++y) total += at(x, y) == colour ? 1 : 0;
        return total;
    }

    std::vector<Rgba8> pixels;
};

TEST_CASE("no spike is lost, wherever it is in its column") {
    const int each = GENERATE(3, 700, 40'000);
    std::vector<std::uint8_t> values(side * each, 20);
    values[5 * each + each / 2] = 3;
    values[9 * each] = 30;
    values[15 * each - 1] = 10;
    values.back() = 39;
    const PlacedTensor source(values, Type::u8);
    const Picture picture(plotOf(source.array.view, 0, each));
    // A spike at a column's edge is joined half way up by its neighbour.
    const std::map<int, std::pair<int, int>> spikes{{5, {3, 20}},   {8, {20, 25}},  {9, {20, 30}},
                                                    {14, {10, 20}}, {15, {15, 20}}, {39, {20, 39}}};
    for (int x = 0; x < side; ++x) CHECK(picture.span(x) == (spikes.contains(x) ? spikes.at(x) : std::pair(20, 20)));
}

TEST_CASE("each channel of any type and strides is a line from its least value to its greatest") {
    const Type type = GENERATE(from_range(allTypes));
    const TypedSamples samples(type, {3000}, 2, GENERATE(Arrangement::planar, Arrangement::reversedChannels));
    const Array source = placed(samples.view);
    Plot plot = plotOf(source.view, -30'000, 3000);
    const auto [lo, hi] = samples.range();
    plot.range = {lo - 10.5 * (hi - lo) / 19, hi + 10.5 * (hi - lo) / 19};
    const Picture picture(plot);
    CHECK(picture.span(10, 1) == std::pair(10, 29));
    CHECK(picture.count(10, green) == 20);
    CHECK(std::ranges::count(picture.pixels, black) == side * side - 20);
}

TEST_CASE("zoomed in, a pixel's share of a line follows from its distance") {
    const double perPixel = GENERATE(1.0, 0.3, 1e-7);
    // The line y = 5 + x / 2, where pixel (x, y) is centred at (x, y).
    const double first = 3.7;
    std::vector<double> values(2 * 60);
    for (int i = 0; i < 60; ++i) values[2 * i + 1] = 5 + ((i + 0.5 - first) / perPixel - 0.5) / 2, values[2 * i] = -99;
    const PlacedTensor source(values, Type::f64);
    Plot plot = plotOf(View::packed(source.data, Type::f64, {60}, 2, source.memory), first, perPixel);
    plot.thickness = 2;
    std::vector<Rgba8> expected;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const double distance = std::abs(y - 5 - x / 2.0) / std::sqrt(1.25);
            expected.push_back(rgba8(0, std::lround(255 * std::clamp(1.5 - distance, 0.0, 1.0)), 0));
        }
    }
    CHECK(levelsApart(Picture(plot).pixels, expected) <= 1);
}

TEST_CASE("values have dots once they are eight pixels apart, and nothing is drawn past the last") {
    const PlacedTensor source(std::vector<float>{20, 20, 20}, Type::f32);
    const Picture spaced(plotOf(source.array.view, 0, 1.0 / 9));
    CHECK(spaced.span(13) == std::pair(19, 21));
    CHECK(spaced.span(9) == std::pair(20, 20));
    CHECK(spaced.count(0, black) == side);
    CHECK(spaced.count(26, black) == side);
    CHECK(Picture(plotOf(source.array.view, 0, 1.0 / 7)).span(10) == std::pair(20, 20));
}

TEST_CASE("a column with a NaN or an infinity is marked from top to bottom") {
    const double perPixel = GENERATE(0.25, 50.0);
    std::vector<float> values(2000, 20);
    const auto in = [&](int column) { return static_cast<std::size_t>((column + 0.5) * perPixel); };
    values[in(6)] = NAN;
    values[in(22)] = -INFINITY;
    const PlacedTensor source(values, Type::f32);
    const Picture picture(plotOf(source.array.view, 0, perPixel));
    CHECK(picture.count(6, nanColour) == side);
    CHECK(picture.count(22, infinityColour) == side);
    CHECK(std::ranges::count(picture.pixels, red) > 15);
    CHECK(std::ranges::count(picture.pixels, black) > side * (side - 4));
}

TEST_CASE("a log plot spaces decades evenly, and values outside the range are not drawn") {
    const double perPixel = GENERATE(1.0, 4.0);
    std::vector<double> values;
    for (const double value : {1e3, 1e20, 1e300, -1.0})
        values.insert(values.end(), static_cast<std::size_t>(10 * perPixel), value);
    const PlacedTensor source(values, Type::f64);
    Plot plot = plotOf(source.array.view, 0, perPixel);
    plot.range = {std::pow(10, -0.5), std::pow(10, 39.5)};
    plot.logarithmic = true;
    const Picture picture(plot);
    CHECK(picture.span(5) == std::pair(36, 36));
    CHECK(picture.span(15) == std::pair(19, 19));
    CHECK(picture.count(25, black) == side);
    CHECK(picture.count(35, black) == side);
}

TEST_CASE("a plot fills its region alone, and keeps its colour over a clear background") {
    const PlacedTensor source(std::vector<float>(9, 0.5f), Type::f32);
    Plot plot{source.array.view, 0, 1, {0, 1}, false, {3, 5, 20, 4}, 0, {red}, 1};
    const Picture picture(plot);
    CHECK(picture.at(7, 6) == rgba8(255, 0, 0, 128));
    CHECK(std::ranges::count(picture.pixels, picture.at(0, 0)) == side * side - 20 * 4);
    CHECK(std::ranges::count(picture.pixels, Rgba8{0}) == 20 * 4 - 9 * 2);
    plot.perPixel = 0;
    CHECK_THROWS_WITH(Picture(plot), mentions("positions for each pixel"));
}

}  // namespace
}  // namespace cuscope::test
