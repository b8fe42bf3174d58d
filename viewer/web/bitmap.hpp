#pragma once

#include <vector>

#include "viewer/ui/bitmap.hpp"

namespace cuscope::web {

using ui::Bitmap;
using ui::blend;

/// Changes are found and sent in bands of this many rows.
constexpr std::int64_t bandHeight = 64;

/// Rectangles that cover every pixel that differs. A null `before` stands for a clear bitmap.
std::vector<Rect> changedRegions(const Bitmap* before, const Bitmap& after);

/// Half as wide and high, rounded up. It is opaque.
Bitmap halved(const Bitmap& bitmap);

}  // namespace cuscope::web
