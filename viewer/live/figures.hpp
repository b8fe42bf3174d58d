#pragma once

#include <cuscope/tensor.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "kernels/src/inspection.hpp"
#include "kernels/src/measures.hpp"

namespace cuscope::live {

/// What is plotted of a frame, over all its channels. It stays when the frame has gone.
struct Figures {
    static constexpr int bins = 16;

    // Of the finite values. They are NaN if there are none.
    double min = NAN;
    double max = NAN;
    double mean = NAN;
    bool hasNonFinite = false;

    /// Equal bins from `min` to `max`. The fullest is 255, and only an empty one is 0.
    std::array<std::uint8_t, bins> histogram{};
};

/// From a tensor's statistics and its finer histogram.
Figures figuresOf(const Tensor& tensor, std::span<const ChannelStatistics> channels, const Histogram& histogram);

/// With no histogram. Any findings will do, since a program may have written them.
Figures figuresOf(const Findings& findings);

/// Measures a tensor in host memory. Complex numbers count by their magnitudes.
Figures figuresOf(const Tensor& tensor);

}  // namespace cuscope::live
