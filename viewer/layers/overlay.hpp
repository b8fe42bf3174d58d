#pragma once

#include <glm/glm.hpp>

#include <string>
#include <vector>

#include "kernels/src/painting.hpp"
#include "viewer/base/action.hpp"

// What a layer says of itself, as plain data that the user interface draws.

namespace cuscope::viewer {

constexpr Rgba8 textColour = rgba8(224, 227, 232);
constexpr Rgba8 dimColour = rgba8(140, 147, 158);
constexpr Rgba8 accentColour = rgba8(104, 168, 255);
constexpr Rgba8 warningColour = rgba8(240, 190, 90);
constexpr Rgba8 ruleColour = rgba8(45, 49, 58);

struct Text {
    std::string words;
    Rgba8 colour = textColour;
};

/// What lies over a pane's picture. Positions are in pixels of the pane.
struct Overlay {
    struct Label {
        enum class Style { bare, backed, large };

        glm::dvec2 position;
        glm::dvec2 anchor;  ///< The point of the label that lies there, from 0 to 1 on each axis.
        std::vector<Text> lines;
        Style style = Style::backed;
        std::optional<Rect> clip;
    };
    struct Line {
        glm::dvec2 from;
        glm::dvec2 to;
        Rgba8 colour;
    };

    std::vector<Line> lines;
    std::vector<glm::dvec2> rings;
    std::vector<Label> labels;

    std::vector<std::vector<Text>> probe;  ///< Rows about what is under the cursor.
    std::string status;                    ///< The zoom, or the like.
};

/// A row of the panel. Using it runs the action, with the new value or the chosen word as one more argument.
struct Control {
    enum class Type { note, choice, buttons, slider, number, toggle };

    Type type;
    std::string label;
    Action action;
    double value = 0;  ///< Of a choice or buttons: the place of the current word.
    Range limits;
    std::vector<std::string_view> words;
    float speed = 0;  ///< How much a number changes for each pixel that it is dragged.

    static Control note(std::string text) { return {Type::note, std::move(text)}; }
    static Control toggle(std::string label, Action action, bool on) {
        return {Type::toggle, std::move(label), std::move(action), on ? 1.0 : 0.0};
    }
    static Control slider(std::string label, Action action, std::int64_t value, std::int64_t lo, std::int64_t hi) {
        return {Type::slider, std::move(label), std::move(action), static_cast<double>(value),
                Range{static_cast<double>(lo), static_cast<double>(hi)}};
    }
    static Control number(std::string label, Action action, double value, Range limits, float speed) {
        return {Type::number, std::move(label), std::move(action), value, limits, {}, speed};
    }
    static Control choice(std::string label, Action action, std::string_view current,
                          std::vector<std::string_view> words) {
        const auto place = static_cast<double>(std::ranges::find(words, current) - words.begin());
        return {Type::choice, std::move(label), std::move(action), place, {}, std::move(words)};
    }
};

}  // namespace cuscope::viewer
