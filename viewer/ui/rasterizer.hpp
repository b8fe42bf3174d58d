#pragma once

#include <string>

#include "viewer/ui/bitmap.hpp"

struct ImDrawList;

namespace cuscope::ui {

/// Draws one of Dear ImGui's lists as GL would, with the font of the current context. The bitmap's first column is
/// column `left` of the screen.
void rasterize(const ImDrawList& list, Bitmap& bitmap, std::int64_t left = 0);

/// Two lists with the same fingerprint draw the same pixels.
std::string fingerprintOf(const ImDrawList& list);

}  // namespace cuscope::ui
