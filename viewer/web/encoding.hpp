#pragma once

#include <string>

#include "viewer/web/bitmap.hpp"

namespace cuscope::web {

std::string pngOf(const Bitmap& bitmap, Rect region);

/// `quality` is libjpeg's, from 1 to 100.
std::string jpegOf(const Bitmap& bitmap, int quality);

}  // namespace cuscope::web
