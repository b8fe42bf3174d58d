#include "viewer/session/keys.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <iterator>
#include <numbers>
#include <sstream>

namespace cuscope::viewer {
namespace {

std::vector<std::string> wordsOf(std::string_view text) {
    std::istringstream stream{std::string(text)};
    return {std::istream_iterator<std::string>(stream), {}};
}

/// Paired chords go forward, then back.
int direction(int chord) { return chord % 2 == 0 ? 1 : -1; }

// clang-format off
constexpr KeyRow rows[] = {
    {"1-9", "choose a source", "1 2 3 4 5 6 7 8 9", [](int i) { return Action("select-nth", i); }},
    {"Down/Up, S/W", "next or previous source", "down up s w", [](int i) { return Action("step-source", direction(i)); }},
    {"Shift+1-9", "choose or clear the reference",
     "shift+1 shift+2 shift+3 shift+4 shift+5 shift+6 shift+7 shift+8 shift+9",
     [](int i) { return Action("toggle-nth-reference", i); }},
    {"Right/Left, D/A", "next or previous channel", "right left d a", [](int i) { return Action("step-channel", direction(i)); }},
    {"PageDown/PageUp", "next or previous slice, or image of a batch", "pagedown pageup",
     [](int i) { return Action("step-slice", direction(i)); }},
    {"Shift+PageDown/PageUp", "next or previous place on the next outer axis", "shift+pagedown shift+pageup",
     [](int i) { return Action("step-item", direction(i)); }},
    {"X", "slice across the next axis", "x", [](int) { return Action("step-across"); }},
    {"Space", "play or pause; freeze a live source", "space", [](int) { return Action("toggle-play"); }},
    {"Shift+Right/Left", "next or previous step of the history", "shift+right shift+left",
     [](int i) { return Action("step-time", direction(i)); }},
    {"Home, End", "first or newest step", "home end", [](int i) { return Action(i == 0 ? "seek-first" : "seek-newest"); }},
    {"B", "compare each frame with the one before", "b", [](int) { return Action("toggle-previous"); }},
    {"I, Shift+I", "next rank of a job, or all ranks together", "i shift+i",
     [](int i) { return Action(i == 0 ? "next-rank" : "toggle-all-ranks"); }},
    {"K", "keep a copy as the reference", "k", [](int) { return Action("pin"); }},
    {"Drag", "pan, orbit, or move the crosshair", "", nullptr},
    {"Right drag", "window and level of a scan; pan a cloud", "", nullptr},
    {"Middle drag", "pan the three planes", "", nullptr},
    {"Scroll, +/-", "zoom at the cursor", "+ - =", [](int i) { return Action("zoom", std::pow(std::numbers::sqrt2, direction(i))); }},
    {"F", "fit", "f", [](int) { return Action("fit"); }},
    {"Ctrl+0", "zoom to 100%", "ctrl+0", [](int) { return Action("zoom-to", 1); }},
    {"J", "jump to the next NaN or infinity", "j", [](int) { return Action("next-non-finite"); }},
    {"Shift+J", "jump to the next worst element of a comparison", "shift+j", [](int) { return Action("next-worst"); }},
    {"E, Shift+E", "exposure up or down", "e shift+e", [](int i) { return Action("step-exposure", direction(i)); }},
    {"O, Shift+O", "offset up or down", "o shift+o", [](int i) { return Action("step-offset", direction(i)); }},
    {"G, Shift+G", "gamma up or down", "g shift+g", [](int i) { return Action("step-gamma", direction(i)); }},
    {"N, Shift+N", "fit the range to all samples, or to the middle 98%", "n shift+n",
     [](int i) { return Action(i == 0 ? "normalize" : "toggle-percentiles"); }},
    {"P", "next CT window", "p", [](int) { return Action("step-ct-window"); }},
    {"L", "lock the range across sources", "l", [](int) { return Action("toggle-lock"); }},
    {"Shift+L", "log scale", "shift+l", [](int) { return Action("toggle-log"); }},
    {"R", "reset the display", "r", [](int) { return Action("reset-display"); }},
    {"C, Shift+C", "next or previous colour map", "c shift+c", [](int i) { return Action("step-colormap", direction(i)); }},
    {"M, Shift+M", "next or previous mode", "m shift+m", [](int i) { return Action("step-mode", direction(i)); }},
    {"V, Shift+V", "next or previous kind of comparison", "v shift+v", [](int i) { return Action("step-comparison", direction(i)); }},
    {"Shift+T", "mark what is out of tolerance, or show the ULP error", "shift+t", [](int) { return Action("step-tolerance-mode"); }},
    {"Shift+X", "next size of a grid of tiles", "shift+x", [](int) { return Action("step-grid"); }},
    {"Shift+H", "numbers as decimal, hex or bits", "shift+h", [](int) { return Action("step-notation"); }},
    {"Shift+B", "side by side, wipe, checkerboard or flicker", "shift+b", [](int) { return Action("step-pairing"); }},
    {"Y, Shift+Y", "sources in panes, or in one 3D scene", "y shift+y",
     [](int i) { return Action(i == 0 ? "toggle-panes" : "toggle-together"); }},
    {"Ctrl+Y", "link the ranges of the panes, or not", "ctrl+y", [](int) { return Action("link-ranges"); }},
    {"H", "show or hide boxes, heat and other layers", "h", [](int) { return Action("toggle-layers"); }},
    {"Z, Shift+Z", "next measuring tool; fit the range to the rectangle", "z shift+z",
     [](int i) { return Action(i == 0 ? "step-tool" : "fit-range-to-region"); }},
    {"Ctrl+C", "copy what is measured, as text", "ctrl+c", [](int) { return Action("copy"); }},
    {"T", "show or hide the labels, or a cloud's grid", "t", [](int) { return Action("toggle-guides"); }},
    {"[, ]", "fainter or stronger labels; smaller or larger points", "] [", [](int i) { return Action("step-strength", direction(i)); }},
    {"U", "a cloud's next up axis", "u", [](int) { return Action("step-up"); }},
    {"Ctrl+S", "save the view as a PNG", "ctrl+s", [](int) { return Action("save"); }},
    {"Ctrl+E, Ctrl+Shift+E", "save an annotated figure, or the array as .npy", "ctrl+e ctrl+shift+e",
     [](int i) { return Action(i == 0 ? "save-figure" : "save-array"); }},
    {"Ctrl+Shift+S", "save the history as a recording", "ctrl+shift+s", [](int) { return Action("save-history"); }},
    {"Ctrl+R", "reload; in a browser, Alt+R", "ctrl+r", [](int) { return Action("reload"); }},
    {"Ctrl+W", "close the source; in a browser, Alt+W", "ctrl+w", [](int) { return Action("close"); }},
    {"Ctrl+B", "show or hide the panel", "ctrl+b", [](int) { return Action("toggle-panel"); }},
    {"?", "show or hide these keys", "? escape", [](int i) { return Action(i == 0 ? "toggle-help" : "close-help"); }},
    {"Q, Ctrl+Q", "quit", "q ctrl+q", [](int) { return Action("quit"); }},
};
// clang-format on

}  // namespace

std::span<const KeyRow> keyTable() { return rows; }

std::optional<Action> actionFor(std::string_view chord) {
    for (const KeyRow& row : rows) {
        const std::vector<std::string> chords = wordsOf(row.chords);
        const auto found = std::ranges::find(chords, chord);
        if (found != chords.end()) return row.action(static_cast<int>(found - chords.begin()));
    }
    return std::nullopt;
}

std::vector<Action> parseKeys(std::string_view text) {
    std::vector<Action> actions;
    for (std::string& chord : wordsOf(text)) {
        for (char& c : chord) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        const std::optional<Action> action = actionFor(chord);
        if (!action) throw InputError(fmt::format("\"{}\" is not a key; --help lists them", chord));
        actions.push_back(*action);
    }
    return actions;
}

}  // namespace cuscope::viewer
