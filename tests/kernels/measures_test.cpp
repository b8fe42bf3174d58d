#include <algorithm>
#include <limits>
#include <numeric>

#include "kernels/src/binning.hpp"
#include "kernels/src/tensor_kernels.hpp"
#include "tests/kernels/random_tensor.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

HistogramRule fixedAt(Range range) { return {0, range, range}; }

/// A row of texels, with the channels as an axis.
template <class T>
Measures measured(const std::vector<T>& samples, Type type, std::int64_t channels = 1, const HistogramRule& rule = {}) {
    return measure(PlacedTensor(samples, type, {std::ssize(samples) / channels, channels}), 1, rule, nullptr);
}

/// Of whole numbers, so that the mean is exact.
void checkStatistics(const ChannelStatistics& statistics, const std::vector<double>& values) {
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
    CHECK(std::tuple(statistics.min, statistics.max, statistics.mean, statistics.nan, statistics.inf) ==
          std::tuple(std::ranges::min(values), std::ranges::max(values), mean, 0, 0));
}

void checkChannel(const Measures& measures, int channel, const std::vector<double>& values, double lo) {
    checkStatistics(measures.statistics[channel], values);
    std::array<std::int64_t, Histogram::mostBins> bins{};
    for (const double value : values) ++bins[static_cast<std::size_t>((value - lo) / 2)];
    CHECK(measures.histogram.counts[channel] == bins);
}

TEST_CASE("statistics and histograms match float64 for every type, rank and strides") {
    const unsigned seed = GENERATE(range(0U, 135U));
    const RandomTensor random(allTypes[seed / 9], randomShape(seed % 9, 6000, seed), seed);
    const Tensor& tensor = random.tensor;
    CAPTURE(seed, nameOf(tensor.type), tensor.shape, tensor.strides);
    const HistogramRule rule = fixedAt({-128, 384});
    checkChannel(measure(tensor, {}, rule, nullptr), 0, random.values, -128);
    if (tensor.shape.empty()) return;

    const std::size_t axis = seed / 9 % tensor.shape.size();
    const int channels = static_cast<int>(std::min<std::int64_t>(tensor.shape[axis], 1 + seed % 4));
    const Measures measures = measure(narrowed(tensor, axis, 0, channels), axis, rule, nullptr);
    const std::vector<std::vector<double>> slices = random.valuesAlong(axis);
    for (int c = 0; c < channels; ++c) checkChannel(measures, c, slices[c], -128);

    const std::vector<ChannelStatistics> along = statisticsAlong(tensor, axis, nullptr);
    REQUIRE(along.size() == slices.size());
    for (std::size_t i = 0; i < along.size(); i += 1 + along.size() / 20) checkStatistics(along[i], slices[i]);
}

TEST_CASE("a flat run is measured whole, wherever it starts and ends") {
    const Type type = GENERATE(Type::f16, Type::bf16, Type::f32);
    const auto [first, length] = GENERATE(std::pair(0, 70'003), std::pair(0, 16), std::pair(0, 3), std::pair(1, 999));
    const int channels = GENERATE(1, 3, 4);
    const TypedSamples samples(type, {first + length + 8}, channels, Arrangement::packed);
    const Array source = placed(samples.view);
    const Tensor all = packedTensor(source.view.data, type, {first + length + 8, channels}, source.view.memory);
    const Measures measures = measure(narrowed(all, 0, first, length), 1, fixedAt({-128, 384}), nullptr);
    for (int c = 0; c < channels; ++c) {
        std::vector<double> values(length);
        for (int i = 0; i < length; ++i) values[i] = samples.at(first + i, 0, 0, c);
        checkChannel(measures, c, values, -128);
    }
}

TEST_CASE("a broadcast axis counts in full, and takes no time") {
    const std::vector<float> samples{1, NAN, 4};
    const PlacedTensor row(samples, Type::f32);
    constexpr std::int64_t copies = std::int64_t{1} << 35;
    const Tensor wide{row.data, Type::f32, {copies, 3}, {0, 4}, row.memory};
    const Measures measures = measure(wide, {}, {}, nullptr);
    CHECK(std::tuple(measures.statistics[0].mean, measures.statistics[0].nan, measures.histogram.counts[0][191]) ==
          std::tuple(2.5, copies, copies));
    CHECK(statisticsAlong(wide, 1, nullptr)[1].nan == copies);
    CHECK(percentiles(wide, {49, 51}, nullptr) == Range{1, 4});
}

TEST_CASE("the mean of many floats keeps the digits of float64") {
    std::vector<float> samples(3 * 2'000'003);
    std::mt19937 random(5);
    for (float& sample : samples) sample = 1000 + static_cast<float>(random()) * 0x1p-32f;
    long double sum = 0;
    for (std::size_t i = 1; i < samples.size(); i += 3) sum += samples[i];
    CHECK(measured(samples, Type::f32, 3).statistics[1].mean ==
          Approx(static_cast<double>(sum / 2'000'003)).epsilon(1e-13));
}

TEST_CASE("the mean of a constant is that constant, however its sum rounds") {
    const double value = GENERATE(0.1, 1.7e18 + 256);
    CHECK(measured(std::vector(300'007, value), Type::f64).statistics[0].mean == value);
}

TEST_CASE("NaN and infinity are counted, and spoil nothing") {
    const std::vector<float> samples{NAN, NAN, 2, NAN, -infinity, NAN, -4, NAN, infinity, NAN};
    const auto [mixed, allNan, third, fourth] = measured(samples, Type::f32, 2).statistics;
    CHECK(std::tuple(mixed.min, mixed.max, mixed.mean, mixed.nan, mixed.inf) == std::tuple(-4, 2, -1, 1, 2));
    CHECK(std::tuple(allNan.nan, allNan.inf) == std::tuple(5, 0));
    CHECK((std::isnan(allNan.min) && std::isnan(allNan.max) && std::isnan(allNan.mean)));

    const Histogram histogram = measured(samples, Type::f32, 2, fixedAt({-1, 1})).histogram;
    Histogram expected{{-1, 1}, {-1, 1}, 256};
    expected.counts[0].front() = expected.counts[0].back() = 1;
    CHECK(histogram == expected);
}

TEST_CASE("a histogram's range follows the samples within its rule, and is rounded out to bins of a power of two") {
    const auto binsOf = [](const Measures& measures) {
        return std::tuple(measures.histogram.outerEdges.lo, measures.histogram.outerEdges.hi, measures.histogram.bins);
    };
    const std::vector<float> samples{-4, 900, 0, 900, 124, 900, NAN, 900};
    const Measures measures = measured(samples, Type::f32, 2, {.channels = 1});
    CHECK(binsOf(measures) == std::tuple(-4, 124, 256));
    const auto& counts = measures.histogram.counts;
    CHECK(std::tuple(counts[0][0], counts[0][8], counts[0][255], counts[1][255]) == std::tuple(1, 1, 1, 4));
    CHECK(binsOf(measured(samples, Type::f32, 2, {2, {-11, 0}, {-99, 500}, true})) == std::tuple(-12, 504, 129));
    CHECK(measured(samples, Type::f32, 2, {2, {-11, 0}, {-99, 500}, true}).histogram.range == Range{-11, 501});
    CHECK(binsOf(measured<float>({1, 1 + 0x1p-23f}, Type::f32)) == std::tuple(1, 1 + 0x1p-23, 256));
    CHECK(binsOf(measured<float>({900, 900}, Type::f32)) == std::tuple(0, 900, 225));
    CHECK(binsOf(measured<float>({NAN, 900}, Type::f32, 2, {.channels = 1})) == std::tuple(0, 1, 256));
    CHECK(binsOf(measured<std::int16_t>({-3, 7}, Type::i16, 1, {.isWhole = true})) == std::tuple(-3, 8, 11));
}

TEST_CASE("each sample is counted in its own bin, however the samples are spread") {
    struct Spread {
        double centre;
        double deviation;
        double outlier;  ///< In deviations. So far out, it is beyond any range that could be guessed from the rest.
    };
    const Spread spread = GENERATE(values<Spread>({{0, 1, 0},
                                                   {0, 1, 12},
                                                   {0, 1, -1e4},
                                                   {0, 1e-30, 1e60},
                                                   {1e6, 0.1, 0},
                                                   {-5e-39, 1e-39, 0},
                                                   {0, 1e37, 0},
                                                   {3, 0, 0}}));
    const bool isDouble = GENERATE(false, true);
    const int channels = GENERATE(1, 2, 3, 4);
    CAPTURE(spread.centre, spread.deviation, spread.outlier, isDouble, channels);
    std::mt19937 random(7);
    std::normal_distribution<double> normal;
    std::vector<float> floats(channels * std::size_t{50'021});
    for (float& sample : floats) sample = static_cast<float>(spread.centre + spread.deviation * normal(random));
    floats[777] = static_cast<float>(spread.centre + spread.deviation * spread.outlier);
    const std::vector<double> doubles(floats.begin(), floats.end());
    const Histogram histogram =
        (isDouble ? measured(doubles, Type::f64, channels) : measured(floats, Type::f32, channels)).histogram;

    const auto [lo, hi] = histogram.outerEdges;
    CHECK((lo <= std::ranges::min(doubles) && std::ranges::max(doubles) <= hi));
    // No bin of floats is narrower than the least normal one.
    if (isDouble || spread.deviation != 1e-39) CHECK(histogram.bins > 128);
    std::vector<double> innerEdges;
    for (int bin = 1; bin < histogram.bins; ++bin) innerEdges.push_back(lo + bin * ((hi - lo) / histogram.bins));
    Histogram expected;
    for (std::size_t i = 0; i < doubles.size(); ++i)
        ++expected.counts[i % channels][std::ranges::upper_bound(innerEdges, doubles[i]) - innerEdges.begin()];
    CHECK(histogram.counts == expected.counts);
}

TEST_CASE("bins for a guessed range join into those of any range that they cover") {
    using Binning = HistogramBinning<float>;
    // Its bins are 1/256 wide, from -2 to 3.
    const Binning guessed = Binning({0, 1}, false).widened(1280);
    CHECK_FALSE(guessed.joiningInto({{-2.1, 1}, false}));
    CHECK_FALSE(guessed.joiningInto({{0, 3.1}, false}));
    CHECK_FALSE(guessed.joiningInto({{0, 0.4}, false}));

    // These are 1/64 wide, from -1 to 2.
    const Binning::Joining joining = guessed.joiningInto({{-1, 2}, false}).value();
    const auto joinedBinOf = [&](int channel, float value) {
        int joined = -1;
        const auto count = [&](int bin) { joined = joining(bin); };
        guessed.add(count, channel, value);
        return joined;
    };
    CHECK(std::tuple(joinedBinOf(0, -1), joinedBinOf(0, -1e-20f), joinedBinOf(0, 0), joinedBinOf(0, 2)) ==
          std::tuple(0, 63, 64, 191));
    CHECK(std::tuple(joinedBinOf(3, -77), joinedBinOf(3, 0.5f), joinedBinOf(3, 77)) ==
          std::tuple(768, 768 + 96, 768 + 191));
}

TEST_CASE("a histogram can span all doubles") {
    constexpr double largest = std::numeric_limits<double>::max();
    const Histogram histogram = measured<double>({-largest, 0, largest}, Type::f64).histogram;
    CHECK(histogram.outerEdges == Range{-largest, largest});
    CHECK(std::tuple(histogram.counts[0][0], histogram.counts[0][128], histogram.counts[0][255]) ==
          std::tuple(1, 1, 1));
}

TEST_CASE("the mean of huge doubles does not overflow") {
    const std::vector<double> samples{1.5e308, 1.7e308, 1.6e308};
    CHECK(measured(samples, Type::f64).statistics[0].mean == Approx(1.6e308));
    CHECK(statisticsAlong(PlacedTensor(samples, Type::f64, {1, 3}), 0, nullptr)[0].mean == Approx(1.6e308));
}

TEST_CASE("odd values are counted in a flat run, and at their own position of an axis") {
    const std::int64_t channels = GENERATE(3, 40);
    const bool channelsLast = GENERATE(false, true);
    const std::int64_t length = 120'000 / channels + 1;
    const auto at = [&](std::int64_t c, std::int64_t i) { return channelsLast ? i * channels + c : c * length + i; };
    std::vector<float> samples(channels * length, 2);
    samples[at(0, 0)] = -5;
    samples[at(1, 77)] = samples[at(1, length - 1)] = NAN;
    samples[at(2, length / 2)] = -infinity;
    samples[at(channels - 1, length - 1)] = 9;
    const PlacedTensor tensor(samples, Type::f32, channelsLast ? Index{length, channels} : Index{channels, length});

    const auto facts = [](const ChannelStatistics& s) { return std::tuple(s.min, s.max, s.nan, s.inf); };
    CHECK(facts(measure(tensor, {}, {}, nullptr).statistics[0]) == std::tuple(-5, 9, 2, 1));
    const std::vector<ChannelStatistics> along = statisticsAlong(tensor, channelsLast ? 1 : 0, nullptr);
    for (int c = 0; channels == 3 && c < channels; ++c)
        CHECK(facts(measure(tensor, channelsLast ? 1 : 0, {}, nullptr).statistics[c]) == facts(along[c]));
    CHECK(facts(along[0]) == std::tuple(-5, 2, 0, 0));
    CHECK(along[0].mean == Approx(2 - 7.0 / static_cast<double>(length)).epsilon(1e-12));
    CHECK(facts(along[1]) == std::tuple(2, 2, 2, 0));
    CHECK(std::tuple(along[2].inf, along.back().max) == std::tuple(1, 9));
}

template <class T>
void checkPercentiles(std::vector<T> samples, Type type, Range percents) {
    const Range found = percentiles(PlacedTensor(samples, type), percents, nullptr);
    std::erase_if(samples, [](T value) { return !std::isfinite(value); });
    std::ranges::sort(samples);
    const auto exact = [&](double percent) -> double {
        return samples[std::llround(percent / 100 * static_cast<double>(samples.size() - 1))];
    };
    const double tolerance = std::abs(exact(percents.hi) / 100 - exact(percents.lo) / 100);
    CHECK(std::abs(found.lo - exact(percents.lo)) <= tolerance);
    CHECK(std::abs(found.hi - exact(percents.hi)) <= tolerance);
}

TEST_CASE("percentiles match a sort, with outliers, ties and narrow ranges") {
    const Range percents = GENERATE(Range{1, 99}, Range{0, 100}, Range{49, 51}, Range{80, 10});
    const int distribution = GENERATE(range(0, 5));
    CAPTURE(percents.lo, distribution);
    std::mt19937 random(3);
    std::normal_distribution<double> normal;
    std::vector<double> samples(3001);
    for (double& sample : samples) {
        const double x = normal(random);
        sample =
            std::array{x * 1e-4, std::max(x - 1, 0.0), 1000 + x / 100, -std::exp(10 * x), std::round(x)}[distribution];
    }
    samples[5] = 1e12;
    samples[6] = NAN;
    samples[7] = -infinity;
    checkPercentiles(samples, Type::f64, percents);
    checkPercentiles(std::vector<float>(samples.begin(), samples.end()), Type::f32, percents);
}

TEST_CASE("percentiles of every type and any strides match a sort") {
    const Type type = GENERATE(from_range(allTypes));
    const RandomTensor random(type, {7, 3, 11, 5}, static_cast<unsigned>(type));
    std::vector<double> sorted = random.values;
    std::ranges::sort(sorted);
    CAPTURE(nameOf(type));
    CHECK(percentiles(random.tensor, {50, 50}, nullptr) == Range{sorted[577], sorted[577]});
    const Range extremes = percentiles(random.tensor, {0, 100}, nullptr);
    CHECK(extremes.lo == Approx(sorted.front()).margin(2.4).epsilon(0));
    CHECK(extremes.hi == Approx(sorted.back()).margin(2.4).epsilon(0));
}

TEST_CASE("percentiles reach the ends of float64, and are NaN with nothing finite") {
    checkPercentiles<double>({-1.7e308, 1.5e308, -0.0, 5e-324}, Type::f64, GENERATE(Range{0, 100}, Range{33, 67}));
    const PlacedTensor odd(std::vector{NAN, infinity}, Type::f32);
    const Range none = percentiles(odd, {1, 99}, nullptr);
    CHECK((std::isnan(none.lo) && std::isnan(none.hi)));
    CHECK_THROWS_WITH(percentiles(odd, {1, 101}, nullptr), mentions("0 to 100"));
}

}  // namespace
}  // namespace cuscope::test
