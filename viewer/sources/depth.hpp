#pragma once

#include <memory>
#include <optional>

#include "viewer/sources/content.hpp"

// Points, and their colours, from images.
namespace cuscope::viewer {

struct DepthOptions {
    Intrinsics intrinsics;
    std::optional<float> scale;  ///< Unset: millimetres for integers, else metres.
};

/// An image, in its default range and resampled to `size`, as the colours of that many points.
io::Colours coloursFor(Extent size, const Content& image, cudaStream_t stream);

/// Turns a one-channel image into points, which keep it as their `depth`.
Content unprojected(std::shared_ptr<const Content> depth, DepthOptions options, cudaStream_t stream);

/// A colour image that is registered with the depth, whatever its size.
ColorCamera registeredWith(const Content& points);

}  // namespace cuscope::viewer
