#include "viewer/layers/reading.hpp"

#include <algorithm>

namespace cuscope::viewer {
namespace {

Mode modeFor(const Frame& frame, const Arrangement& arrangement, const PaneState& state, bool hasSlices) {
    const Mode wanted = state.mode.value_or(arrangement.tiled.empty() ? Mode::slice : Mode::grid);
    if (frame.kind() == Kind::points) return Mode::slice;
    if (frame.kind() == Kind::volume) return wanted;
    return needsVolume(wanted) || (wanted == Mode::grid && !hasSlices) ? Mode::slice : wanted;
}

/// A scan opens in the plane in which it was taken, if its slices are thick, and else in the axial one.
AxisOrder planeFor(const Frame& frame, const PaneState& state) {
    const bool volume = frame.kind() == Kind::volume;
    if (!state.radiological || !frame.orientation) return AxisOrder::across(volume ? state.across.value_or(2) : 2);

    const std::array<AxisOrder, 3> planes = planesOf(frame);
    int across = planes.front().axes[2];
    for (int axis = 0; axis < 3; ++axis) {
        if (frame.spacing[axis] > 1.5 * frame.spacing[across]) across = axis;
    }
    across = !volume ? 2 : state.across.value_or(state.slice || frame.length("d") == 1 ? 2 : across);
    return *std::ranges::find(planes, across, [](const AxisOrder& plane) { return plane.axes[2]; });
}

}  // namespace

Reading Reading::of(const Frame& frame, const Arrangement& arrangement, const PaneState& state,
                    const std::optional<Index>& start) {
    const bool volume = frame.kind() == Kind::volume;
    const std::vector<std::int64_t>& shape = frame.tensor.shape;
    Reading reading{.axes = frame.axes, .position = Index(shape.size())};
    reading.plane = planeFor(frame, state);
    reading.sliceAxis = volume ? frame.axes.find(spaceAxes.at(reading.plane.axes[2])) : stackAxisOf(frame);
    reading.mode = modeFor(frame, arrangement, state, reading.sliceAxis.has_value());
    if (reading.mode == Mode::grid) reading.tiled = arrangement.tiled;
    if (reading.mode == Mode::grid && reading.tiled.empty() && reading.sliceAxis) reading.tiled = {*reading.sliceAxis};

    const AxisOrder patient = state.radiological ? patientOrderOf(frame) : AxisOrder{};
    std::size_t given = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const std::string& name = frame.axes.names[axis];
        if (name == "c") continue;
        std::int64_t position = volume && !frame.axes.isIndex(axis) ? shape[axis] / 2 : 0;
        // Of an even number of slices, the same one is the middle whichever way they are stored.
        for (int i = 0; i < 3 && volume; ++i) {
            if (patient.flips[i] && name == spaceAxes.at(patient.axes[i])) position = shape[axis] - 1 - position;
        }
        if (start) position = (*start)[axis];
        if (frame.axes.isIndex(axis) && given < frame.index.size()) position = frame.index[given++];
        if (axis == reading.sliceAxis) position = state.slice.value_or(position);
        if (const auto chosen = state.index.find(name); chosen != state.index.end()) position = chosen->second;
        reading.position[axis] = std::max<std::int64_t>(0, std::min(position, shape[axis] - 1));
    }

    const std::vector<std::int64_t>& channels = state.display.channels;
    const auto exists = [&](std::int64_t channel) { return channel < frame.channels(); };
    if (frame.channels() > 1 && frame.kind() != Kind::points && std::ranges::all_of(channels, exists))
        reading.channels = channels;
    // Rays and lines take one of three chosen channels.
    if ((castsRays(reading.mode) || reading.mode == Mode::plot) && channels.size() == 3 && !reading.channels.empty())
        reading.channels.resize(1);
    return reading;
}

View Reading::viewOf(const Tensor& tensor) const {
    Tensor item = tensor;
    for (const std::size_t axis : axes.indexAxes()) item = narrowed(item, axis, position[axis]);
    if (channels.size() == 1) item = narrowed(item, *axes.find("c"), channels.front());
    return cuscope::viewOf(item, axes);
}

void Reading::step(PaneState& state, std::size_t axis, std::int64_t length, std::int64_t steps, bool wrap) const {
    if (length == 0) return;
    state.index[axes.names[axis]] =
        wrap ? cycled(position[axis], steps, length) : std::clamp<std::int64_t>(position[axis] + steps, 0, length - 1);
}

void Reading::moveTo(PaneState& state, const Index& element) const {
    for (std::size_t axis = 0; axis < element.size(); ++axis) {
        if (axes.names[axis] != "c") state.index[axes.names[axis]] = element[axis];
    }
}

Axes withRole(const Axes& axes, std::size_t axis, std::string_view role, const Axes& original) {
    Axes result = axes;
    const auto makeIndex = [&](std::size_t other) {
        std::string name = original.isIndex(other) ? original.names[other] : "";
        for (char spare = 'i'; name.empty() || result.find(name).value_or(other) != other; ++spare)
            name = spare == 'p' ? "" : std::string(1, spare);
        result.names[other] = name;
    };
    const std::optional<std::size_t> holder = axes.find(role);
    if (role.empty()) {
        if (!axes.isIndex(axis)) makeIndex(axis);
    } else {
        result.names[axis] = role;
        if (holder && holder != axis && axes.isIndex(axis)) makeIndex(*holder);
        if (holder && !axes.isIndex(axis)) result.names[*holder] = axes.names[axis];
    }
    // Points cannot do without their coordinates, or have axes in space.
    const bool inSpace = result.find("w") || result.find("h") || result.find("d");
    if (const std::optional<std::size_t> points = result.find("p"); points && (inSpace || !result.find("c")))
        makeIndex(*points);
    return Axes::parse(result.text());
}

}  // namespace cuscope::viewer
