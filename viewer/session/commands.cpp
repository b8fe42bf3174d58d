#include "viewer/session/commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iterator>
#include <numbers>
#include <sstream>

#include "kernels/src/tone.hpp"
#include "viewer/layers/presets.hpp"
#include "viewer/session/live_sources.hpp"
#include "viewer/session/navigation.hpp"

namespace cuscope::viewer {
namespace {

std::vector<std::string> wordsOf(std::string_view text) {
    std::istringstream stream{std::string(text)};
    return {std::istream_iterator<std::string>(stream), {}};
}

/// Paired chords go forward, then back.
int direction(int chord) { return chord % 2 == 0 ? 1 : -1; }

/// Steps round a cycle of `count` indices or enumerators.
template <class T>
T cycled(T value, int step, std::size_t count) {
    const auto length = static_cast<std::int64_t>(count);
    return static_cast<T>((static_cast<std::int64_t>(value) + step + length) % length);
}

/// Rounds to the step, so that going up and down again returns exactly.
void nudge(float& value, int chord, float step, float lo, float hi) {
    value = std::clamp((std::round(value / step) + static_cast<float>(direction(chord))) * step, lo, hi);
}

void stepSource(Session& session, int chord) {
    if (const std::size_t count = session.library.size())
        session.select(cycled(session.state.current, direction(chord), count));
}

void stepChannel(Session& session, int chord) {
    const Scene scene = session.scene();
    if (!scene.shown || scene.shown->view.channels == 1) return;
    const int next = cycled(scene.channel.value_or(-1) + 1, direction(chord), scene.shown->view.channels + 1);
    session.state.channel = next == 0 ? std::nullopt : std::optional(next - 1);
}

void stepItem(Session& session, int chord) {
    const Scene scene = session.scene();
    if (!scene.source) return;
    session.state.item = std::clamp<std::int64_t>(scene.item + direction(chord), 0, scene.source->items - 1);
}

void stepColormap(Session& session, int chord) {
    session.state.colormap = cycled(session.scene().display.colormap, direction(chord), colormapTable().size());
}

void stepComparison(Session& session, int chord) {
    session.setCompareMode(cycled(session.state.compareMode, direction(chord), compareModeNames.size()));
}

/// One image has no modes but those of its comparison.
void stepMode(Session& session, int chord) {
    const Scene scene = session.scene();
    if (!scene.source) return;
    if (scene.isDepth || scene.source->depth) return session.setFlatDepth(!session.state.cloud.flat);
    if (scene.cloud) {
        PointColour colour = scene.cloud->colour;
        do {
            colour = cycled(colour, direction(chord), pointColourNames.size());
        } while (!hasColouring(scene, colour));
        return session.setPointColour(colour);
    }
    if (scene.source->kind == Kind::volume)
        return session.setMode(cycled(scene.mode, direction(chord), modeNames.size()));
    if (scene.source->view.size.z > 1) return session.setMode(scene.mode == Mode::grid ? Mode::slice : Mode::grid);
    if (scene.comparison) stepComparison(session, chord);
}

void stepUp(Session& session, int) {
    if (const std::optional<CloudScene> cloud = session.scene().cloud)
        session.state.cloud.up = cycled(cloud->up, 1, upNames.size());
}

void toggleOverlay(Session& session, int) {
    bool& shown = session.scene().cloud ? session.state.cloud.guides : session.state.showLabels;
    shown = !shown;
}

void stepStrength(Session& session, int chord) {
    const std::optional<CloudScene> cloud = session.scene().cloud;
    if (!cloud) return nudge(session.state.labelOpacity, chord, 0.05f, 0, 1);
    session.state.cloud.size = std::clamp(cloud->style.size + direction(chord), 1, largestPoint);
}

void stepPreset(Session& session, int) {
    const auto inUse =
        std::find_if(presets.begin(), presets.end(), [&](const Preset& p) { return session.state.range == p.range(); });
    const Preset& next = inUse == presets.end() || inUse + 1 == presets.end() ? presets.front() : inUse[1];
    session.state.range = next.range();
    session.notify(fmt::format("CT window: {}", next.name));
}

void normalize(Session& session, int) {
    const Scene scene = session.rangedScene();
    if (!scene.shown) return;
    session.state.range = scene.cloud ? std::nullopt : std::optional(scene.shown->extremes(scene.channel));
    session.state.exposure = session.state.offset = 0;
}

void resetDisplay(Session& session, int) {
    ViewState& state = session.state;
    state.range.reset();
    state.rangeLocked = false;
    state.exposure = state.offset = 0;
    state.gamma = 1;
    state.colormap.reset();
    state.channel.reset();
}

void toggleLock(Session& session, int) {
    const Scene scene = session.rangedScene();
    if (!scene.shown) return;
    session.state.range = scene.range;
    session.state.rangeLocked = !session.state.rangeLocked;
}

void fit(Session& session, int) {
    session.state.camera.reset();
    session.state.focus = {};
    session.state.cloud.ball.reset();
    session.state.cloud.pan = {};
    session.state.orbit = session.state.cloud.orbit = {};
    session.state.radiography.magnification = 1;
}

void togglePlay(Session& session, int) {
    const bool isLive = session.library.size() > 0 && session.library[session.state.current].origin == Origin::live;
    if (isLive) toggleFrozen(session);
    session.state.playing = !isLive && !session.state.playing;
}

void reload(Session& session, int) {
    for (const std::size_t index : session.neededSources()) session.library.reload(index);
}

// clang-format off
constexpr Command commands[] = {
    {"1-9", "choose a source", "1 2 3 4 5 6 7 8 9", [](Session& s, int i) { s.select(i); }},
    {"Down/Up, S/W", "next or previous source", "down up s w", stepSource},
    {"Shift+1-9", "choose the reference, or let it go",
     "shift+1 shift+2 shift+3 shift+4 shift+5 shift+6 shift+7 shift+8 shift+9",
     [](Session& s, int i) { s.toggleReference(i); }},
    {"Right/Left, D/A", "next or previous channel", "right left d a", stepChannel},
    {"PageDown/PageUp", "next or previous slice, or image of a batch", "pagedown pageup",
     [](Session& s, int i) { stepSlice(s, direction(i), false); }},
    {"Shift+PageDown/PageUp", "next or previous volume of a batch", "shift+pagedown shift+pageup", stepItem},
    {"X", "slice across the next axis", "x", [](Session& s, int) { s.state.axis = cycled(s.state.axis, 1, 3); }},
    {"Space", "play or pause; freeze a live source", "space", togglePlay},
    {"K", "keep a copy as the reference", "k", [](Session& s, int) { pinCurrent(s); }},
    {"Drag", "pan, orbit, or move the crosshair", "", nullptr},
    {"Right drag", "window and level of a scan; pan a cloud", "", nullptr},
    {"Middle drag", "pan the three planes", "", nullptr},
    {"Scroll, +/-", "zoom at the cursor", "+ - =",
     [](Session& s, int i) { zoomBy(s, std::pow(std::numbers::sqrt2, direction(i))); }},
    {"F", "fit", "f", fit},
    {"Ctrl+0", "one pixel a texel", "ctrl+0", [](Session& s, int) { zoomToActualSize(s); }},
    {"J", "jump to the next NaN or infinity", "j", [](Session& s, int) { jumpToNonFinite(s); }},
    {"E, Shift+E", "exposure up or down", "e shift+e", [](Session& s, int i) { nudge(s.state.exposure, i, 0.5f, -100, 100); }},
    {"O, Shift+O", "offset up or down", "o shift+o", [](Session& s, int i) { nudge(s.state.offset, i, 0.1f, -100, 100); }},
    {"G, Shift+G", "gamma up or down", "g shift+g", [](Session& s, int i) { nudge(s.state.gamma, i, 0.1f, 0.1f, 10); }},
    {"N", "normalize the range to the samples", "n", normalize},
    {"P", "next CT window", "p", stepPreset},
    {"L", "lock the range across sources", "l", toggleLock},
    {"R", "reset the display", "r", resetDisplay},
    {"C, Shift+C", "next or previous colour map", "c shift+c", stepColormap},
    {"M, Shift+M", "next or previous mode", "m shift+m", stepMode},
    {"V, Shift+V", "next or previous kind of comparison", "v shift+v", stepComparison},
    {"T", "show or hide the labels, or a cloud's grid", "t", toggleOverlay},
    {"[, ]", "fainter or stronger labels; smaller or larger points", "] [", stepStrength},
    {"U", "a cloud's next up axis", "u", stepUp},
    {"Ctrl+S", "save the view as a PNG", "ctrl+s", [](Session& s, int) { s.saveRequested = true; }},
    {"Ctrl+R", "reload", "ctrl+r", reload},
    {"Ctrl+B", "show or hide the panel", "ctrl+b", [](Session& s, int) { s.showPanel = !s.showPanel; }},
    {"?", "show or hide these keys", "? escape", [](Session& s, int i) { s.showHelp = i == 0 && !s.showHelp; }},
    {"Q, Ctrl+Q", "quit", "q ctrl+q", [](Session& s, int) { s.quitRequested = true; }},
};
// clang-format on

std::pair<const Command*, int> findChord(std::string_view chord) {
    for (const Command& command : commands) {
        const std::vector<std::string> chords = wordsOf(command.chords);
        const auto found = std::find(chords.begin(), chords.end(), chord);
        if (found != chords.end()) return {&command, static_cast<int>(found - chords.begin())};
    }
    return {nullptr, 0};
}

}  // namespace

std::span<const Command> commandTable() { return commands; }

bool press(Session& session, std::string_view chord) {
    const auto [command, index] = findChord(chord);
    if (command != nullptr) command->run(session, index);
    return command != nullptr;
}

std::vector<std::string> parseKeys(std::string_view text) {
    std::vector<std::string> chords = wordsOf(text);
    for (std::string& chord : chords) {
        for (char& c : chord) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
        if (findChord(chord).first == nullptr) {
            throw InputError(fmt::format("\"{}\" is not a key; --help lists them", chord));
        }
    }
    return chords;
}

}  // namespace cuscope::viewer
