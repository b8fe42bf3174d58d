#include "viewer/layers/layer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {
namespace {

/// The key M goes round the modes from `slice` to `grid`, and leaves out `plot`.
constexpr std::size_t cycledModes = 7;

/// Alpha that is zero everywhere was never written. Bytes that are all opaque are faster to draw without it.
Alpha alphaOf(const Frame& frame) {
    if (!frame.alpha) return Alpha::opaque;
    const ChannelStatistics& last = frame.statistics[frame.colourChannels()];
    if ((last.min == 0 && last.max == 0) || (frame.tensor.type == Type::u8 && last.min == 255)) return Alpha::opaque;
    return frame.premultiplied ? Alpha::premultiplied : Alpha::keep;
}

}  // namespace

void nudge(float& value, int steps, float step, float lo, float hi) {
    value = std::clamp((std::round(value / step) + static_cast<float>(steps)) * step, lo, hi);
}

void Layer::layOut(Subject subject) {
    subject_ = std::move(subject);
    guests_.clear();
    frame();
}

std::uint64_t Layer::revision() const {
    std::uint64_t latest = revision_;
    for (const Layer* guest : guests_) latest = std::max(latest, guest->revision_);
    return latest;
}

ColourBar Layer::colourBar() const {
    return {subject_.title, display_, usesLookupTable(subject_) ? subject_.frame->lookupTable : std::vector<Rgba8>{}};
}

void Layer::shade(Range fitted, std::string_view quantity, Colormap usual) {
    const Frame& frame = *shown();
    const DisplayState state = subject_.error == Metric::tolerance ? DisplayState{} : subject_.state.display;
    const std::vector<std::int64_t> channels = shownChannels();
    if (subject_.arrival && !frame.range && !state.range) {
        const int error = subject_.error ? static_cast<int>(*subject_.error) : -1;
        const Range percents = state.percentiles.value_or(Range{});
        fitted =
            smoother_.follow(fmt::format("{} {} {} {} {} {} {} {}", subject_.source, quantity, subject_.title, error,
                                         nameOf(frame.tensor.type), frame.channels(), percents.lo, percents.hi),
                             *subject_.arrival, fitted);
    } else {
        smoother_.reset();
    }
    range_ = state.range.value_or(fitted);

    // Centring on zero would undo a range that lies to one side of it.
    Colormap suggested = subject_.look.colormap.value_or(usual);
    if (suggested == Colormap::diverging && !(range_.lo < 0 && range_.hi > 0)) suggested = usual;
    const Colormap colormap =
        subject_.error == Metric::signedError ? Colormap::diverging : frame.colormap.value_or(suggested);

    if (const double reach = std::max(-range_.lo, range_.hi);
        suggested == Colormap::diverging && !state.range && !state.colormap && !frame.colormap)
        range_ = {-reach, reach};

    const bool isAlpha = frame.alpha && channels == std::vector<std::int64_t>{frame.colourChannels()};
    display_ = frame.inverted ? Range{range_.hi, range_.lo} : range_;
    display_.exposure = state.exposure;
    display_.offset = state.offset;
    display_.gamma = state.gamma;
    display_.logarithmic = state.logarithmic;
    display_.srgb = frame.linearLight && !isAlpha;
    display_.colormap = state.colormap.value_or(colormap);
    display_.alpha = channels.empty() ? alphaOf(frame) : Alpha::opaque;
    display_.markNonFinite = true;
    if (subject_.linkedDisplay) {
        display_ = *subject_.linkedDisplay;
        range_ = display_.range;
    }
}

bool Layer::adjustWindow(PaneState& state, const Drag& drag) const {
    if (drag.button != Button::right || !subject_.frame->isScan()) return false;
    const glm::dvec2 share = drag.distance / static_cast<double>(subject_.size.y);
    const double half = (range_.hi / 2 - range_.lo / 2) * std::exp2(3 * share.x);
    const double level = range_.lo / 2 + range_.hi / 2 + 2 * half * share.y;
    if (std::isfinite(std::abs(level) + std::abs(half)) && level - half != level + half)
        state.display.range = {level - half, level + half};
    return true;
}

void fillWith(Rgba8 colour, const Tensor& any, const Target& target, Rect region, cudaStream_t stream) {
    // Every pixel lies outside this texel, so it is never read.
    const View texel = View::packed(any.data, Type::u8, {}, 1, target.memory);
    engineFor(target.memory).render({texel, {}, {2, 2}, region, {}, colour}, target, stream);
}

void Layer::paintBackground(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const {
    fillWith(background, subject_.frame->tensor, target, region, stream);
}

void Layer::stepSlice(PaneState& state, int steps, bool wrap, std::optional<glm::dvec2>) const {
    const Frame& frame = *subject_.frame;
    const Reading& reading = subject_.reading;
    std::optional<std::size_t> axis = reading.sliceAxis;
    // A grid shows all of its own axis, so the next one outside it moves.
    for (const std::size_t outer : outerAxesOf(frame)) {
        if (frame.kind() == Kind::image && reading.isTiled(*reading.sliceAxis) && !reading.isTiled(outer)) axis = outer;
    }
    if (axis) reading.step(state, *axis, frame.tensor.shape[*axis], steps, wrap);
}

void Layer::normalize(PaneState& state) const { state.display.range = shown()->extremes(shownChannels()); }

void Layer::stepStrength(PaneState& state, int steps) const { nudge(state.labelOpacity, steps, 0.05f, 0, 1); }

bool Layer::stepMode(PaneState& state, int steps) const {
    const Reading& reading = subject_.reading;
    if (state.mode == Mode::plot) {
        state.setMode(Mode::slice);
    } else if (subject_.frame->kind() == Kind::volume) {
        state.setMode(cycled(reading.mode, steps, cycledModes));
    } else if (reading.sliceAxis) {
        state.setMode(reading.mode == Mode::grid ? Mode::slice : Mode::grid);
    } else {
        return false;
    }
    return true;
}

bool Layer::play(PaneState& state) const {
    const std::optional<std::size_t> stack = stackAxisOf(*subject_.frame);
    if (!stack || subject_.frame->tensor.shape[*stack] <= 1) return false;
    stepSlice(state, 1, true, std::nullopt);
    return true;
}

std::vector<Control> Layer::modeControls() const {
    const Frame& frame = *subject_.frame;
    std::vector<Control> controls;
    if (frame.orientation || frame.spacing != std::array<double, 3>{1, 1, 1}) {
        const auto [x, y, z] = frame.spacing;
        controls.push_back(Control::note(frame.kind() == Kind::volume
                                             ? fmt::format("{:.4g} x {:.4g} x {:.4g} mm", x, y, z)
                                             : fmt::format("{:.4g} x {:.4g} mm", x, y)));
    }
    // An image is tiled from its axes, and a photograph is no more than a slice.
    std::vector<std::string_view> modes{modeNames.begin(), modeNames.end()};
    if (frame.kind() != Kind::volume) modes = {subject_.reading.mode == Mode::grid ? "grid" : "slice", "plot"};
    if (!subject_.look.plot && (frame.plain || frame.kind() == Kind::volume || subject_.reading.mode == Mode::plot))
        controls.push_back(Control::choice("Mode", Action("mode"), wordFor(subject_.reading.mode, modeNames), modes));
    return controls;
}

}  // namespace cuscope::viewer
