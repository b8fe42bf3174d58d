#pragma once

#include <cuscope/view.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>

#include "interop/src/element.hpp"

namespace cuscope {

/// Over the finite samples of one channel. With none, the three values are NaN.
struct ChannelStatistics {
    double min;
    double max;
    double mean;
    std::int64_t nan;
    std::int64_t inf;
};
using Statistics = std::array<ChannelStatistics, 4>;

/// Equal bins over a range, for each channel. Finite samples outside it count in the end bins. The width of a bin is
/// the least power of two that needs no more than `mostBins`, and every edge is a multiple of it.
struct Histogram {
    static constexpr int mostBins = 256;

    Range range;
    Range outerEdges;  ///< The range, rounded outwards to whole bins.
    int bins = 1;
    std::array<std::array<std::int64_t, mostBins>, 4> counts{};

    /// The value at which a bin begins. A fraction of a bin gives a value within it.
    double edge(double bin) const { return std::lerp(outerEdges.lo, outerEdges.hi, bin / bins); }

    bool operator==(const Histogram&) const = default;
};

/// How a histogram's range follows from the samples, so that both are measured in one trip to the GPU.
struct HistogramRule {
    int channels = 4;                    ///< The range reaches the finite extremes of this many channels,
    Range atLeast{HUGE_VAL, -HUGE_VAL};  ///< and covers this,
    Range atMost{-HUGE_VAL, HUGE_VAL};   ///< but stays within this.
    bool isWhole = false;                ///< Each whole number stands for the width of 1 that begins at it.

    /// Takes extremes that are infinite and reversed if no sample is finite. The result is never empty.
    CUSCOPE_SHARED Range rangeFor(Range extremes) const {
        const double lo = std::fmax(std::fmin(extremes.lo, atLeast.lo), atMost.lo);
        const double hi = std::fmin(std::fmax(extremes.hi, atLeast.hi), atMost.hi) + (isWhole ? 1 : 0);
        return lo < hi ? Range{lo, hi} : rangeAround(lo == hi ? lo : 0);
    }

    /// A constant is seen against zero.
    CUSCOPE_SHARED static Range rangeAround(double value) {
        return value > 0 ? Range{0, value} : value < 0 ? Range{value, 0} : Range{0, 1};
    }
};

struct Measures {
    Statistics statistics;
    Histogram histogram;
};

/// A NaN equals a NaN here, and an infinity one of its sign.
struct Difference {
    double maxAbs = 0;  ///< Over the pairs that are both finite, as is `squares`.
    double squares = 0;
    std::int64_t finite = 0;
    std::int64_t differing = 0;
    std::int64_t nonFiniteMismatches = 0;

    /// The positions in C order of the first element that has the largest error, and of the first mismatch.
    static constexpr std::int64_t nowhere = std::numeric_limits<std::int64_t>::max();
    std::int64_t largestAt = nowhere;
    std::int64_t mismatchAt = nowhere;

    double rmse() const { return finite == 0 ? maxAbs : std::sqrt(squares / static_cast<double>(finite)); }

    CUSCOPE_SHARED void merge(const Difference& other) {
        if (other.maxAbs > maxAbs || (other.maxAbs == maxAbs && other.largestAt < largestAt)) {
            maxAbs = other.maxAbs;
            largestAt = other.largestAt;
        }
        if (other.mismatchAt < mismatchAt) mismatchAt = other.mismatchAt;
        squares += other.squares;
        finite += other.finite;
        differing += other.differing;
        nonFiniteMismatches += other.nonFiniteMismatches;
    }
};

enum class PointColour { rgb, intensity, height, distance, values, plain };

enum class Oddity { notFinite, notWhole };

enum class ComplexPart { magnitude, logMagnitude, phase, real, imaginary };

enum class Metric {
    signedError,  ///< value - reference
    absolute,
    squared,
    relative,   ///< |value - reference| / (|reference| + 0.01)
    tolerance,  ///< 1 where the value is not close to the reference, and 0 where it is
    ulp         ///< |value - reference|, in units of the reference's last place in the coarser type
};

}  // namespace cuscope
