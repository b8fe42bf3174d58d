#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

#include "viewer/layers/overlay.hpp"

namespace cuscope::ui {

using viewer::accentColour;
using viewer::dimColour;
using viewer::textColour;
using viewer::warningColour;

constexpr Rgba8 backdropColour = rgba8(20, 22, 26);
constexpr ImU32 errorColour = IM_COL32(255, 120, 110, 255);
constexpr ImU32 wellColour = IM_COL32(20, 22, 26, 255);
constexpr ImU32 plateColour = IM_COL32(24, 26, 31, 248);

/// Sets the font and the style for a screen with `scale` pixels for each unit of text size.
void applyTheme(float scale);

/// The side in pixels of a square of the checkerboard behind clear pixels.
inline int checkerSize(float scale) { return static_cast<int>(8 * scale); }

/// Sizes are in ems, so they follow the DPI.
inline float em(float count = 1) { return count * ImGui::GetFontSize(); }

/// Shows a user's text as it is: never as a format or an ImGui label.
void text(std::string_view words, ImU32 colour = textColour);
void wrappedText(std::string_view words, ImU32 colour = textColour);

/// Ends at the right edge of the window or the table cell.
void rightAlignedText(std::string_view words, ImU32 colour = textColour);

float widthOf(std::string_view words);

/// Cuts the middle out of a text that is wider than `width`.
std::string elided(std::string_view words, float width);

/// For a scalar. It has only what numbers are written with.
ImFont* largeFont();

}  // namespace cuscope::ui
