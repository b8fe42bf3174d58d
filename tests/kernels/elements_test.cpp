#include <complex>
#include <limits>
#include <numbers>

#include "kernels/src/tensor_kernels.hpp"
#include "tests/kernels/random_tensor.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

std::vector<float> errorsOf(const Tensor& value, const Tensor& reference, Metric metric) {
    return written<float>(elementCount(value), [&](float* out) { writeError(value, reference, metric, out, nullptr); });
}

void checkPacks(const RandomTensor& random) {
    const Tensor& tensor = random.tensor;
    CAPTURE(nameOf(tensor.type), tensor.shape, tensor.strides);
    const bool same =
        written<char>(packedBytes(tensor), [&](char* out) { pack(tensor, out, nullptr); }) == random.bytes;
    CHECK(same);
}

TEST_CASE("a tensor of any rank and strides is packed in C order") {
    const Type type = GENERATE(Type::u8, Type::bf16, Type::f32, Type::i64, Type::c64, Type::c128);
    const unsigned seed = GENERATE(range(0U, 27U));
    checkPacks(RandomTensor(type, randomShape(seed % 9, 2000, seed), seed));
}

TEST_CASE("dense tensors are packed in every order of their axes") {
    const Type type = GENERATE(Type::u8, Type::bf16, Type::f32, Type::c64);
    const Index shape = GENERATE(Index{2, 3, 1500}, Index{2, 70, 131});
    std::vector<std::size_t> order{0, 1, 2};
    do {
        checkPacks(RandomTensor(type, shape, 1, order));
    } while (std::ranges::next_permutation(order).found);
}

TEST_CASE("errors and their positions are in C order, whatever the two tensors' strides") {
    const unsigned seed = GENERATE(range(0U, 45U));
    const Index shape = randomShape(seed % 9, 1000, seed);
    const RandomTensor a(allTypes[seed % allTypes.size()], shape, seed);
    const RandomTensor b(Type::i16, shape, seed + 100);
    std::vector<float> expected;
    for (std::size_t i = 0; i < a.values.size(); ++i)
        expected.push_back(static_cast<float>(std::abs(a.values[i] - b.values[i])));
    CHECK(errorsOf(a.tensor, b.tensor, Metric::absolute) == expected);

    const Difference found = difference(a.tensor, b.tensor, nullptr);
    const auto largest = std::ranges::max_element(expected);
    CHECK(std::tuple(found.maxAbs, found.largestAt, found.differing) ==
          std::tuple(*largest, largest - expected.begin(), std::ssize(expected) - std::ranges::count(expected, 0.f)));
}

TEST_CASE("the search counts in C order and not by address") {
    const PlacedTensor stored(std::vector<float>{0, 0.5f, 0, 0, 0, NAN, 0, 0}, Type::f32, {2, 4});
    const Tensor turned = flipped(permuted(stored, std::array<std::size_t, 2>{1, 0}), 0);
    CHECK(find(turned, Oddity::notWhole, 0, nullptr) == 4);
    CHECK(find(turned, Oddity::notFinite, 0, nullptr) == 5);
}

TEST_CASE("the search for non-finite elements goes in order, and round") {
    std::vector<float> samples(100'000);
    const auto find = [&](std::int64_t start) {
        return cuscope::find(PlacedTensor(samples, Type::f32), Oddity::notFinite, start, nullptr);
    };
    CHECK(find(0) == std::nullopt);
    samples[7] = NAN;
    samples[99'999] = infinity;
    CHECK(find(0) == 7);
    CHECK(find(7) == 7);
    CHECK(find(8) == 99'999);
    CHECK(find(100'000) == 7);
}

TEST_CASE("a difference compares values as they are, across types") {
    const std::vector<std::int16_t> shorts{10, -20, 30, 40};
    const std::vector<double> doubles{10, -17, 26, NAN};
    const Difference found = difference(PlacedTensor(shorts, Type::i16), PlacedTensor(doubles, Type::f64), nullptr);
    CHECK(found.maxAbs == 4);
    CHECK(found.rmse() == Approx(std::sqrt(25.0 / 3)));
    CHECK(found.differing == 3);
    CHECK(found.nonFiniteMismatches == 1);
}

TEST_CASE("64-bit integers differ by what a double cannot hold") {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    const std::vector<std::int64_t> a{(std::int64_t{1} << 53) + 1, most, -most, most - 5};
    const std::vector<std::uint64_t> b{std::uint64_t{1} << 53, most - 99};
    const std::vector<std::int64_t> c{a[0], most, -most + 3, most - 5};
    const PlacedTensor value(a, Type::i64);
    const Difference mixed = difference(narrowed(value, 0, 0, 2), PlacedTensor(b, Type::u64), nullptr);
    CHECK(std::tuple(mixed.maxAbs, mixed.largestAt, mixed.differing) == std::tuple(99, 1, 2));
    const Difference negative = difference(value, PlacedTensor(c, Type::i64), nullptr);
    CHECK(std::tuple(negative.maxAbs, negative.largestAt, negative.differing) == std::tuple(3, 2, 1));
}

TEST_CASE("of equal errors, and of mismatches, the first is found") {
    const std::vector<float> zeros(300'000);
    std::vector<float> values = zeros;
    for (std::size_t i = 70'001; i < values.size(); i += 1000) values[i] = -2, values[i + 1] = NAN;
    const Difference found = difference(PlacedTensor(values, Type::f32), PlacedTensor(zeros, Type::f32), nullptr);
    CHECK(std::pair(found.largestAt, found.mismatchAt) == std::pair<std::int64_t, std::int64_t>(70'001, 70'002));
}

TEST_CASE("non-finite values differ only if they are of different kinds") {
    const std::vector<float> a{NAN, infinity, infinity, NAN};
    const std::vector<float> b{NAN, infinity, -infinity, infinity};
    const Difference found = difference(PlacedTensor(a, Type::f32), PlacedTensor(b, Type::f32), nullptr);
    CHECK(std::tuple(found.maxAbs, found.differing, found.nonFiniteMismatches) == std::tuple(0, 2, 2));
}

TEST_CASE("each metric gives its error") {
    const std::vector<float> values{1, 5, NAN};
    const std::vector<double> references{3.99, 5, NAN};
    const auto [metric, expected] = GENERATE(std::pair(Metric::signedError, -2.99), std::pair(Metric::absolute, 2.99),
                                             std::pair(Metric::squared, 8.9401), std::pair(Metric::relative, 0.7475));
    const std::vector<float> errors =
        errorsOf(PlacedTensor(values, Type::f32), PlacedTensor(references, Type::f64), metric);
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

TEST_CASE("a probe takes complex elements that are aligned only as their halves are") {
    const std::vector<double> halves{0, 1, 2, 3, 4, 5, 6, 7};
    const PlacedTensor source(halves, Type::f64);
    const View view{addressOf(source, {1}), Type::c128, {2}, 1, {32}, source.memory};
    const Array probe = engine().probe(view, nullptr);
    const auto* found = static_cast<const double*>(probe.view.data);
    CHECK(std::vector(found, found + 4) == std::vector<double>{1, 2, 5, 6});
}

TEST_CASE("complex elements differ by the magnitude of their difference") {
    const PlacedTensor a(std::vector<std::complex<float>>{{1, 1}, {4, 4}, {0, NAN}, {2, infinity}}, Type::c64);
    const PlacedTensor b(std::vector<std::complex<double>>{{1, 1}, {1, 8}, {NAN, 0}, {2, 0}}, Type::c128);
    const Difference found = difference(a, b, nullptr);
    CHECK(std::tuple(found.maxAbs, found.largestAt, found.differing, found.mismatchAt) == std::tuple(5, 1, 2, 3));
    const PlacedTensor real(std::vector<std::uint8_t>{1, 7}, Type::u8);
    CHECK(errorsOf(real, narrowed(a, 0, 0, 2), Metric::signedError) == std::vector<float>{1, 5});
    CHECK(errorsOf(real, narrowed(a, 0, 0, 2), Metric::relative)[1] == Approx(5 / (std::sqrt(32) + 0.01)));
    CHECK(find(a, Oddity::notFinite, 0, nullptr) == 2);
    CHECK_THROWS_WITH(difference(a, real, nullptr), mentions("one shape"));
    CHECK_THROWS_WITH(measure(a, {}, {}, nullptr), mentions("real elements"));
}

template <class R>
void checkComplexParts(Type type, R huge) {
    const PlacedTensor stored(std::vector<std::complex<R>>{{infinity, NAN}, {3 * huge, 4 * huge}, {0, 0}, {-6, -8}},
                              type);
    const auto part = [&](ComplexPart which) {
        std::vector<R> values =
            written<R>(4, [&](R* out) { writeComplexPart(flipped(stored, 0), which, 1e-3, out, nullptr); });
        CHECK(std::isnan(values[3]));
        return values;
    };
    CHECK(part(ComplexPart::real)[0] == -6);
    CHECK(part(ComplexPart::imaginary)[0] == -8);
    CHECK(part(ComplexPart::magnitude)[2] == Approx(5 * huge));
    CHECK(part(ComplexPart::phase)[0] == Approx(std::atan(8.0 / 6) - std::numbers::pi));
    CHECK(part(ComplexPart::logMagnitude)[0] == Approx(1));
    CHECK(part(ComplexPart::logMagnitude)[1] == Approx(-3));
}

TEST_CASE("each part of a complex element is written, with no overflow in the magnitude") {
    checkComplexParts(Type::c64, 1e30f);
    checkComplexParts(Type::c128, 1e300);
}

}  // namespace
}  // namespace cuscope::test
