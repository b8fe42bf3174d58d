#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "viewer/io/formats/dicom_header.hpp"

namespace cuscope::io::dicom {

/// Frames put in order: ascending along the normal, and then in time.
struct Stack {
    std::vector<std::int64_t> order;  ///< The frame at each place.
    std::int64_t slices = 1;
    std::int64_t times = 1;
    double gap = 1;  ///< Millimetres between slices, along the normal.
    std::optional<Orientation> orientation;
    bool tilted = false;  ///< The slices also move within their plane, as under a tilted gantry.

    /// Refuses frames that do not make an evenly spaced volume, unless they are to be `separateImages`.
    static Stack of(const std::vector<Frame>& frames, bool separateImages);
};

}  // namespace cuscope::io::dicom
