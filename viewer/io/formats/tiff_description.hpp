#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace cuscope::io {

/// What ImageJ and OME write about a stack into its first page's description. TIFF's own tags have no third axis.
struct TiffDescription {
    struct Axis {
        char name;  ///< c, d or t.
        std::int64_t length;
    };

    /// The axes that the pages run through, fastest first, without those of length 1. They may not fit the file.
    std::vector<Axis> pageAxes;

    std::int64_t images = 0;                       ///< ImageJ's count of slices, or 0.
    std::optional<std::array<double, 3>> spacing;  ///< Millimetres.

    /// The resolutions are the page's tags: texels to ImageJ's unit. OME counts a page's `samples` as channels.
    static TiffDescription parse(std::string_view text, double xResolution, double yResolution, int samples);
};

}  // namespace cuscope::io
