#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "viewer/io/formats/dicom_header.hpp"

namespace cuscope::io::dicom {

/// The even grid on which a segmentation's frames lie. Writers leave out the frames that are empty.
struct SegmentGrid {
    /// The slices from `first` to `last` that a frame fills. It is one, unless the grid is `approximate`.
    struct Run {
        std::int64_t first;
        std::int64_t last;
    };

    std::vector<Run> runs;  ///< For each frame.
    std::int64_t slices = 1;
    double gap = 1;
    std::optional<Orientation> orientation;
    bool approximate = false;  ///< The frames lie on no even grid, so this one is finer than their gaps.

    /// Refuses frames that do not lie in one stack.
    static SegmentGrid of(const std::vector<Frame>& frames);
};

}  // namespace cuscope::io::dicom
