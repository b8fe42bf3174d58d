// The text over a slice.
#include <algorithm>
#include <cmath>

#include "viewer/layers/readout.hpp"
#include "viewer/layers/slice.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

/// The room that a value takes, in ems.
double narrowestCell(Type type, Notation notation) {
    if (notation == Notation::decimal) return isFloat(type) ? 4 : std::max(2.2, 1.3 * sizeOf(type) + 0.8);
    return 0.5 * (notation == Notation::hex ? 2 : 8) * sizeOf(type) + (isComplex(type) ? 3.5 : 1.5);
}

/// An error says little as a 0 or a 1, or as bits, so then the cells have the two that were compared.
std::vector<Tensor> tensorsInCells(const Subject& subject) {
    const bool showsBoth =
        subject.error == Metric::tolerance || (subject.error && notationOf(subject) != Notation::decimal);
    if (!showsBoth) return {subject.frame->tensor};
    return {subject.probed.at(0).second, subject.probed.at(1).second};
}

/// The digits of a float that fit a cell, or 0 for all.
int digitsFor(double ems, Type type) {
    return ems > (type == Type::f64 ? 13 : 8) ? 0 : ems > 5.5 && sizeOf(type) > 2 ? 5 : 3;
}

std::vector<std::int64_t> channelsInCells(const Subject& subject) {
    return subject.reading.channels.empty() ? printedChannels(*subject.frame, subject.reading)
                                            : subject.reading.channels;
}

}  // namespace

void letterSides(Overlay& overlay, std::string_view sides, Rect region, double em) {
    const glm::dvec2 from(region.x, region.y);
    const glm::dvec2 to = from + glm::dvec2(region.width, region.height);
    const glm::dvec2 middle = (from + to) / 2.0;
    const std::array<glm::dvec2, 4> places{
        {{from.x + em, middle.y}, {to.x - em, middle.y}, {middle.x, from.y + em}, {middle.x, to.y - em}}};
    for (std::size_t i = 0; i < sides.size(); ++i)
        overlay.labels.push_back({places[i], {0.5, 0.5}, {{std::string(1, sides[i]), warningColour}}});
}

void Slice::annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const {
    const double ems = std::min(scale().x, scale().y) / subject_->em;
    const std::vector<Tensor> printed = tensorsInCells(*subject_);
    const auto fitsCell = [&](const Tensor& tensor) {
        return ems >= narrowestCell(tensor.type, notationOf(*subject_));
    };
    const bool hasRoom = std::ranges::all_of(printed, fitsCell) &&
                         ems >= static_cast<double>(channelsInCells(*subject_).size() * printed.size()) + 0.8;
    const bool hasGrid = subject_->style.number("grid.width") > 0 || subject_->style.number("grid.height") > 0;
    if (hasRoom || hasGrid) {
        for (const glm::i64vec2 tile : tilesInView()) {
            if (hasGrid) ruleGrid(overlay, tile);
            if (hasRoom) printValues(overlay, tile, ems, stream);
        }
    }
    if (!hasRoom) ringWorst(overlay);
    if (!subject_->reading.tiled.empty()) numberTiles(overlay);
    for (const int side : {0, 1}) printTicks(overlay, side);
    const std::string_view unit = unitOf(*subject_->frame);
    if (ticksOf(*subject_, axes_[0]) == nullptr) {
        overlay.rulers.push_back(
            {region_, subject_->frame->spacing[order_.axes[0]] / scale().x, unit.empty() ? "texels" : unit});
    }
    letterSides(overlay, sides(), region_, subject_->em);

    const std::optional<Index> element = cursor && contains(*cursor) ? elementUnder(*cursor) : std::nullopt;
    if (!element) return;
    describeTexel(overlay, *subject_, *element, stream);
}

/// A line at every multiple of the user's size along the stored axes, if those are a few pixels apart.
void Slice::ruleGrid(Overlay& overlay, glm::i64vec2 tile) const {
    const double width = subject_->style.number("grid.width").value_or(0);
    const glm::i64vec2 size(width, subject_->style.number("grid.height").value_or(width));
    const auto [from, to] = partInView(tile);
    for (const int side : {0, 1}) {
        const auto step = static_cast<double>(size[side]);
        if (step * scale()[side] < 4) continue;
        const double phase = order_.flips[side] ? static_cast<double>(tiles_[side] % size[side]) : 0;
        const double first = std::floor((from[side] - phase) / step) + 1;
        for (int i = 0; phase + (first + i) * step < to[side]; ++i) {
            std::array ends{from, to};
            for (glm::dvec2& place : ends) {
                place[side] = phase + (first + i) * step;
                place = glm::round(toPane(cornerOf(tile) + place));
            }
            overlay.lines.push_back({ends[0], ends[1], rgba8(255, 255, 255, 70), 1, region_});
        }
    }
}

void Slice::ringWorst(Overlay& overlay) const {
    const std::optional<Index>& worst = subject_->worst;
    if (!worst) return;
    const Reading& reading = subject_->reading;
    for (std::size_t axis = 0; axis < worst->size(); ++axis) {
        const bool isInView =
            axis == axes_[0] || axis == axes_[1] || reading.isTiled(axis) || reading.axes.names[axis] == "c";
        if (!isInView && (*worst)[axis] != reading.position[axis]) return;
    }
    if (const glm::dvec2 centre = toPane(positionOf(*worst) + 0.5); contains(centre)) overlay.rings.push_back(centre);
}

/// Each tile that has room for it gets its index. Smaller ones get that of every few rows and columns, at the edges.
void Slice::numberTiles(Overlay& overlay) const {
    const double em = subject_->em;
    const bool twoAxes = subject_->reading.tiled.size() == 2;
    const glm::dvec2 pixels = cornerOf({1, 1}) * scale();
    if (std::min(pixels.x, pixels.y) >= (twoAxes ? 6 : 4.5) * em) {
        for (const glm::i64vec2 tile : tilesInView()) {
            const Index element = elementOf(tile, {0, 0});
            std::string number;
            for (const std::size_t axis : subject_->reading.tiled)
                number += (number.empty() ? "" : ", ") + tickAt(*subject_, axis, element[axis]);
            overlay.labels.push_back({toPane(cornerOf(tile)), {0, 0}, {{number}}});
        }
        return;
    }
    const auto [first, end] = spanInView();
    for (int side = twoAxes ? 0 : 1; side < 2; ++side) {
        const auto every =
            static_cast<std::int64_t>(roundStep(std::max(1.0, (side == 0 ? 4 : 2.5) * em / pixels[side])));
        for (std::int64_t i = (first[side] + every - 1) / every * every; i < end[side]; i += every) {
            glm::dvec2 place = toPane(cornerOf({0, 0}));
            place[side] += (static_cast<double>(i) + 0.5) * pixels[side];
            // Outside the grid, if the pane has room there.
            const bool outside = place[1 - side] > (side == 0 ? 1.2 : 3) * em;
            place[1 - side] = std::max(0.0, place[1 - side] - (outside ? 0.2 * em : 0));
            glm::dvec2 anchor(outside ? 1 : 0);
            anchor[side] = 0.5;
            overlay.labels.push_back({place, anchor, {{std::to_string(twoAxes ? i : i * grid_.columns), dimColour}}});
        }
    }
}

/// Along the top or the left of the picture, or of the pane if that edge is out of view. As many as have room.
void Slice::printTicks(Overlay& overlay, int side) const {
    if (ticksOf(*subject_, axes_[side]) == nullptr) return;
    const double em = subject_->em;
    const glm::dvec2 topLeft(region_.x, region_.y);
    const glm::dvec2 bottomRight = topLeft + glm::dvec2(region_.width, region_.height);
    const double edge = toPane({0, 0})[1 - side];
    const bool isOutside = edge - topLeft[1 - side] > 3 * em;
    const auto every = static_cast<std::int64_t>(std::ceil(1.15 * em / scale()[side]));
    const auto [first, end] = spanInView();
    if (every > tiles_[side] && tiles_.z > 1) return;
    for (glm::i64vec2 tile(0); (tile[side] = std::max(tile[side], first[side])) < end[side]; ++tile[side]) {
        const auto inView = [&](glm::dvec2 pixel) { return (toPicture(pixel) - cornerOf(tile))[side]; };
        const auto from = static_cast<std::int64_t>(std::max(0.0, inView(topLeft))) / every * every;
        for (std::int64_t i = from; i < tiles_[side] && static_cast<double>(i) < inView(bottomRight); i += every) {
            glm::dvec2 place = toPane(cornerOf(tile) + static_cast<double>(i) + 0.5);
            place[1 - side] = isOutside ? edge - 0.2 * em : topLeft[1 - side];
            glm::dvec2 anchor(isOutside ? 1 : 0);
            anchor[side] = 0.5;
            overlay.labels.push_back(
                {place,
                 anchor,
                 {{tickAt(*subject_, *axes_[side], order_.flips[side] ? tiles_[side] - 1 - i : i)}},
                 side == 0 ? Overlay::Label::Style::upright : Overlay::Label::Style::backed,
                 region_});
        }
    }
}

/// Only the texels in view are read back.
void Slice::printValues(Overlay& overlay, glm::i64vec2 tile, double ems, cudaStream_t stream) const {
    const Frame& frame = *subject_->frame;
    const auto [from, to] = partInView(tile);
    const glm::i64vec2 first = glm::floor(from);
    const glm::i64vec2 count = glm::i64vec2(glm::ceil(to)) - first;
    if (count.x == 0 || count.y == 0) return;

    const std::vector<Tensor> tensors = tensorsInCells(*subject_);
    const std::vector<std::int64_t> channels = channelsInCells(*subject_);
    std::vector<Probe> probes;
    for (const Tensor& tensor : tensors) {
        View visible = paintingOf(tensor, 1).view;
        visible.size = {count.x, count.y};
        for (const std::int64_t channel : channels) {
            Index element = elementOf(tile, first);
            if (const std::optional<std::size_t> axis = frame.axes.find("c")) element[*axis] = channel;
            visible.data = addressOf(tensor, element);
            probes.emplace_back(visible, stream);
        }
    }
    const Notation notation = notationOf(*subject_);
    const auto rounded = [&](std::size_t line, std::int64_t i) {
        return probes[line].text(i, notation, digitsFor(ems, tensors[line / channels.size()].type));
    };
    for (std::int64_t i = 0; i < count.x * count.y; ++i) {
        const glm::dvec2 texel = first + glm::i64vec2(i % count.x, i / count.x);
        Overlay::Label label{
            toPane(cornerOf(tile) + texel + 0.5), {0.5, 0.5}, {}, Overlay::Label::Style::backed, region_};
        for (std::size_t line = 0; line < probes.size(); ++line) {
            // A value and its reference look the same only if they are.
            const std::size_t twin = (line + channels.size()) % probes.size();
            const bool needsAllDigits =
                twin != line && rounded(line, i) == rounded(twin, i) && probes[line].text(i) != probes[twin].text(i);
            label.lines.push_back({needsAllDigits ? probes[line].text(i) : rounded(line, i),
                                   line < channels.size() ? nameOfChannel(frame, channels[line]).colour : dimColour});
        }
        overlay.labels.push_back(std::move(label));
    }
}

}  // namespace cuscope::viewer
