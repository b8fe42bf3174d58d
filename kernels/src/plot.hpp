#pragma once

#include <array>

#include "kernels/src/painting.hpp"

namespace cuscope {

/// A line plot of one real axis, in one rectangle of a target.
///
/// Each column shows the minimum to the maximum of the values whose centres it covers, joined to its neighbours.
/// Zoomed in it is a polyline, with a dot at each value once they are 8 pixels apart. A column that covers a NaN or an
/// infinity is marked over its whole height. Nothing is drawn outside the values or the range.
struct Plot {
    View values;               ///< size.x values, with size.y == size.z == 1. Each channel is a line of its own colour.
    double first;              ///< The position at the region's left edge. Value i is centred at i + 0.5.
    double perPixel;           ///< Positions for each pixel across.
    Range range;               ///< The values at the region's bottom and top edges.
    bool logarithmic = false;  ///< It applies only where both ends of the range are above zero.
    Rect region;
    Rgba8 background = 0;
    std::array<Rgba8, 4> colours;
    float thickness = 1.5f;  ///< Pixels: above 0, and at most 64.
};

/// It depends only on the region's width and the number of channels.
std::int64_t plotScratchBytes(const Plot& plot);

/// Writes every pixel of the region, and does not wait. `scratch` is in the values' memory, aligned to 8 bytes.
void paintPlot(const Plot& plot, void* scratch, const Target& target, cudaStream_t stream);

}  // namespace cuscope
