#pragma once

#include <glm/glm.hpp>

#include "viewer/sources/frame.hpp"

// What can be measured of a frame. A texel is given as x, y and z.
namespace cuscope::viewer {

/// The finite minimum and maximum, as a range that is never empty.
Range extremesOf(const Tensor& tensor, cudaStream_t stream);

/// Of lengths: "mm" if the frame has a spacing, "m" for the points of a depth image, and else nothing.
std::string_view unitOf(const Frame& frame);

/// Between the centres of two texels.
double distanceBetween(const Part& part, Extent from, Extent to);

/// The statistics and the histogram of a box of texels, which is within the frame.
FramePtr regionOf(const Part& part, Extent first, Extent size, cudaStream_t stream);

/// The same for a rectangle of every slice. Throws an InputError unless it is within the frame.
FramePtr regionOf(const Frame& frame, Rect rectangle, cudaStream_t stream);

/// Of the finite values of a channel, about their mean.
double standardDeviationOf(const Frame& frame, std::int64_t channel, cudaStream_t stream);

/// The texels nearest to a line: one for each step along the axis on which it is longest, up to `mostSamples`.
struct Profile {
    static constexpr std::int64_t mostSamples = 1 << 16;

    int channels = 1;
    std::vector<double> values;  ///< The channels of each sample in turn.

    std::int64_t samples() const { return std::ssize(values) / channels; }
};

/// Throws an InputError unless both ends are within the view, and its numbers are real.
Profile profileOf(const View& view, Extent from, Extent to, cudaStream_t stream);

/// Each throws an InputError unless a region, or the ends of a profile, lie within the frame.
void requireWithin(const Frame& frame, Rect rectangle);
void requireWithin(const Frame& frame, const std::array<Extent, 2>& ends);

/// How many texels each id but 0 has. Of thousands, those that find no room are counted together, as 0.
std::map<std::int64_t, std::int64_t> countLabels(const View& ids, cudaStream_t stream);

}  // namespace cuscope::viewer
