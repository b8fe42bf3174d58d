#pragma once

// Compiled once for each of GDCM's builds of libjpeg, which are for samples of up to 8, 12 and 16 bits.

#include <cstdint>
#include <string_view>

#define CUSCOPE_JERROR_H "gdcmjpeg/jerror.h"
#include "viewer/io/formats/dicom_jpeg.hpp"
#include "viewer/io/formats/libjpeg.hpp"

namespace cuscope::io::dicom {
namespace {

inline void decodeWithLibjpeg(std::string_view stream, const FrameTarget& target) {
    const auto prepare = [&](jpeg_decompress_struct& decoder) {
        target.checkMatches({decoder.image_width, decoder.image_height}, decoder.num_components,
                            decoder.data_precision);
        decoder.jpeg_color_space = decoder.out_color_space = JCS_UNKNOWN;
    };
    const std::int64_t width = target.shape.size.x * target.shape.channels;
    const auto store = [&](std::int64_t y, const JSAMPLE* row) { target.store(row, width, y * width, 1); };
    Libjpeg(stream, nullptr, throwUndecodable).decode(prepare, store);
}

}  // namespace
}  // namespace cuscope::io::dicom
