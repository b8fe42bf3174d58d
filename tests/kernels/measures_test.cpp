#include <algorithm>
#include <limits>
#include <numeric>

#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/typed_samples.hpp"

namespace cuscope::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

template <class T>
Array rowOf(const std::vector<T>& samples, Type type, int channels = 1) {
    return placed(View::packed(samples.data(), type, {std::ssize(samples) / channels}, channels, Memory::host));
}

TEST_CASE("statistics and histograms match float64 for every type and arrangement") {
    const Type type = GENERATE(from_range(allTypes));
    const Arrangement arrangement = GENERATE(from_range(allArrangements));
    const int channels = 1 + (static_cast<int>(type) + static_cast<int>(arrangement)) % 4;
    CAPTURE(nameOf(type), arrangement, channels);
    constexpr Extent size{131, 67, 9};
    const TypedSamples samples(type, size, channels, arrangement);
    const Array source = placed(samples.view);

    const double lo = samples.range().lo;
    const auto [statistics, histogram, range] =
        engine().measure(source.view, HistogramRule::fixed({lo, lo + 512}), nullptr);
    for (int c = 0; c < channels; ++c) {
        std::vector<double> values;
        std::array<std::int64_t, histogramBins> bins{};
        for (std::int64_t i = 0; i < size.count(); ++i) {
            values.push_back(samples.at(i % size.x, i / size.x % size.y, i / size.x / size.y, c));
            ++bins[static_cast<std::size_t>((values.back() - lo) / 2)];
        }
        CHECK(statistics[c].min == *std::min_element(values.begin(), values.end()));
        CHECK(statistics[c].max == *std::max_element(values.begin(), values.end()));
        CHECK(statistics[c].mean ==
              std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(size.count()));
        CHECK(histogram[c] == bins);
    }
}

TEST_CASE("the mean of many floats keeps the digits of float64") {
    std::vector<float> samples(3 * 2'000'003);
    std::mt19937 random(5);
    for (float& sample : samples) sample = 1000 + static_cast<float>(random()) * 0x1p-32f;
    long double sum = 0;
    for (std::size_t i = 1; i < samples.size(); i += 3) sum += samples[i];
    CHECK(engine().measure(rowOf(samples, Type::f32, 3).view, {}, nullptr).statistics[1].mean ==
          Approx(static_cast<double>(sum / 2'000'003)).epsilon(1e-13));
}

TEST_CASE("NaN and infinity are counted, and spoil nothing") {
    const std::vector<float> samples{NAN, NAN, 2, NAN, -infinity, NAN, -4, NAN, infinity, NAN};
    const Array source = rowOf(samples, Type::f32, 2);
    const auto [mixed, allNan, third, fourth] = engine().measure(source.view, {}, nullptr).statistics;
    CHECK(std::tuple(mixed.min, mixed.max, mixed.mean, mixed.nan, mixed.inf) == std::tuple(-4, 2, -1, 1, 2));
    CHECK(std::tuple(allNan.nan, allNan.inf) == std::tuple(5, 0));
    CHECK((std::isnan(allNan.min) && std::isnan(allNan.max) && std::isnan(allNan.mean)));

    const Histogram histogram = engine().measure(source.view, HistogramRule::fixed({-1, 1}), nullptr).histogram;
    Histogram expected{};
    expected[0].front() = expected[0].back() = 1;
    CHECK(histogram == expected);
}

TEST_CASE("a histogram's range follows the samples, within its rule") {
    const std::vector<float> samples{-4, 900, 0, 900, 124, 900, NAN, 900};
    const Array source = rowOf(samples, Type::f32, 2);
    const Measures measures = engine().measure(source.view, {.channels = 1}, nullptr);
    CHECK(measures.histogramRange == Range{-4, 124});
    CHECK(std::tuple(measures.histogram[0][0], measures.histogram[0][8], measures.histogram[0][255]) ==
          std::tuple(1, 1, 1));
    CHECK(engine().measure(source.view, {2, {-10, 0}, {-99, 500}, 1}, nullptr).histogramRange == Range{-10, 501});
    CHECK(engine().measure(source.view.channel(1), {}, nullptr).histogramRange == Range{0, 900});
    CHECK(engine().measure(source.view.crop(3, 0, 1, 1), {.channels = 1}, nullptr).histogramRange == Range{0, 1});
}

TEST_CASE("the mean of huge doubles does not overflow") {
    const std::vector<double> samples{1.5e308, 1.7e308, 1.6e308};
    CHECK(engine().measure(rowOf(samples, Type::f64).view, {}, nullptr).statistics[0].mean == Approx(1.6e308));
}

TEST_CASE("the search for non-finite texels goes in order, and round") {
    std::vector<float> samples(2 * 100'000);
    const auto find = [&](std::int64_t start) {
        return engine().find(rowOf(samples, Type::f32, 2).view, Oddity::notFinite, start, nullptr);
    };
    CHECK(find(0) == std::nullopt);
    samples[2 * 7 + 1] = NAN;
    samples[2 * 99'999] = infinity;
    CHECK(find(0) == 7);
    CHECK(find(7) == 7);
    CHECK(find(8) == 99'999);
    CHECK(find(100'000) == 7);
}

TEST_CASE("a difference compares values as they are, across types") {
    const std::vector<std::int16_t> shorts{10, -20, 30, 40};
    const std::vector<double> doubles{10, -17, 26, NAN};
    const Difference difference =
        engine().difference(rowOf(shorts, Type::i16).view, rowOf(doubles, Type::f64).view, nullptr);
    CHECK(difference.maxAbs == 4);
    CHECK(difference.rmse() == Approx(std::sqrt(25.0 / 3)));
    CHECK(difference.differing == 3);
    CHECK(difference.nonFiniteMismatches == 1);
}

TEST_CASE("64-bit integers differ by what a double cannot hold") {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    const std::vector<std::int64_t> a{(std::int64_t{1} << 53) + 1, most, -most, most - 5};
    const std::vector<std::uint64_t> b{std::uint64_t{1} << 53, most - 99};
    const std::vector<std::int64_t> c{a[0], most, -most + 3, most - 5};
    const Array value = rowOf(a, Type::i64);
    const Difference mixed = engine().difference(value.view.crop(0, 0, 2, 1), rowOf(b, Type::u64).view, nullptr);
    CHECK(std::tuple(mixed.maxAbs, mixed.largestAt, mixed.differing) == std::tuple(99, 1, 2));
    const Difference negative = engine().difference(value.view, rowOf(c, Type::i64).view, nullptr);
    CHECK(std::tuple(negative.maxAbs, negative.largestAt, negative.differing) == std::tuple(3, 2, 1));
}

TEST_CASE("of equal errors, and of mismatches, the first is found") {
    const std::vector<float> zeros(300'000);
    std::vector<float> values = zeros;
    for (std::size_t i = 70'001; i < values.size(); i += 1000) values[i] = -2, values[i + 1] = NAN;
    const Difference difference =
        engine().difference(rowOf(values, Type::f32).view, rowOf(zeros, Type::f32).view, nullptr);
    CHECK(std::pair(difference.largestAt, difference.mismatchAt) ==
          std::pair<std::int64_t, std::int64_t>(70'001, 70'002));
}

TEST_CASE("non-finite values differ only if they are of different kinds") {
    const std::vector<float> a{NAN, infinity, infinity, NAN};
    const std::vector<float> b{NAN, infinity, -infinity, infinity};
    const Difference difference = engine().difference(rowOf(a, Type::f32).view, rowOf(b, Type::f32).view, nullptr);
    CHECK(std::tuple(difference.maxAbs, difference.differing, difference.nonFiniteMismatches) == std::tuple(0, 2, 2));
}

TEST_CASE("each metric gives its error") {
    const std::vector<float> values{1, 5, NAN};
    const std::vector<double> references{3.99, 5, NAN};
    const auto [metric, expected] = GENERATE(std::pair(Metric::signedError, -2.99), std::pair(Metric::absolute, 2.99),
                                             std::pair(Metric::squared, 8.9401), std::pair(Metric::relative, 0.7475));
    const Array value = rowOf(values, Type::f32);
    const Array reference = rowOf(references, Type::f64);
    const Array error = engine().error(value.view, reference.view, metric, nullptr);
    const Array host = engine().probe(error.view, nullptr);
    const auto* errors = static_cast<const float*>(host.view.data);
    CHECK(errors[0] == Approx(expected));
    CHECK(errors[1] == 0);
    CHECK(errors[2] == 0);
}

TEST_CASE("a probe packs a crop of any arrangement, small or large") {
    const std::int64_t side = GENERATE(3, 300);
    const TypedSamples samples(Type::i64, {side + 4, side + 3}, 2, GENERATE(Arrangement::planar, Arrangement::flipped));
    const Array source = placed(samples.view);
    const Array probe = engine().probe(source.view.crop(2, 1, side, side), nullptr);
    std::vector<std::int64_t> expected;
    for (std::int64_t i = 0; i < 2 * side * side; ++i) {
        expected.push_back(
            static_cast<std::int64_t>(samples.at(2 + i / 2 % side, 1 + i / 2 / side, 0, static_cast<int>(i % 2))));
    }
    CHECK(std::equal(expected.begin(), expected.end(), static_cast<const std::int64_t*>(probe.view.data)));
}

}  // namespace
}  // namespace cuscope::test
