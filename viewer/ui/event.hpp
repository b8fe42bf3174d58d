#pragma once

#include <glm/vec2.hpp>

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

// What the user does, in a window or in a browser. Positions are in pixels of the screen.
namespace cuscope::ui {

struct Key {
    std::string chord;  ///< As the table of keys spells it.
};

/// Typed or pasted, in UTF-8. Only a field of the panel takes it.
struct Typing {
    std::string text;
};

struct Click {
    int button;  ///< 0 left, 1 right, 2 middle.
    bool down;
    bool control = false;
    bool shift = false;
    bool alt = false;
};

struct Motion {
    glm::dvec2 position;
};

/// The cursor has left the screen.
struct Leave {};

struct Scroll {
    double notches;
};

struct Drop {
    std::vector<std::filesystem::path> paths;
};

/// The screen was resized, uncovered or rescaled.
struct Redraw {};

using Event = std::variant<Key, Typing, Click, Motion, Leave, Scroll, Drop, Redraw>;

/// The pointer's shapes that the panel asks for.
enum class Pointer { arrow, text, resizeAcross, resizeDown };

}  // namespace cuscope::ui
