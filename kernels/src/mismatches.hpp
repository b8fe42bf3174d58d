#pragma once

#include <algorithm>

#include "kernels/src/bits.hpp"
#include "kernels/src/element_maths.hpp"

// One pass over two tensors finds all that a verdict says of their wrong elements.
namespace cuscope {

/// An error, and the position in C order of the element that has it.
struct PlacedError {
    double error = -1;
    std::int64_t position = Difference::nowhere;

    /// Of two equal errors the earlier counts as the worse.
    CUSCOPE_SHARED bool isWorseThan(const PlacedError& other) const {
        return error > other.error || (error == other.error && position < other.position);
    }

    CUSCOPE_SHARED void keepWorse(const PlacedError& other) {
        if (other.isWorseThan(*this)) *this = other;
    }
};

struct Mismatches {
    std::int64_t count = 0;
    std::int64_t zeros = 0;      ///< Of them, those whose actual value is 0,
    std::int64_t nonFinite = 0;  ///< and those that are not finite on some side.
    std::int64_t firstNonFinite = Difference::nowhere;

    // Over the finite ones. The sums give the factor that best takes the expected values to the actual ones.
    PlacedError absolute, relative, ulps;
    double errorSquares = 0;
    double products = 0;
    double expectedSquares = 0;

    /// On each axis, the most positions from a wrong element to the start and to the end, each counting its own.
    std::int64_t fromStart[highestRank] = {};
    std::int64_t fromEnd[highestRank] = {};

    CUSCOPE_SHARED void merge(const Mismatches& other) {
        count += other.count;
        zeros += other.zeros;
        nonFinite += other.nonFinite;
        firstNonFinite = std::min(firstNonFinite, other.firstNonFinite);
        absolute.keepWorse(other.absolute);
        relative.keepWorse(other.relative);
        ulps.keepWorse(other.ulps);
        errorSquares += other.errorSquares;
        products += other.products;
        expectedSquares += other.expectedSquares;
        for (std::size_t axis = 0; axis < highestRank; ++axis) {
            fromStart[axis] = std::max(fromStart[axis], other.fromStart[axis]);
            fromEnd[axis] = std::max(fromEnd[axis], other.fromEnd[axis]);
        }
    }
};

/// The mismatches among up to 32 elements that follow each other. A thread keeps them in registers, and in R.
template <class R>
struct MismatchRun {
    struct Worst {
        R error = -1;
        int lane = 0;

        CUSCOPE_SHARED void keepWorse(R other, int otherLane) {
            if (other > error) *this = {other, otherLane};
        }
    };

    std::uint32_t wrong = 0;  ///< These three have a bit for each element.
    std::uint32_t zeros = 0;
    std::uint32_t nonFinite = 0;
    Worst absolute, relative, ulps;
    R errorSquares = 0;
    R products = 0;
    R expectedSquares = 0;

    /// `difference` is actual - expected.
    CUSCOPE_SHARED void addWrong(int lane, bool isZero, bool areFinite, R difference, R expected,
                                 const Spacing<R>& lastPlace) {
        wrong |= 1U << lane;
        zeros |= (isZero ? 1U : 0U) << lane;
        nonFinite |= (areFinite ? 0U : 1U) << lane;
        if (!areFinite) return;
        const R error = std::abs(difference);
        absolute.keepWorse(error, lane);
        // A quotient is dear, and seldom a new record.
        const R magnitude = std::abs(expected);
        const R unit = lastPlace.at(magnitude);
        if (error >= relative.error * magnitude) relative.keepWorse(error / magnitude, lane);
        if (error >= ulps.error * unit) ulps.keepWorse(error / unit, lane);
        errorSquares += difference * difference;
        products += difference * expected;
        expectedSquares += expected * expected;
    }
};

/// What the general and the tuned reduction share.
class MismatchGathering {
public:
    using Partial = Mismatches;

    explicit MismatchGathering(const Index& shape) : rank_(static_cast<int>(shape.size())) {
        std::ranges::copy(shape, shape_);
    }

    CUSCOPE_SHARED static void merge(Mismatches& total, const Mismatches& other) { total.merge(other); }

protected:
    /// A run that knows the records so far.
    template <class R>
    CUSCOPE_SHARED static MismatchRun<R> runAfter(const Mismatches& total) {
        MismatchRun<R> run;
        run.relative.error = static_cast<R>(total.relative.error);
        run.ulps.error = static_cast<R>(total.ulps.error);
        return run;
    }

    /// The run begins at `position`, which is past all that `total` has seen.
    template <class R>
    CUSCOPE_SHARED void gather(Mismatches& total, const MismatchRun<R>& run, std::int64_t position) const {
        if (run.wrong == 0) return;
        total.count += countBits(run.wrong);
        total.zeros += countBits(run.zeros);
        if (run.nonFinite != 0) {
            if (total.nonFinite == 0) total.firstNonFinite = position + lowestBit(run.nonFinite);
            total.nonFinite += countBits(run.nonFinite);
        }
        const auto keep = [position](PlacedError& record, const typename MismatchRun<R>::Worst& worst) {
            if (worst.error > record.error) record = {worst.error, position + worst.lane};
        };
        keep(total.absolute, run.absolute);
        keep(total.relative, run.relative);
        keep(total.ulps, run.ulps);
        total.errorSquares += run.errorSquares;
        total.products += run.products;
        total.expectedSquares += run.expectedSquares;

        CUSCOPE_NO_UNROLL
        for (std::uint32_t rest = run.wrong; rest != 0;) {
            const int lane = lowestBit(rest);
            rest = cover(total, position + lane, rest >> lane) << lane;
        }
    }

private:
    /// Widens the bounds by those of the `wrong` elements from `position` on that lie in its row. Gives the others.
    CUSCOPE_SHARED std::uint32_t cover(Mismatches& total, std::int64_t position, std::uint32_t wrong) const {
        std::uint32_t inRow = 1;
        CUSCOPE_NO_UNROLL
        for (int axis = rank_ - 1; axis >= 0; --axis) {
            const std::int64_t outer = axis == 0 ? 0 : position / shape_[axis];
            const std::int64_t index = position - outer * shape_[axis];
            const std::int64_t toEnd = shape_[axis] - index;
            const bool isRow = axis == rank_ - 1;
            if (isRow) inRow = toEnd < 32 ? wrong & ((1U << toEnd) - 1) : wrong;
            total.fromStart[axis] = std::max(total.fromStart[axis], index + 1 + (isRow ? highestBit(inRow) : 0));
            total.fromEnd[axis] = std::max(total.fromEnd[axis], toEnd);
            position = outer;
        }
        return wrong ^ inRow;
    }

    int rank_;
    std::int64_t shape_[highestRank] = {};
};

/// Any two types, with any strides.
struct MismatchReduction : MismatchGathering {
    static constexpr int inFlight = 1;
    struct Fetched {
        Pair::Elements elements;
        std::int64_t position;
    };

    Pair pair;
    Closeness<double> closeness;

    CUSCOPE_SHARED Fetched fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        return {pair.at(x, y, z), pair.value.position(x, y, z)};
    }

    CUSCOPE_SHARED void add(Mismatches& total, const Fetched& fetched) const {
        if (fetched.elements.areClose(closeness)) return;
        const auto& [actual, expected, difference] = fetched.elements;
        MismatchRun<double> run = runAfter<double>(total);
        run.addWrong(0, actual.real == 0 && actual.imaginary == 0, actual.finite() && expected.finite(), difference,
                     expected.imaginary == 0 ? expected.real : expected.magnitude(), closeness.lastPlace);
        gather(total, run, fetched.position);
    }
};

/// The tuned case of a GPU: two aligned runs of one type of float, 16 bytes at a time.
template <class T>
struct VectorMismatchReduction : MismatchGathering {
    static constexpr int inFlight = 2;
    static constexpr int length = 16 / sizeof(T);
    struct alignas(16) Vector {
        T elements[length];
    };
    struct Fetched {
        Vector actual;
        Vector expected;
        std::int64_t position;
    };

    Pair pair;
    Closeness<float> closeness;

    static bool fits(const Pair& pair) {
        const auto isAlignedRun = [&](const Strided& run) {
            return run.type == pair.value.type && run.size.x == run.size.count() && run.strideX == sizeof(T) &&
                   reinterpret_cast<std::uintptr_t>(run.data) % 16 == 0;
        };
        return isAlignedRun(pair.value) && isAlignedRun(pair.reference);
    }

    Extent size() const { return {(pair.value.size.x + length - 1) / length}; }

    CUSCOPE_SHARED Fetched fetch(std::int64_t x, std::int64_t, std::int64_t) const {
        return {vectorAt(pair.value, x), vectorAt(pair.reference, x), x * length};
    }

    CUSCOPE_SHARED void add(Mismatches& total, const Fetched& fetched) const {
        float actual[length];
        float expected[length];
        bool arePlainlyClose = true;
        for (int i = 0; i < length; ++i) {
            actual[i] = static_cast<float>(fetched.actual.elements[i]);
            expected[i] = static_cast<float>(fetched.expected.elements[i]);
            arePlainlyClose &= closeness.plainlyAllows(std::abs(actual[i] - expected[i]), std::abs(expected[i]));
        }
        if (arePlainlyClose) return;

        MismatchRun<float> run = runAfter<float>(total);
        for (int i = 0; i < length; ++i) {
            const float difference = actual[i] - expected[i];
            const bool areFinite = isFinite(actual[i]) && isFinite(expected[i]);
            const bool areClose = areFinite
                                      ? closeness.allows(std::abs(difference), std::abs(expected[i]))
                                      : actual[i] == expected[i] ||
                                            (closeness.equalNan && std::isnan(actual[i]) && std::isnan(expected[i]));
            if (!areClose) run.addWrong(i, actual[i] == 0, areFinite, difference, expected[i], closeness.lastPlace);
        }
        gather(total, run, fetched.position);
    }

private:
    /// The last one is filled up with zeros.
    CUSCOPE_SHARED static Vector vectorAt(const Strided& run, std::int64_t x) {
        const std::int64_t left = run.size.x - x * length;
        if (left >= length) return reinterpret_cast<const Vector*>(run.data)[x];
        Vector last{};
        for (int i = 0; i < length; ++i) {
            if (i < left) last.elements[i] = reinterpret_cast<const T*>(run.data)[x * length + i];
        }
        return last;
    }
};

/// Finds the worst wrong element of those that are not as bad as `after`. What is not finite counts as the worst.
struct WorstSearch {
    using Partial = PlacedError;
    static constexpr int inFlight = 1;

    Pair pair;
    Closeness<double> closeness;
    PlacedError after;

    CUSCOPE_SHARED Partial fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const Pair::Elements elements = pair.at(x, y, z);
        const bool areFinite = elements.value.finite() && elements.reference.finite();
        const PlacedError own{areFinite ? std::abs(elements.difference) : HUGE_VAL, pair.value.position(x, y, z)};
        return !elements.areClose(closeness) && after.isWorseThan(own) ? own : Partial{};
    }

    CUSCOPE_SHARED static void add(Partial& worst, const Partial& other) { worst.keepWorse(other); }
    CUSCOPE_SHARED static void merge(Partial& worst, const Partial& other) { worst.keepWorse(other); }
};

}  // namespace cuscope
