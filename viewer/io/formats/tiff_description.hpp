#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace cuscope::io {

/// What ImageJ and OME write about a stack into its first page's description. TIFF's own tags have no third axis.
struct TiffDescription {
    std::int64_t images = 0;                       ///< ImageJ's count of slices, or 0.
    std::optional<std::array<double, 3>> spacing;  ///< Millimetres.

    /// The resolutions are the page's tags: texels to ImageJ's unit.
    static TiffDescription parse(std::string_view text, double xResolution, double yResolution);
};

}  // namespace cuscope::io
