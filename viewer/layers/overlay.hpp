#pragma once

#include <glm/glm.hpp>

#include <string>
#include <vector>

#include "kernels/src/painting.hpp"
#include "viewer/base/action.hpp"
#include "viewer/base/values.hpp"
#include "viewer/sources/measurements.hpp"

// What a layer says of itself, as plain data that the user interface draws.

namespace cuscope::viewer {

constexpr Rgba8 textColour = rgba8(224, 227, 232);
constexpr Rgba8 dimColour = rgba8(140, 147, 158);
constexpr Rgba8 accentColour = rgba8(104, 168, 255);
constexpr Rgba8 warningColour = rgba8(240, 190, 90);
constexpr Rgba8 ruleColour = rgba8(45, 49, 58);

constexpr Rgba8 withAlpha(Rgba8 colour, std::uint32_t alpha) { return (colour & 0xffffffU) | alpha << 24; }

struct Text {
    std::string words;
    Rgba8 colour = textColour;
};

/// Which colour stands for which value.
struct ColourBar {
    std::string title;
    Display display;
    std::vector<Rgba8> lookupTable{};

    /// At a share of the way from the bottom to the top.
    Rgba8 colourAt(double share) const;

    /// About so many round values, each with its share.
    std::vector<std::pair<double, double>> ticks(int count) const;
};

struct LegendRow {
    Rgba8 colour;
    std::string name;
    std::string size{};  ///< A label's area or volume.
};

/// What a measuring tool has found.
struct Measured {
    struct Figure {
        std::string name;
        std::vector<double> values;
        std::string unit{};
        Range within{};  ///< What the values are to be told apart in.

        /// The values in a few digits, and the unit.
        std::string brief() const;
    };

    std::vector<Figure> figures;
    Profile profile{};
    FramePtr region{};  ///< The statistics and the histogram of a rectangle.

    /// With tabs between the columns, and all the digits.
    std::string text() const;
};

/// What lies over a pane's picture. Positions are in pixels of the pane.
struct Overlay {
    struct Label {
        /// An upright one reads from the bottom to the top, and has one line.
        enum class Style { bare, backed, large, upright };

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
        double width = 1;
        std::optional<Rect> clip{};
    };
    struct Ruler {
        Rect region;
        double unitsPerPixel;
        std::string_view unit;
    };

    std::vector<Line> lines;
    std::vector<glm::dvec2> rings;
    std::vector<Label> labels;

    std::vector<std::vector<Text>> probe;  ///< Rows about what is under the cursor.
    std::string status;                    ///< The zoom, or the like.
    std::optional<Measured> measured;

    // What explains the picture in a figure.
    std::vector<ColourBar> colourBars;
    std::vector<Ruler> rulers;
    std::vector<LegendRow> legend;
};

/// A row of the panel. Using it runs the action, with the new value or the chosen word as one more argument.
struct Control {
    enum class Type { note, choice, buttons, slider, realSlider, number, toggle };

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

/// A heading of the panel, with its rows.
struct Section {
    std::string title;
    std::vector<Control> controls;
};

}  // namespace cuscope::viewer
