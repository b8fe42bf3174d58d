#pragma once

#include <functional>
#include <optional>
#include <string>

#include "viewer/ui/bitmap.hpp"

struct ImDrawList;

namespace cuscope::ui {

/// Draws one of Dear ImGui's lists as GL would, with the font of the current context. The bitmap's first column is
/// column `left` of the screen. Only its pixels `within` a region change, if one is given.
void rasterize(const ImDrawList& list, Bitmap& bitmap, std::int64_t left = 0, std::optional<Rect> within = {});

/// Calls `visit(box, hash)` for each triangle that may cover a pixel of the screen, in the order of drawing.
void hashTriangles(const ImDrawList& list, Extent screen, const std::function<void(Rect, std::uint64_t)>& visit);

/// Two lists with the same fingerprint draw the same pixels.
std::string fingerprintOf(const ImDrawList& list);

}  // namespace cuscope::ui
