#pragma once

#include "viewer/layers/reading.hpp"

// How a window shows a plain array until the user chooses otherwise. A file's picture or scan is shown as it is.

namespace cuscope::viewer {

struct Look {
    bool plot = false;
    bool stretch = false;  ///< The short side of a very thin picture is widened.
    bool asLabels = false;
    std::optional<Colormap> colormap;
    std::optional<Range> percentiles;
};

/// From the shape: activations are a grid of channels, attention of heads, and small kernels of outputs by inputs.
Arrangement usefulArrangement(const Frame& frame);

/// From the values of a frame that has its arrangement's axes.
Look usefulLook(const Frame& frame, const Reading& reading);

}  // namespace cuscope::viewer
