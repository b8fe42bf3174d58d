#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "viewer/io/formats/tiff_description.hpp"
#include "viewer/io/formats/tiff_file.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {

/// What ImageJ makes of the samples of a file that has one for each texel: their calibration, and how it shows them.
class ImageJValues {
public:
    /// `file` is at its first page.
    ImageJValues(const TiffFile& file, const TiffDescription& description);

    /// The values that the samples stand for. It may overwrite them.
    Raster calibrate(const Raster& stored, const ReadOptions& options) const;

    /// The same for one sample of this type.
    double calibrate(double sample, Type stored, const ReadOptions& options) const {
        return calibrates(stored, options) ? valueOf(sample) : sample;
    }

    /// Gives the part that was stored in this type its lookup table and its range.
    void describe(Part& part, Type stored, const ReadOptions& options) const;

private:
    bool calibrates(Type stored, const ReadOptions& options) const;
    double valueOf(double sample) const;

    std::optional<TiffDescription::Calibration> calibration_;
    std::optional<Range> displayRange_;
    std::vector<std::uint32_t> lookupTable_;
    bool whiteIsZero_;
};

}  // namespace cuscope::io
