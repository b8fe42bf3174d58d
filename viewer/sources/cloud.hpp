#pragma once

#include "viewer/sources/frame.hpp"

// What a frame of points has beyond any other.

namespace cuscope::viewer {

/// Finds the box, and leaves out of the statistics every point with a coordinate that is not finite.
void measurePoints(Frame& points, cudaStream_t stream);

/// Of six or nine columns the fourth begins colours or normals.
inline bool hasIntensity(const Part& points) {
    return points.channels() > 3 && points.channels() != 6 && points.channels() != 9;
}

/// Gives points the colours that came with them or lie in their last three of six columns, as packed bytes.
void packColours(Frame& points, cudaStream_t stream);

/// Packed pixels as the colours of that many points. It waits, so that any stream may read them.
Part withoutAlpha(const Target& pixels, cudaStream_t stream);

/// An image, resampled to `size`, as the colours of that many points.
Part coloursFor(Extent size, const Frame& image, cudaStream_t stream);

/// Turns a one-channel image into points, which keep it as their `depthImage`.
Frame unprojected(FramePtr image, const DepthOptions& options, cudaStream_t stream);

}  // namespace cuscope::viewer
