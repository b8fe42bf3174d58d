#pragma once

#include <memory>
#include <string>

#include "kernels/src/label_shader.hpp"
#include "viewer/sources/frame.hpp"

namespace cuscope::viewer {

/// Ids that lie over a frame.
struct Labels {
    std::shared_ptr<const Part> part;
    Tensor ids;  ///< In the frame's shape.

    /// It cannot be known whether the two are stored in the same order.
    bool mayBeMirrored = false;

    /// The file's own colours, as LabelColour rows in the memory of the ids.
    std::shared_ptr<const void> colours;

    /// Of the frame. Its names come before the file's own.
    std::shared_ptr<const Details> details;

    std::int64_t idAt(const Index& element, cudaStream_t stream) const;

    /// The file's name for a segment, with its id.
    std::string nameOf(std::int64_t id) const;
    Rgba8 colourOf(std::int64_t id) const;
    LabelStyle styled(LabelStyle style) const;
};

/// Why a part cannot be labels, which are one channel of whole numbers. Empty if it can.
std::string whyNotLabels(const Part& part, cudaStream_t stream);

/// Labels on another grid of the same patient are resampled onto the frame's. Throws an InputError if they do not fit.
Labels placeLabels(const std::shared_ptr<const Part>& part, const Part& frame, cudaStream_t stream);

}  // namespace cuscope::viewer
