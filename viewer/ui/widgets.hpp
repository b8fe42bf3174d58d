#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "viewer/ui/theme.hpp"

// The rows of the panel. Those that give an optional give what the user has just chosen.
namespace cuscope::ui {

void heading(std::string_view title);

/// Starts a row, and leaves the rest of its width to the next widget.
void label(std::string_view name);

/// The width of each of `count` widgets that fill the rest of the row.
float shareOfRow(int count);

bool toggleButton(const char* name, bool on, float width);
void dragRow(const char* title, float& value, float speed, float lo, float hi, const char* format);
std::optional<std::int64_t> indexRow(const char* title, std::int64_t index, std::int64_t count);

/// Each name is followed by a null. A `current` past the end shows none.
std::optional<std::size_t> combo(const char* title, std::size_t current, std::span<const std::string_view> names);

template <class Enum>
std::optional<Enum> combo(const char* title, Enum current, std::span<const std::string_view> names) {
    const std::optional<std::size_t> chosen = combo(title, static_cast<std::size_t>(current), names);
    return chosen ? std::optional(static_cast<Enum>(*chosen)) : std::nullopt;
}

}  // namespace cuscope::ui
