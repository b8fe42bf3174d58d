#pragma once

#include <cstdint>

#include "viewer/io/raster.hpp"

namespace cuscope::io {

/// Turns texels of L*, a* and b* in 8 or 16 bits into `channels` bytes of sRGB and any alpha. TIFF's own a* and b*
/// are signed, and ICC's are `offset` by half their range. `rgb` may be the memory of `lab`.
void labToRgb(const Raster& lab, bool offset, int channels, std::uint8_t* rgb);

}  // namespace cuscope::io
