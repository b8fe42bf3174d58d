#pragma once

#include <functional>
#include <vector>

#include "viewer/ui/bitmap.hpp"

namespace cuscope::web {

using ui::Bitmap;
using ui::blend;

/// Changes are found in square tiles, and sent in bands of tiles.
constexpr std::int64_t tileSide = 64;

/// A few rectangles that cover all the tiles for which `isChanged(tile)` holds, and do not overlap.
std::vector<Rect> regionsOfTiles(Extent size, const std::function<bool(Rect)>& isChanged);

/// Rectangles that cover every pixel that differs. A null `before` stands for a clear bitmap.
std::vector<Rect> changedRegions(const Bitmap* before, const Bitmap& after);

/// Half as wide and high, rounded up. It is opaque.
Bitmap halved(const Bitmap& bitmap);

}  // namespace cuscope::web
