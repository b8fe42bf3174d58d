#pragma once

#include <cuscope/view.hpp>

#include <array>
#include <cmath>
#include <cstdint>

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

/// Equal bins over a range, for each channel. Finite samples outside it count in the end bins.
constexpr int histogramBins = 256;
using Histogram = std::array<std::array<std::int64_t, histogramBins>, 4>;

/// A NaN equals a NaN here, and an infinity one of its sign.
struct Difference {
    double maxAbs = 0;  ///< Over the pairs that are both finite, as is `squares`.
    double squares = 0;
    std::int64_t finite = 0;
    std::int64_t differing = 0;
    std::int64_t nonFiniteMismatches = 0;

    double rmse() const { return finite == 0 ? 0 : std::sqrt(squares / static_cast<double>(finite)); }

    CUSCOPE_SHARED void merge(const Difference& other) {
        maxAbs = other.maxAbs > maxAbs ? other.maxAbs : maxAbs;
        squares += other.squares;
        finite += other.finite;
        differing += other.differing;
        nonFiniteMismatches += other.nonFiniteMismatches;
    }
};

enum class Metric {
    signedError,  ///< value - reference
    absolute,
    squared,
    relative  ///< |value - reference| / (|reference| + 0.01)
};

}  // namespace cuscope
