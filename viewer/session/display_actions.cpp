#include <fmt/format.h>

#include <algorithm>

#include "kernels/src/tone.hpp"
#include "viewer/session/actions.hpp"
#include "viewer/session/ct_windows.hpp"

namespace cuscope::viewer {
namespace {

using Needs = ActionRow::Needs;

/// C goes round these, and no colour map that is added later.
constexpr std::size_t cycledColormaps = 4;

/// With no numbers, the range is the source's own again.
void setRange(Session&, PaneState& state, const Action& action) {
    state.display.range.reset();
    if (action.size() > 0) state.display.range = visibleRange(Display(action.number(0), action.number(1)));
}

void setPercentiles(Session&, PaneState& state, const Action& action) {
    const Range percents{numberWithin(action, 0, 100, 0), numberWithin(action, 0, 100, 1)};
    if (percents.lo >= percents.hi) throw InputError("the first percentile must be below the second");
    state.display.percentiles = percents;
    state.display.range.reset();
}

void togglePercentiles(Session& session, PaneState& state, const Action&) {
    if (!state.display.percentiles || state.display.range) return session.act(Action("percentiles", 1, 99));
    state.display.percentiles.reset();
}

void normalize(Session& session, PaneState& state, const Action&) {
    session.layer()->normalize(state);
    state.display.exposure = state.display.offset = 0;
}

void toggleLock(Session& session, PaneState& state, const Action&) {
    state.display.range = session.layer()->range();
    state.display.rangeLocked = !state.display.rangeLocked;
}

void stepCtWindow(Session& session, PaneState& state, const Action&) {
    const auto inUse =
        std::ranges::find_if(ctWindows, [&](const CtWindow& w) { return state.display.range == w.range(); });
    const CtWindow& next = inUse == ctWindows.end() || inUse + 1 == ctWindows.end() ? ctWindows.front() : inUse[1];
    state.display.range = next.range();
    session.notify(fmt::format("CT window: {}", next.name));
}

void setColormap(Session&, PaneState& state, const Action& action) {
    // Only an unknown name reaches `choiceOf`, for its error.
    const std::optional<Colormap> named = colormapNamed(action.text());
    state.display.colormap = named ? *named : choiceOf<Colormap>(action.text(), colormapNames());
    state.display.asLabels.reset();
}

void stepColormap(Session& session, PaneState& state, const Action& action) {
    session.layOut();
    const bool shown = session.layer() != nullptr && session.layer()->subject().frame;
    const Colormap now = shown ? session.layer()->display().colormap : Colormap::grey;
    const bool inCycle = static_cast<std::size_t>(now) < cycledColormaps;
    state.display.colormap = inCycle ? cycled(now, action.integer(), cycledColormaps) : Colormap::grey;
    state.display.asLabels.reset();
}

void setChannels(Session&, PaneState& state, const Action& action) {
    if (action.size() == 2 || action.size() > 3)
        throw InputError("one channel is shown, or three as red, green and blue");
    std::vector<std::int64_t> channels;
    for (std::size_t i = 0; i < action.size(); ++i)
        channels.push_back(static_cast<std::int64_t>(numberWithin(action, 0, 0x1p20, i)));
    state.display.channels = channels;
}

/// All the channels together come before the first.
void stepChannel(Session& session, PaneState& state, const Action& action) {
    const Subject& subject = session.layer()->subject();
    if (subject.frame->channels() == 1) return;
    const std::vector<std::int64_t>& now = subject.reading.channels;
    const std::int64_t next = cycled(now.size() == 1 ? now[0] + 1 : 0, action.integer(), subject.frame->channels() + 1);
    state.display.channels.assign(next == 0 ? 0 : 1, next - 1);
}

float within(const Action& action, float least, float most) {
    return static_cast<float>(numberWithin(action, least, most));
}

// clang-format off
using S = Session&;
using P = PaneState&;
using A = const Action&;
int steps(A a) { return static_cast<int>(a.integer()); }
constexpr ActionRow rows[] = {
    {"range", Needs::nothing, setRange},
    {"lock-range", Needs::nothing, [](S, P p, A a) { p.display.rangeLocked = a.number() != 0; }},
    {"toggle-lock", Needs::range, toggleLock},
    {"normalize", Needs::range, normalize},
    {"percentiles", Needs::nothing, setPercentiles},
    {"toggle-percentiles", Needs::nothing, togglePercentiles},
    {"range-per-tile", Needs::nothing, [](S, P p, A a) { p.display.rangePerTile = a.number() != 0; }},
    {"step-ct-window", Needs::nothing, stepCtWindow},
    {"toggle-log", Needs::nothing, [](S, P p, A) { p.display.logarithmic = !p.display.logarithmic; }},
    {"reset-display", Needs::nothing, [](S, P p, A) { p.display = {}; }},

    {"exposure", Needs::nothing, [](S, P p, A a) { p.display.exposure = within(a, -100, 100); }},
    {"offset", Needs::nothing, [](S, P p, A a) { p.display.offset = within(a, -100, 100); }},
    {"gamma", Needs::nothing, [](S, P p, A a) { p.display.gamma = within(a, 0.1f, 10); }},
    {"step-exposure", Needs::nothing, [](S, P p, A a) { nudge(p.display.exposure, steps(a), 0.5f, -100, 100); }},
    {"step-offset", Needs::nothing, [](S, P p, A a) { nudge(p.display.offset, steps(a), 0.1f, -100, 100); }},
    {"step-gamma", Needs::nothing, [](S, P p, A a) { nudge(p.display.gamma, steps(a), 0.1f, 0.1f, 10); }},

    {"colormap", Needs::nothing, setColormap},
    {"step-colormap", Needs::nothing, stepColormap},
    {"as-labels", Needs::nothing, [](S, P p, A a) { p.display.asLabels = a.number() != 0; }},
    {"channels", Needs::nothing, setChannels},
    {"step-channel", Needs::frame, stepChannel},
    {"complex", Needs::nothing, [](S, P p, A a) {
        p.complexPart = choiceOf<ComplexPart>(a.text(), complexPartNames);
        p.display.releaseRange();
    }},

    {"labels", Needs::nothing, [](S, P p, A a) { p.showLabels = a.number() != 0; }},
    {"label-opacity", Needs::nothing, [](S, P p, A a) { p.labelOpacity = within(a, 0, 1); }},
    {"label-outlines", Needs::nothing, [](S, P p, A a) { p.labelOutlines = a.number() != 0; }},
    {"toggle-guides", Needs::layer, [](S s, P p, A) { s.layer()->toggleGuides(p); }},
    {"step-strength", Needs::layer, [](S s, P p, A a) { s.layer()->stepStrength(p, steps(a)); }},

    {"point-colour", Needs::nothing, [](S, P p, A a) {
        p.cloud.colour = choiceOf<PointColour>(a.text(), pointColourNames);
        p.display.releaseRange();
    }},
    {"point-size", Needs::nothing, [](S, P p, A a) { p.cloud.size = static_cast<int>(numberWithin(a, 1, largestPoint)); }},
    {"eye-dome", Needs::nothing, [](S, P p, A a) { p.cloud.eyeDome = a.number() != 0; }},
    {"guides", Needs::nothing, [](S, P p, A a) { p.cloud.guides = a.number() != 0; }},
    {"splats", Needs::nothing, [](S, P p, A a) { p.cloud.splats = a.number() != 0; }},
};
// clang-format on

}  // namespace

std::span<const ActionRow> displayActions() { return rows; }

}  // namespace cuscope::viewer
