#pragma once

#include <memory>
#include <string>

#include "viewer/sources/frame.hpp"

namespace cuscope::viewer {

/// Ids that lie over a frame.
struct Labels {
    std::shared_ptr<const Part> part;
    Tensor ids;  ///< In the frame's shape.

    /// It cannot be known whether the two are stored in the same order.
    bool mayBeMirrored = false;

    /// The file's name for a segment, with its id.
    std::string nameOf(std::int64_t id) const;
};

/// Why a part cannot be labels, which are one channel of whole numbers. Empty if it can.
std::string whyNotLabels(const Part& part, cudaStream_t stream);

/// Throws an InputError if they do not fit the frame.
Labels placeLabels(std::shared_ptr<const Part> part, const Part& frame);

}  // namespace cuscope::viewer
