#pragma once

#include <string_view>

#include "viewer/io/raster.hpp"

namespace cuscope::io {

/// The sides of the picture that the stored row 0 and column 0 lie along, numbered as in TIFF and EXIF.
enum class Corner { topLeft = 1, topRight, bottomRight, bottomLeft, leftTop, rightTop, rightBottom, leftBottom };

/// The value of an orientation tag. One out of range means as stored.
Corner cornerNumbered(int number);

/// What comes before the EXIF block in a JPEG file.
constexpr std::string_view exifMark{"Exif\0\0", 6};

/// The orientation in an EXIF block, given from its TIFF header on. As stored if it has none, or is damaged.
Corner exifCorner(std::string_view block);

/// The samples with the origin at the top left: `stored` itself, or a packed copy.
Raster upright(const Raster& stored, Corner corner);

}  // namespace cuscope::io
