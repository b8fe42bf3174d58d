#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "viewer/io/formats/dicom_header.hpp"

namespace cuscope::io::dicom {

/// One colour of a palette, a modality lookup table or a VOI lookup table.
struct LookupTable {
    int first = 0;  ///< The value that the first entry is for.
    int bits = 16;  ///< Of an entry, as the file declares them.
    std::vector<std::uint16_t> entries;

    /// Nothing if the descriptor is missing or the data is short.
    static std::optional<LookupTable> of(const Attributes& attributes, Tag descriptor, Tag data, bool signedValues);

    /// A value beyond either end gets the entry at that end.
    std::uint16_t at(double value) const {
        const double index = value - first;
        return entries[static_cast<std::size_t>(index > 0 ? std::min(index, static_cast<double>(entries.size() - 1))
                                                          : 0)];
    }
};

/// Gives the part the range and the greys of the VOI lookup table of one of the file's frames, if it has one.
void applyVoiTable(Part& part, const File& file, const PixelFormat& format, std::size_t frame, const Rescale& rescale);

}  // namespace cuscope::io::dicom
