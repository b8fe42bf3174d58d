#pragma once

#include <cuscope/view.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "viewer/io/formats/tiff_page.hpp"

namespace cuscope::io {

/// What ImageJ and OME write about a stack into its first page's description. TIFF's own tags have no third axis.
struct TiffDescription {
    struct Axis {
        char name;  ///< c, d or t.
        std::int64_t length;
    };

    /// ImageJ's function from a sample to its value, by ImageJ's number for it.
    struct Calibration {
        int function = 0;
        std::array<double, 5> coefficients{};  ///< Finite.
        bool clipsAtZero = false;
    };

    /// The axes that the pages run through, fastest first, without those of length 1. They may not fit the file.
    std::vector<Axis> pageAxes;

    std::int64_t images = 0;          ///< ImageJ's or tifffile's count of slices, or 0.
    std::array<double, 3> spacing{};  ///< Millimetres, or 0 where none is given.
    std::optional<Calibration> calibration;
    std::optional<Range> displayRange;  ///< In samples as stored.

    /// The resolutions are the page's tags: texels to ImageJ's unit.
    static TiffDescription parse(std::string_view text, double xResolution, double yResolution, const TiffPage& page);
};

}  // namespace cuscope::io
