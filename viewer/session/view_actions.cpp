#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "viewer/session/actions.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

using Needs = ActionRow::Needs;

constexpr double highestIndex = 0x1p36;

/// Tiles stay on the axes that are still index axes.
void arrange(Session& session, const Axes& axes) {
    if (session.currentSource()->frame->depthImage) throw InputError("the axes of a depth image are fixed");
    validate(axes, session.layer()->subject().frame->tensor);
    Arrangement next{axes, session.pane().arrangement().tiled};
    std::erase_if(next.tiled, [&](std::size_t axis) { return !axes.isIndex(axis); });
    session.chosenArrangements[session.current] = next;
}

/// A third axis takes the place of the outer of the two.
void setTiled(Session& session, PaneState& state, const Action& action) {
    const Reading& reading = session.layer()->subject().reading;
    const std::optional<std::size_t> axis = reading.axes.find(action.text());
    if (!axis || !reading.axes.isIndex(*axis))
        throw InputError(fmt::format("there is no index axis {}", action.text()));
    std::vector<std::size_t> tiled = reading.tiled;
    std::erase_if(tiled, [&](std::size_t other) { return other == *axis || !reading.axes.isIndex(other); });
    if (action.number(1) != 0) {
        if (tiled.size() == 2) tiled.erase(tiled.begin());
        tiled.insert(std::ranges::upper_bound(tiled, *axis), *axis);
    }
    session.chosenArrangements[session.current] = {reading.axes, tiled};
    // With no mode chosen, each source is a grid if it has tiles.
    state.setMode(Mode::slice);
    state.mode.reset();
}

void setIndices(Session& session, PaneState& state, const Action& action) {
    const Frame& frame = *session.layer()->subject().frame;
    Index index;
    for (std::size_t i = 0; i < action.size(); ++i) index.push_back(action.integer(i));
    validate(frame.axes, frame.tensor, index);
    for (std::size_t i = 0; i < index.size(); ++i) state.index[frame.axes.names[frame.axes.indexAxes()[i]]] = index[i];
}

void setSlice(Session& session, PaneState& state, const Action& action) {
    state.slice = static_cast<std::int64_t>(numberWithin(action, 0, highestIndex));
    session.layOut();
    if (session.layer() == nullptr) return;
    const Reading& reading = session.layer()->subject().reading;
    if (reading.sliceAxis) state.index.erase(reading.axes.names[*reading.sliceAxis]);
}

void stepAcross(Session& session, PaneState& state, const Action&) {
    session.layOut();
    const int now = session.layer() != nullptr ? session.layer()->subject().reading.plane.axes[2] : 2;
    state.across = cycled(state.across.value_or(now), 1, 3);
}

/// Along the index axis that lies just outside the slices.
void stepItem(Session& session, PaneState& state, const Action& action) {
    const Subject& subject = session.layer()->subject();
    if (const std::vector<std::size_t> outer = outerAxesOf(*subject.frame); !outer.empty())
        subject.reading.step(state, outer.back(), subject.frame->tensor.shape[outer.back()], action.integer(), false);
}

/// One image has no modes but those of its comparison.
void stepMode(Session& session, PaneState& state, const Action& action) {
    if (const FramePtr& frame = session.currentSource()->frame; frame->depthImage) {
        // A cloud's range is in metres, and its image's in samples.
        state.cloud.flat = !state.cloud.flat;
        const double scale = state.cloud.flat ? 1.0 / frame->depthCamera.scale : frame->depthCamera.scale;
        if (std::optional<Range>& range = state.display.range) range = {range->lo * scale, range->hi * scale};
        return state.display.releaseRange();
    }
    if (!session.layer()->stepMode(state, static_cast<int>(action.integer())) && session.comparison)
        session.act(Action("step-comparison", action.number()));
}

/// Brings an element into view, large enough to read.
void reveal(Session& session, PaneState& state, const Index& element) {
    const Subject& subject = session.layer()->subject();
    if (subject.frame->kind() == Kind::points) return;
    subject.reading.moveTo(state, element);
    if (subject.frame->channels() > 4) state.display.channels = {element[subject.frame->axes.find("c").value()]};
    if (needsVolume(subject.reading.mode)) state.setMode(Mode::slice);
    session.layOut();
    if (session.layer() != nullptr) session.layer()->reveal(state);
}

void revealElement(Session& session, PaneState& state, const Action& action) {
    const Index& shape = session.layer()->subject().frame->tensor.shape;
    Index element;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        element.push_back(std::llround(numberWithin(action, 0, static_cast<double>(shape[axis] - 1), axis)));
    reveal(session, state, element);
}

void jumpToNonFinite(Session& session, PaneState& state, const Action&) {
    const Subject& subject = session.layer()->subject();
    const Frame& frame = *subject.frame;
    if (frame.kind() == Kind::points) return;
    // One visit serves all the channels of a texel.
    const std::int64_t start = (session.lastNonFinite.value_or(-1) + 1) * frame.channels() % elementCount(frame.tensor);
    const std::optional<std::int64_t> found = find(inStandardOrder(frame), Oddity::notFinite, start, session.stream);
    session.lastNonFinite.reset();
    if (!found) return session.notify("There is no NaN or infinity");

    session.lastNonFinite = *found / frame.channels();
    const Index element = elementAt(*found, frame);
    session.notify("Not finite at " + indexText(element));
    reveal(session, state, element);
}

void fit(Session&, PaneState& state, const Action&) {
    state.camera.reset();
    state.planes = {};
    state.cloud.framing.reset();
    state.cloud.pan = {};
    state.orbit = state.cloud.orbit = {};
    state.radiography.magnification = 1;
}

/// To so many pixels a texel.
void zoomTo(Session& session, PaneState& state, const Action& action) {
    const double zoom = numberWithin(action, 1e-12, 512);
    session.layer()->zoomToActualSize(state, session.cursorInPane());
    if (zoom == 1) return;
    session.layOut();
    if (session.layer() != nullptr) session.layer()->zoom(state, zoom, session.cursorInPane());
}

/// The left button moves a wipe, or measures, or does what the layer has for it. False if it does none of those.
bool point(Session& session, PaneState& state, bool isPress) {
    if (!session.grip || session.grip->button != Button::left) return false;
    const std::optional<glm::dvec2> cursor = session.pane().local(session.cursor);
    const Layer& layer = *session.layer();
    if (session.holdsWipe) {
        if (cursor) session.wipe = cursor->x / static_cast<double>(layer.subject().size.x);
        return true;
    }
    if (auto& [tool, ends] = state.measurement; tool != Tool::none && layer.hasTool(tool)) {
        const std::optional<Spot> spot = cursor ? layer.spotAt(*cursor, session.stream) : std::nullopt;
        if (isPress) ends.reset();
        if (spot) ends = {ends ? ends->front() : *spot, *spot};
        return true;
    }
    const std::optional<Action> action = cursor ? layer.actionAt(*cursor) : std::nullopt;
    if (action) session.act(*action);
    return action.has_value();
}

void drag(Session& session, glm::dvec2 distance) {
    if (point(session, session.pane().state, false)) return;
    Drag moved = session.grip.value_or(Drag{});
    moved.distance = distance;
    moved.cursor = session.cursorInPane();
    session.layer()->drag(session.pane().state, moved);
}

/// Among three planes a press alone moves the crosshair.
void grab(Session& session, PaneState& state, const Action& action) {
    session.grip = {.button = static_cast<Button>(action.integer()),
                    .start = session.cursorInPane().value_or(glm::dvec2(0))};
    const std::optional<Cutout>& cutout = session.pane().cutout();
    session.holdsWipe = cutout && session.compareMode == CompareMode::wipe &&
                        std::abs(session.grip->start.x - static_cast<double>(cutout->left)) <= session.em;
    if (point(session, state, true)) return;
    if (session.layer()->subject().reading.mode == Mode::mpr && session.grip->button == Button::left)
        drag(session, {0, 0});
}

void setRadiographLengths(Session&, PaneState& state, const Action& action) {
    if (!(action.real(0) > 0 && action.real(1) > 0))
        throw InputError("a radiograph's distance and pitch must be above 0");
    state.radiography.distance = action.real(0);
    state.radiography.pitch = action.real(1);
}

glm::vec3 vectorIn(const Action& action, std::size_t first) {
    return {action.real(first), action.real(first + 1), action.real(first + 2)};
}

// clang-format off
using S = Session&;
using P = PaneState&;
using A = const Action&;
constexpr ActionRow rows[] = {
    {"axes", Needs::frame, [](S s, P, A a) { arrange(s, Axes::parse(a.text())); }},
    {"role", Needs::frame, [](S s, P, A a) {
        const Axes original = usefulArrangement(*s.currentSource()->frame).axes;
        arrange(s, withRole(s.pane().arrangement().axes, a.integer(), a.text(1), original));
    }},
    {"tile", Needs::frame, setTiled},
    {"index", Needs::nothing, [](S, P p, A a) { p.index[a.text()] = static_cast<std::int64_t>(numberWithin(a, 0, highestIndex, 1)); }},
    {"indices", Needs::frame, setIndices},
    {"slice", Needs::nothing, setSlice},
    {"step-slice", Needs::layer, [](S s, P p, A a) { s.layer()->stepSlice(p, static_cast<int>(a.integer()), false, s.cursorInPane()); }},
    {"step-item", Needs::frame, stepItem},
    {"across", Needs::nothing, [](S, P p, A a) { p.across = choiceOf<int>(a.text(), std::array<std::string_view, 3>{"x", "y", "z"}); }},
    {"step-across", Needs::nothing, stepAcross},
    {"radiological", Needs::nothing, [](S, P p, A) { p.radiological = true; }},
    {"square-texels", Needs::nothing, [](S, P p, A) { p.squareTexels = true; }},
    {"mode", Needs::nothing, [](S, P p, A a) { p.setMode(choiceOf<Mode>(a.text(), modeNames)); }},
    {"step-mode", Needs::frame, stepMode},
    {"reveal", Needs::frame, revealElement},
    {"next-non-finite", Needs::frame, jumpToNonFinite},

    {"grab", Needs::layer, grab},
    {"drag", Needs::layer, [](S s, P, A a) { drag(s, {a.number(0), a.number(1)}); }},
    {"release", Needs::nothing, [](S s, P, A) { s.grip.reset(); }},
    {"zoom", Needs::layer, [](S s, P p, A a) { s.layer()->zoom(p, a.number(), s.cursorInPane()); }},
    {"zoom-to", Needs::layer, zoomTo},
    {"fit", Needs::nothing, fit},
    {"orbit", Needs::nothing, [](S, P p, A a) { p.orbit = p.cloud.orbit = {a.real(0), a.real(1), a.real(2)}; }},

    {"drr", Needs::nothing, setRadiographLengths},
    {"pose", Needs::nothing, [](S, P p, A a) { p.radiography.position = vectorIn(a, 0), p.radiography.degrees = vectorIn(a, 3); }},
    {"pose-degrees", Needs::nothing, [](S, P p, A a) { p.radiography.degrees[static_cast<int>(a.integer())] = a.real(1); }},
    {"hounsfield", Needs::nothing, [](S, P p, A a) { p.radiography.hounsfield = a.number() != 0; }},

    {"up", Needs::nothing, [](S, P p, A a) { p.cloud.up = choiceOf<int>(a.text(), upNames); }},
    {"step-up", Needs::layer, [](S s, P p, A) { s.layer()->stepUpAxis(p); }},
};
// clang-format on

}  // namespace

std::span<const ActionRow> viewActions() { return rows; }

}  // namespace cuscope::viewer
