#pragma once

#include "viewer/io/input.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {

/// The indices of a palette PNG, which stb_image cannot give. `shape` is one u8 channel of the file's size, and
/// `input` is at its first byte.
Raster decodePngIndices(const Shape& shape, Input& input);

}  // namespace cuscope::io
