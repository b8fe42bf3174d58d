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

/// They give the factor that best takes the expected values to the actual ones.
template <class R>
struct ErrorSums {
    R errorSquares = 0;
    R products = 0;
    R expectedSquares = 0;

    /// `difference` is actual - expected.
    CUSCOPE_SHARED void add(R difference, R expected) {
        errorSquares += difference * difference;
        products += difference * expected;
        expectedSquares += expected * expected;
    }

    template <class Other>
    CUSCOPE_SHARED void merge(const ErrorSums<Other>& other) {
        errorSquares += other.errorSquares;
        products += other.products;
        expectedSquares += other.expectedSquares;
    }
};

struct Mismatches {
    std::int64_t count = 0;
    std::int64_t zeros = 0;      ///< Of them, those whose actual value is 0,
    std::int64_t nonFinite = 0;  ///< and those that are not finite on some side.
    std::int64_t firstNonFinite = Difference::nowhere;

    // Over the finite ones.
    PlacedError absolute, relative, ulps;
    ErrorSums<double> sums;

    /// On each axis, the most positions from a wrong element to the start and to the end, each counting its own.
    std::int64_t fromStart[highestRank] = {};
    std::int64_t fromEnd[highestRank] = {};

    CUSCOPE_SHARED bool isEmpty() const { return count == 0; }

    CUSCOPE_SHARED void addNonFinite(std::int64_t more, std::int64_t first) {
        nonFinite += more;
        if (first < firstNonFinite) firstNonFinite = first;
    }

    /// `magnitude` is the expected value's, and `lastPlace` a unit in its last place.
    CUSCOPE_SHARED void keepIfWorst(std::int64_t position, double error, double magnitude, double lastPlace) {
        absolute.keepWorse({error, position});
        relative.keepWorse({error / magnitude, position});
        ulps.keepWorse({error / lastPlace, position});
    }

    CUSCOPE_SHARED void merge(const Mismatches& other) {
        if (other.isEmpty()) return;
        count += other.count;
        zeros += other.zeros;
        addNonFinite(other.nonFinite, other.firstNonFinite);
        absolute.keepWorse(other.absolute);
        relative.keepWorse(other.relative);
        ulps.keepWorse(other.ulps);
        sums.merge(other.sums);
        for (std::size_t axis = 0; axis < highestRank; ++axis) {
            fromStart[axis] = std::max(fromStart[axis], other.fromStart[axis]);
            fromEnd[axis] = std::max(fromEnd[axis], other.fromEnd[axis]);
        }
    }
};

/// Turns the positions of wrong elements into bounds on each axis.
class BoundsFinder {
public:
    explicit BoundsFinder(const Index& shape) : rank_(static_cast<int>(shape.size())) {
        for (int axis = 0; axis < rank_; ++axis) axes_[axis] = {shape[axis], 1 / static_cast<double>(shape[axis])};
    }

    /// `wrong` has a bit for each element from `position` on.
    CUSCOPE_SHARED void widen(Mismatches& total, std::int64_t position, std::uint32_t wrong) const {
        CUSCOPE_NO_UNROLL
        while (wrong != 0) {
            const int lane = lowestBit(wrong);
            wrong = widenByRow(total, position + lane, wrong >> lane) << lane;
        }
    }

private:
    struct Axis {
        std::int64_t size;
        double reciprocal;

        /// Exact up to 2^51, and much quicker than a division of integers.
        CUSCOPE_SHARED std::int64_t divide(std::int64_t position) const {
            return static_cast<std::int64_t>((static_cast<double>(position) + 0.5) * reciprocal);
        }
    };

    /// Takes the wrong elements in the row of `position`, which is wrong itself, and gives the others.
    CUSCOPE_SHARED std::uint32_t widenByRow(Mismatches& total, std::int64_t position, std::uint32_t wrong) const {
        std::uint32_t others = 0;
        CUSCOPE_NO_UNROLL
        for (int axis = rank_ - 1; axis >= 0; --axis) {
            const std::int64_t outer = axes_[axis].divide(position);
            const std::int64_t index = position - outer * axes_[axis].size;
            const std::int64_t toEnd = axes_[axis].size - index;
            if (toEnd < 32) others |= wrong >> toEnd << toEnd;
            const std::int64_t toStart = index + 1 + highestBit(wrong & ~others);
            if (toStart > total.fromStart[axis]) total.fromStart[axis] = toStart;
            if (toEnd > total.fromEnd[axis]) total.fromEnd[axis] = toEnd;
            position = outer;
            wrong = 1;
        }
        return others;
    }

    int rank_;
    Axis axes_[highestRank] = {};
};

/// Any two types, with any strides.
struct MismatchReduction {
    using Partial = Mismatches;
    static constexpr int inFlight = 1;
    struct Fetched {
        Pair::Elements elements;
        std::int64_t position;
    };

    Pair pair;
    Closeness<double> closeness;
    BoundsFinder bounds;

    CUSCOPE_SHARED Fetched fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        return {pair.at(x, y, z), pair.value.position(x, y, z)};
    }

    CUSCOPE_SHARED void add(Mismatches& total, const Fetched& fetched) const {
        if (fetched.elements.areClose(closeness)) return;
        const auto& [actual, expected, difference] = fetched.elements;
        ++total.count;
        if (actual.real == 0 && actual.imaginary == 0) ++total.zeros;
        bounds.widen(total, fetched.position, 1);
        if (!actual.finite() || !expected.finite()) return total.addNonFinite(1, fetched.position);
        const double value = expected.imaginary == 0 ? expected.real : expected.magnitude();
        total.keepIfWorst(fetched.position, std::abs(difference), std::abs(value), closeness.lastPlace.at(value));
        total.sums.add(difference, value);
    }

    CUSCOPE_SHARED static void merge(Mismatches& total, const Mismatches& other) { total.merge(other); }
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
