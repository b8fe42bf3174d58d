#include <fmt/format.h>

#include "viewer/session/actions.hpp"

namespace cuscope::viewer {
namespace {

using Needs = ActionRow::Needs;

void setPanes(Session& session, PaneState&, const Action& action) {
    const Extent grid{action.integer(0), action.integer(1)};
    if (std::min(grid.x, grid.y) < 1 || std::max(grid.x, grid.y) > mostPanes || grid.count() > mostPanes)
        throw InputError(fmt::format("there are 1 to {} panes", mostPanes));
    session.layout.grid = grid;
    session.layout.grouping = grid.count() > 1 ? Grouping::panes : Grouping::single;
}

void toggleGrouping(Session& session, Grouping grouping) {
    session.layout.grouping = session.group().grouping == grouping ? Grouping::single : grouping;
    if (session.layout.grid && session.layout.grid->count() == 1) session.layout.grid.reset();
}

/// Adds a source to those that are shown, or takes it away.
void toggleChosen(Session& session, PaneState&, const Action& action) {
    const SourceId id = action.integer();
    if (!session.library.contains(id) || session.current == 0) return;
    const PaneLayout::Group group = session.group();
    std::set chosen(group.sources.begin(), group.sources.end());
    if (chosen.erase(id) == 0) chosen.insert(id);
    if (chosen.empty()) return;
    if (!chosen.contains(session.current)) session.select(*chosen.begin());
    if (chosen.size() < 2) chosen.clear();
    session.layout = {.chosen = chosen, .linksRanges = session.layout.linksRanges};
    if (chosen.empty()) session.layout.grouping = Grouping::single;
    if (!chosen.empty() && group.grouping == Grouping::together) session.layout.grouping = Grouping::together;
}

/// The mouse acts on the pane that it is over.
void focus(Session& session, PaneState&, const Action&) {
    session.layOut();
    if (const Pane* hovered = session.hoveredPane(); hovered != nullptr && session.grouping == Grouping::panes)
        session.select(hovered->source);
}

void stepTool(Session& session, PaneState& state, const Action&) {
    Tool tool = state.measurement.tool;
    do {
        tool = cycled(tool, 1, toolNames.size());
    } while (!session.layer()->hasTool(tool));
    state.measurement = {tool};
}

/// Between two texels, each given as x and y, or as x, y and z.
void measure(PaneState& state, Tool tool, const Action& action) {
    std::array<Spot, 2> ends;
    const std::size_t axes = action.size() / 2;
    for (std::size_t i = 0; i < 2 * axes; ++i)
        ends.at(i / axes).index[std::string(spaceAxes.at(i % axes))] = action.integer(i);
    state.measurement = {tool, ends};
}

void fitRangeToRegion(Session& session, PaneState& state, const Action&) {
    const std::optional<Measured>& measured = session.pane().overlay().measured;
    if (!measured || !measured->region) return session.notify("Z chooses the rectangle, and a drag then draws one.");
    state.display.range = measured->region->extremes();
    state.display.exposure = state.display.offset = 0;
}

/// The measurements, or else the sizes of the labels, or else what the probe says.
void copy(Session& session, PaneState&, const Action&) {
    std::string text;
    for (const Pane& pane : session.panes) {
        const Overlay& overlay = pane.overlay();
        if (session.pane().overlay().measured && !overlay.measured) continue;
        std::string own = overlay.measured ? overlay.measured->text() : "";
        for (const LegendRow& row : overlay.legend) {
            if (!overlay.measured && !row.size.empty()) own += row.name + '\t' + row.size + '\n';
        }
        for (const std::vector<Text>& row : own.empty() ? overlay.probe : decltype(overlay.probe){}) {
            for (const Text& part : row) own += part.words + (&part == &row.back() ? '\n' : '\t');
        }
        if (!own.empty()) text += pane.layer()->subject().name + '\n' + own;
    }
    session.notify(text.empty() ? "There is nothing to copy. Z chooses a measuring tool." : "Copied");
    if (!text.empty()) session.copyRequested = text;
}

/// Goes round 8 to 128 texels, and none.
void stepGrid(Session& session, PaneState& state, const Action&) {
    const double now = session.layer()->subject().style.number("grid.width").value_or(0);
    const double next = now < 8 ? 8 : now < 128 ? 2 * std::exp2(std::floor(std::log2(now))) : 0;
    for (const char* key : {"grid.width", "grid.height"}) state.style.set(key, next);
    session.notify(next > 0 ? fmt::format("A grid of {0}x{0}", next) : "No grid");
}

void stepNotation(Session& session, PaneState& state, const Action&) {
    const Notation next = cycled(notationOf(session.layer()->subject()), 1, notationNames.size());
    state.style.set("numbers.notation", std::string(wordFor(next, notationNames)));
    session.notify(fmt::format("Numbers as {}", wordFor(next, notationNames)));
}

// clang-format off
using S = Session&;
using P = PaneState&;
using A = const Action&;
constexpr ActionRow rows[] = {
    {"panes", Needs::nothing, setPanes},
    {"grouping", Needs::nothing, [](S s, P, A a) { s.layout.grouping = choiceOf<Grouping>(a.text(), groupingNames); }},
    {"toggle-panes", Needs::nothing, [](S s, P, A) { toggleGrouping(s, Grouping::panes); }},
    {"toggle-together", Needs::nothing, [](S s, P, A) { toggleGrouping(s, Grouping::together); }},
    {"toggle-chosen", Needs::nothing, toggleChosen},
    {"link-ranges", Needs::nothing, [](S s, P, A a) { s.layout.linksRanges = a.size() > 0 ? a.number() != 0 : !s.layout.linksRanges; }},
    {"focus", Needs::nothing, focus},
    {"wipe", Needs::nothing, [](S s, P, A a) { s.wipe = numberWithin(a, 0, 1); }},
    {"flicker", Needs::nothing, [](S s, P, A) { s.isFlickered = !s.isFlickered; }},

    {"style", Needs::nothing, [](S, P p, A a) { p.style.set(a.text(), a.argument(1)); }},
    {"step-grid", Needs::frame, stepGrid},
    {"step-notation", Needs::frame, stepNotation},
    {"toggle-layers", Needs::nothing, [](S, P p, A) { p.showLayers = !p.showLayers; }},
    {"point-column", Needs::nothing, [](S, P p, A a) {
        p.style.set("points.column", a.number());
        p.cloud.colour = PointColour::values;
        p.display.releaseRange();
    }},

    {"tool", Needs::nothing, [](S, P p, A a) { p.measurement = {choiceOf<Tool>(a.text(), toolNames)}; }},
    {"step-tool", Needs::frame, stepTool},
    {"measure-line", Needs::nothing, [](S, P p, A a) { measure(p, Tool::line, a); }},
    {"measure-rectangle", Needs::nothing, [](S, P p, A a) { measure(p, Tool::rectangle, a); }},
    {"fit-range-to-region", Needs::frame, fitRangeToRegion},
    {"copy", Needs::layer, copy},
};
// clang-format on

}  // namespace

std::span<const ActionRow> layerActions() { return rows; }

}  // namespace cuscope::viewer
