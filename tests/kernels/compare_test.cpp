#include <cuscope/compare.hpp>

#include "kernels/src/compared_pair.hpp"
#include "kernels/src/tensor_engine.hpp"
#include "tests/kernels/random_tensor.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

/// What plain loops find. The numbers are small and whole, so no rounding plays a part.
void checkVerdict(const RandomTensor& actual, const RandomTensor& expected, Tolerance tolerance) {
    const Index& shape = actual.tensor.shape;
    CAPTURE(nameOf(actual.tensor.type), shape, actual.tensor.strides, tolerance.atol);
    Verdict plain;
    for (std::int64_t i = 0; i < std::ssize(actual.values); ++i) {
        const double error = std::abs(actual.values[i] - expected.values[i]);
        if (error <= tolerance.atol) continue;
        const Index index = unravel(i, shape);
        if (plain.wrong++ == 0) plain.lowest = plain.highest = index;
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            plain.lowest[axis] = std::min(plain.lowest[axis], index[axis]);
            plain.highest[axis] = std::max(plain.highest[axis], index[axis]);
        }
        if (error > plain.absolute.error) plain.absolute = {error, index};
        plain.relative.error = std::max(plain.relative.error, error / std::abs(expected.values[i]));
    }
    const Verdict verdict = compare(actual.tensor, expected.tensor, tolerance);
    CHECK(verdict.wrong == plain.wrong);
    CHECK(verdict.lowest == plain.lowest);
    CHECK(verdict.highest == plain.highest);
    CHECK(verdict.absolute.error == plain.absolute.error);
    CHECK(verdict.absolute.index == plain.absolute.index);
    CHECK(static_cast<float>(verdict.relative.error) == static_cast<float>(plain.relative.error));
}

TEST_CASE("a verdict on any two types and strides is that of plain loops") {
    const unsigned seed = GENERATE(range(0U, 45U));
    const Index shape = randomShape(seed % 9, 1000, seed);
    checkVerdict({allTypes[seed % allTypes.size()], shape, seed}, {Type::i16, shape, seed + 100}, {0, seed % 4 * 50.0});
}

TEST_CASE("so is one on two dense tensors of floats, whose rows may be shorter than a vector") {
    const Type type = GENERATE(Type::f16, Type::bf16, Type::f32);
    const Index shape =
        GENERATE(Index{3}, Index{100'003}, Index{1001, 3}, Index{7, 33, 65}, Index{5, 1, 1}, Index{9, 2, 16});
    std::vector<std::size_t> order(shape.size());
    std::iota(order.rbegin(), order.rend(), std::size_t{0});
    for (const double atol : {0, 150, 210, 300})
        checkVerdict({type, shape, 1, order}, {type, shape, 2, order}, {0, atol});
}

/// Expected values of any size, and results that are a few steps off, with some zeros, NaNs and infinities.
template <class Bits>
std::array<std::vector<Bits>, 2> nearlyEqualBits(std::int64_t count, Bits infinity) {
    std::mt19937 random(count);
    std::array<std::vector<Bits>, 2> sides;
    for (std::int64_t i = 0; i < count; ++i) {
        const std::array<Bits, 4> odd{0, 1, infinity, static_cast<Bits>(infinity + 1)};
        const Bits expected = random() % 20 == 0 ? odd[random() % 4] : static_cast<Bits>(random() % (infinity / 8 * 5));
        sides[0].push_back(random() % 50 == 0 ? odd[random() % 4] : static_cast<Bits>(expected + random() % 4));
        sides[1].push_back(expected);
    }
    return sides;
}

/// The GPU's tuned reduction runs here in a loop too, so that it is tested where there is no GPU.
template <class T, class Bits>
void checkTunedReduction(Type type, Bits infinity, const Index& shape, Tolerance tolerance) {
    CAPTURE(nameOf(type), shape, tolerance.rtol, tolerance.atol, tolerance.equalNan);
    const auto [actual, expected] = nearlyEqualBits(elementCount({.shape = shape}), infinity);
    Pair pair = Pair::of(packedTensor(actual.data(), type, shape, Memory::host),
                         packedTensor(expected.data(), type, shape, Memory::host));
    pair.memory = backend().memory();
    const Mismatches general = cpuTensorEngine().findMismatches(pair, shape, tolerance, nullptr);

    REQUIRE(VectorMismatchReduction<T>::fits(pair));
    const VectorMismatchReduction<T> tuned{pair, pair.closeness<float>(tolerance), BoundsFinder(shape)};
    Mismatches looped;
    for (int thread = 0; thread < 7; ++thread) {
        Mismatches share;
        tuned.addShare(share, thread, 7);
        looped.merge(share);
    }
    const PlacedTensor first(actual, type, shape);
    const PlacedTensor second(expected, type, shape);
    for (const Mismatches& found : {looped, ComparedPair{first, second, tolerance}.mismatches()}) {
        const auto counts = [](const Mismatches& of) {
            return Index{
                of.count,        of.zeros, of.nonFinite, of.firstNonFinite, of.absolute.position, of.relative.position,
                of.ulps.position};
        };
        CHECK(counts(found) == counts(general));
        CHECK(found.ulps.error == general.ulps.error);
        CHECK(std::ranges::equal(found.fromStart, general.fromStart));
        CHECK(std::ranges::equal(found.fromEnd, general.fromEnd));
        CHECK(std::abs(found.sums.errorSquares - general.sums.errorSquares) <= 1e-5 * general.sums.errorSquares);
    }
}

TEST_CASE("the tuned reduction agrees with the general one at the very edge of the tolerance") {
    const Index shape = GENERATE(Index{61}, Index{20'011}, Index{301, 3}, Index{7, 33, 65});
    const double steps = GENERATE(0, 1, 2.5);
    const bool equalNan = GENERATE(false, true);
    checkTunedReduction<Float16, std::uint16_t>(Type::f16, 0x7c00, shape, {steps * 0x1p-10, steps * 4e-8, equalNan});
    checkTunedReduction<BFloat16, std::uint16_t>(Type::bf16, 0x7f80, shape, {steps * 0x1p-7, steps * 1e-20, equalNan});
    checkTunedReduction<float, std::uint32_t>(Type::f32, 0x7f800000, shape, {steps * 0x1p-23, 0, equalNan});
}

TEST_CASE("an error in ULP counts steps of the coarser type") {
    std::vector<float> expected{1, 1000, 0, 3};
    std::vector<float> actual = expected;
    for (int step = 0; step < 3; ++step) actual[1] = std::nextafter(actual[1], 2000.f);
    for (int step = 0; step < 5; ++step) actual[2] = std::nextafter(actual[2], -1.f);
    const Verdict verdict = compare(PlacedTensor(actual, Type::f32), PlacedTensor(expected, Type::f32));
    CHECK(verdict.ulps.error == 5);
    CHECK(verdict.ulps.index == Index{2});
    CHECK(verdict.absolute.index == Index{1});

    // A half is 1 + 2/1024 here.
    const PlacedTensor half(std::vector<std::uint16_t>{0x3c02}, Type::f16);
    CHECK(compare(half, PlacedTensor(std::vector{1.0}, Type::f64)).ulps.error == 2);
}

TEST_CASE("an infinity is right only where it is expected, and a NaN only if that is allowed") {
    const PlacedTensor actual(std::vector<float>{1, INFINITY, -INFINITY, NAN, NAN, 1}, Type::f32);
    const PlacedTensor expected(std::vector<float>{1, INFINITY, INFINITY, NAN, 1, INFINITY}, Type::f32);
    CHECK(compare(actual, expected, {1, 1e30}).wrong == 4);
    const Verdict verdict = compare(actual, expected, {1, 1e30, true});
    CHECK(verdict.wrong == 3);
    CHECK(verdict.absolute.index.empty());
    CHECK_THAT(verdict.report, mentions("NaN or infinity in 3 of them, first at [2]: -inf, expected inf"));
}

TEST_CASE("large integers are compared exactly") {
    const PlacedTensor actual(std::vector<std::int64_t>{INT64_MAX}, Type::i64);
    const PlacedTensor expected(std::vector<std::uint64_t>{std::uint64_t{INT64_MAX} + 2}, Type::u64);
    CHECK_THAT(compare(actual, expected, {0, 1}).report, mentions("9223372036854775807, expected 9223372036854775809"));
    CHECK(compare(actual, expected, {0, 2}));
}

TEST_CASE("a result is compared with a reference on the host, and refused if it cannot be") {
    const std::vector<double> expected{1, 2, 3, 4, 5, 6};
    const PlacedTensor actual(std::vector<float>{1, 2, 3, 4, 0, 6}, Type::f32, {2, 3});
    const auto* pointer = static_cast<const float*>(actual.data);
    CHECK(tensorOf(pointer, {6}).memory == backend().memory());
    CHECK(compare(pointer, expected, {2, 3}, {}).absolute.index == Index{1, 1});
    CHECK(compare(expected, pointer, {0, 3}, {}));
    CHECK_THROWS_WITH(compare(actual, tensorOf(expected)), mentions("the shape is (2, 3), and (6,) is expected"));
    CHECK_THROWS_WITH(compare(actual, actual, {-1}), mentions("rtol"));
}

TEST_CASE("the wrong elements are visited from the worst down, each once") {
    const PlacedTensor actual(std::vector<float>{3, 0, NAN, -3, 1, 7}, Type::f32);
    const PlacedTensor expected(std::vector<float>(6), Type::f32);
    const ComparedPair pair{actual, expected, {0, 1}};
    Index visited;
    for (auto worst = pair.nextWorst({}); worst; worst = pair.nextWorst(worst)) visited.push_back(worst->position);
    CHECK(visited == Index{2, 5, 0, 3});
}

}  // namespace
}  // namespace cuscope::test
