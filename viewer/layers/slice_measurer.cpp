#include "viewer/layers/slice_measurer.hpp"

#include <algorithm>

namespace cuscope::viewer {
namespace {

Extent texelOf(const Index& element, const Frame& frame) {
    const auto along = [&](int i) {
        return frame.axes.find(spaceAxes[i]) ? element[*frame.axes.find(spaceAxes[i])] : 0;
    };
    return {along(0), along(1), along(2)};
}

/// The item that an element is in, with the one chosen channel or else up to four.
Part itemAround(const Index& element, const Subject& subject) {
    const Frame& frame = *subject.frame;
    Part item{.tensor = frame.tensor, .axes = frame.axes, .alpha = false};
    for (const std::size_t axis : frame.axes.indexAxes()) item.tensor = narrowed(item.tensor, axis, element[axis]);
    const std::vector<std::int64_t>& chosen = subject.reading.channels;
    if (const std::optional<std::size_t> axis = frame.axes.find("c"))
        item.tensor = chosen.size() == 1 ? narrowed(item.tensor, *axis, chosen[0])
                                         : narrowed(item.tensor, *axis, 0, frame.view().channels);
    return item;
}

std::vector<double> coordinatesOf(glm::dvec3 place, const Frame& frame) {
    if (frame.kind() == Kind::volume || frame.orientation) return {place.x, place.y, place.z};
    return {place.x, place.y};
}

Measured measureLine(const Subject& subject, const Part& item, Extent from, Extent to, cudaStream_t stream) {
    const Frame& frame = *subject.frame;
    const std::string unit(unitOf(frame).empty() ? "texels" : unitOf(frame));
    const auto placeOf = [&](Extent texel) {
        return coordinatesOf(voxelsToWorld(frame) * glm::dvec4(texel.x, texel.y, texel.z, 1), frame);
    };
    if (from == to) return {{{"position", placeOf(from), unit}}};
    return {{{"distance", {distanceBetween(frame, from, to)}, unit},
             {"from", placeOf(from), unit},
             {"to", placeOf(to), unit}},
            profileOf(item.view(), from, to, stream)};
}

Measured measureRectangle(const Subject& subject, const Part& item, Extent from, Extent to, cudaStream_t stream) {
    const Frame& frame = *subject.frame;
    const Extent first{std::min(from.x, to.x), std::min(from.y, to.y), std::min(from.z, to.z)};
    const Extent size{std::abs(to.x - from.x) + 1, std::abs(to.y - from.y) + 1, std::abs(to.z - from.z) + 1};
    Measured measured{{}, {}, regionOf(item, first, size, stream)};
    const Frame& region = *measured.region;
    // A flat region has no range of its own.
    const Range within = std::ranges::max({frame.bounds(), region.bounds()}, {}, digitsFor);
    measured.figures = {{"mean", {}, "", within}, {"std"}, {"min", {}, "", within}, {"max", {}, "", within}};
    for (std::int64_t c = 0; c < region.channels(); ++c) {
        const ChannelStatistics& s = region.statistics[c];
        const std::array values{s.mean, standardDeviationOf(region, c, stream), s.min, s.max};
        for (std::size_t i = 0; i < values.size(); ++i) measured.figures[i].values.push_back(values[i]);
    }
    const auto inTexels = [&](Extent e) {
        std::vector<double> numbers{static_cast<double>(e.x), static_cast<double>(e.y), static_cast<double>(e.z)};
        numbers.resize(frame.kind() == Kind::volume ? 3 : 2);
        return numbers;
    };
    measured.figures.insert(measured.figures.end(),
                            {{"corner", inTexels(first), "texels"}, {"size", inTexels(size), "texels"}});
    if (!unitOf(frame).empty()) {
        std::vector<double> sides = inTexels(size);
        for (std::size_t axis = 0; axis < sides.size(); ++axis) sides[axis] *= frame.spacing[axis];
        measured.figures.push_back({"size", sides, "mm"});
    }
    if (const std::int64_t odd = region.nanCount() + region.infCount(); odd > 0)
        measured.figures.push_back({"not finite", {static_cast<double>(odd)}});
    return measured;
}

}  // namespace

Index elementOf(const Spot& spot, const Subject& subject) {
    Index element = subject.reading.position;
    for (const auto& [name, position] : spot.index) {
        if (const std::optional<std::size_t> axis = subject.reading.axes.find(name))
            element[*axis] = std::clamp<std::int64_t>(position, 0, subject.frame->tensor.shape[*axis] - 1);
    }
    return element;
}

void SliceMeasurer::prepare(const Subject& subject, cudaStream_t stream) {
    const auto& [tool, ends] = subject.state.measurement;
    measured_ = nullptr;
    if (tool == Tool::none || !ends || !ends->front().index.contains("w") || subject.em == 0) return results_.reset();
    ends_ = {elementOf(ends->front(), subject), elementOf(ends->back(), subject)};
    for (const std::size_t axis : subject.reading.axes.indexAxes()) ends_.back()[axis] = ends_.front()[axis];
    measured_ = &results_.get({subject.frame, tool, ends_, subject.reading.channels}, [&] {
        const auto measure = subject.state.measurement.tool == Tool::line ? measureLine : measureRectangle;
        return measure(subject, itemAround(ends_.front(), subject), texelOf(ends_.front(), *subject.frame),
                       texelOf(ends_.back(), *subject.frame), stream);
    });
}

void SliceMeasurer::annotate(const Subject& subject, std::span<const Slice> slices, Overlay& overlay) const {
    if (measured_ == nullptr) return;
    overlay.measured = *measured_;
    const Tool tool = subject.state.measurement.tool;
    for (const Slice& slice : slices) {
        // It is drawn in the slices that it passes through.
        const int normal = slice.order().axes[2];
        const auto depthOf = [&](const Index& element) { return texelOf(element, *subject.frame)[normal]; };
        const auto [nearest, furthest] = std::minmax({depthOf(ends_.front()), depthOf(ends_.back())});
        const std::int64_t shown = depthOf(subject.reading.position);
        if (slice.tileCount() == 1 && (shown < nearest || shown > furthest)) continue;

        const glm::dvec2 a = slice.positionOf(ends_.front());
        const glm::dvec2 b = slice.positionOf(ends_.back());
        drawMeasurement(overlay, tool, slice.toPane(tool == Tool::line ? a + 0.5 : glm::min(a, b)),
                        slice.toPane(tool == Tool::line ? b + 0.5 : glm::max(a, b) + 1.0), *measured_, subject.em,
                        slice.region());
    }
}

void drawMeasurement(Overlay& overlay, Tool tool, glm::dvec2 from, glm::dvec2 to, const Measured& measured, double em,
                     Rect clip) {
    std::vector<glm::dvec2> path{from, to};
    if (tool == Tool::rectangle) path = {from, {to.x, from.y}, to, {from.x, to.y}, from};
    if (tool == Tool::line) overlay.rings.insert(overlay.rings.end(), {from, to});
    // A dark line under the bright one shows on any picture.
    for (const auto& [colour, width] : {std::pair(rgba8(0, 0, 0, 160), em / 4), std::pair(warningColour, em / 10)}) {
        for (std::size_t i = 1; i < path.size(); ++i)
            overlay.lines.push_back({path[i - 1], path[i], colour, width, clip});
    }
    const Measured::Figure& first = measured.figures.front();
    // Near an edge, the label leans inwards.
    const glm::dvec2 share = (to - glm::dvec2(clip.x, clip.y)) / glm::dvec2(clip.width, clip.height);
    const bool isAbove = (1 - share.y) * static_cast<double>(clip.height) < 2 * em;
    overlay.labels.push_back({glm::dvec2(to.x, to.y + (isAbove ? -0.6 : 0.6) * em),
                              {std::clamp(share.x, 0.0, 1.0), isAbove ? 1 : 0},
                              {{first.name + ' ' + first.brief(), warningColour}},
                              Overlay::Label::Style::backed,
                              clip});
}

}  // namespace cuscope::viewer
