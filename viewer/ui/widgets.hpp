#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "viewer/session/session.hpp"
#include "viewer/ui/theme.hpp"

// The rows of the panel. Those that give an optional give what the user has just chosen.

namespace cuscope::ui {

using viewer::Action;
using viewer::Control;
using viewer::Layer;
using viewer::Session;

/// What the user has asked for in this frame.
using Actions = std::vector<Action>;

/// A heading that folds what is under it. True while it is open.
bool section(const char* title, bool openAtFirst = true);

/// Starts a row, and leaves the rest of its width to the next widget.
void label(std::string_view name);

/// The width of each of `count` widgets that fill the rest of the row.
float shareOfRow(int count);

/// A row of two numbers to type. They are printed with the digits for a range.
std::optional<std::array<double, 2>> twoNumbers(const char* name, std::array<double, 2> numbers, Range within = {});

/// Puts the next widget close beside the last.
inline void beside() { ImGui::SameLine(0, em(0.25f)); }

bool toggleButton(const char* name, bool on, float width);

/// A `current` past the end shows none.
std::optional<std::size_t> combo(std::size_t current, std::span<const std::string_view> words);
std::optional<std::int64_t> slider(std::int64_t value, std::int64_t lo, std::int64_t hi, const char* format = nullptr);

void drawControl(const Control& control, Actions& actions);

}  // namespace cuscope::ui
