// The values along w as a line, with ticks.
#include <algorithm>
#include <cmath>

#include "kernels/src/plot.hpp"
#include "viewer/layers/kinds.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/layers/scratch.hpp"

namespace cuscope::viewer {
namespace {

constexpr Rgba8 gridColour = rgba8(255, 255, 255, 22);

class PlotLayer final : public Layer {
public:
    bool prepare(const Drawing&, std::optional<glm::dvec2>, cudaStream_t) override {
        scratchBytes_ = scratch_.reserve<std::byte>(plotScratchBytes(plot_), plot_.values.memory);
        return false;
    }

    void paint(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const override {
        Plot plot = plot_;
        plot.region.x += region.x;
        plot.region.y += region.y;
        plot.background = background;
        if (plot.region != region) paintBackground(target, region, background, stream);
        paintPlot(plot, scratchBytes_, target, stream);
    }

    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const override {
        tickPositions(overlay);
        tickValues(overlay);
        const double position = cursor ? std::floor(plot_.first + (cursor->x - left()) * plot_.perPixel) : -1;
        if (position < 0 || position >= count() || cursor->x < left() || cursor->x >= right()) return;

        const Subject& s = subject();
        Index element = s.reading.position;
        if (const std::optional<std::size_t> axis = s.reading.axes.find("w")) {
            element[*axis] = mostExtremeUnder(std::floor(cursor->x), static_cast<std::int64_t>(position), stream);
            const double x = pixelOf(static_cast<double>(element[*axis]) + 0.5);
            overlay.lines.push_back({{x, top()}, {x, bottom()}, rgba8(255, 255, 255, 70)});
        }
        describeTexel(overlay, s, element, stream);
    }

    std::vector<Control> controls() const override {
        const Subject& s = subject();
        std::vector<Control> controls = modeControls();
        for (const auto& [name, title] : {std::pair("d", "Slice"), std::pair("h", "Row")}) {
            if (s.frame->length(name) == 1) continue;
            controls.push_back(Control::slider(title, Action("index", name),
                                               s.reading.position[*s.reading.axes.find(name)], 0,
                                               s.frame->length(name) - 1));
        }
        return controls;
    }

    void drag(PaneState& state, const Drag& drag) const override {
        move(state, camera_.centre.x - drag.distance.x / camera_.zoom, camera_.zoom);
    }

    void zoom(PaneState& state, double factor, std::optional<glm::dvec2> cursor) const override {
        const double zoom = std::clamp(camera_.zoom * factor, fitZoom(), std::max(fitZoom(), 128.0));
        const double offset = cursor ? cursor->x - (left() + right()) / 2 : 0;
        move(state, camera_.centre.x + offset / camera_.zoom - offset / zoom, zoom);
    }

    void zoomToActualSize(PaneState& state, std::optional<glm::dvec2> cursor) const override {
        zoom(state, 1 / camera_.zoom, cursor);
    }

    void reveal(PaneState& state) const override {
        if (const std::optional<std::size_t> axis = subject().reading.axes.find("w"))
            move(state, static_cast<double>(subject().reading.position[*axis]) + 0.5, std::max(camera_.zoom, 24.0));
    }

    void lead(PaneState& follower) const override { follower.camera = camera_; }

private:
    void frame() override {
        const Subject& s = subject();
        const Frame& frame = *s.frame;
        shade(s.isFixed ? s.fitted : frame.extremes(s.reading.channels), "line");

        View line = s.reading.viewOf(frame.tensor);
        const auto at = [&](std::string_view name) {
            return frame.axes.find(name) ? s.reading.position[*frame.axes.find(name)] : 0;
        };
        line = line.slice(at("d")).crop(0, at("h"), line.size.x, 1);

        // The margins hold the ticks' numbers.
        const auto margin = [&](double ems, int side) {
            return std::min<std::int64_t>(std::llround(ems * s.em), s.size[side] / 4);
        };
        plot_ = {.values = line, .thickness = static_cast<float>(std::max(1.5, s.em / 11))};
        plot_.region = {margin(5.5, 0), margin(3, 1), s.size.x - margin(5.5, 0) - margin(1.5, 0),
                        s.size.y - margin(3, 1) - margin(4.5, 1)};
        for (int c = 0; c < line.channels; ++c)
            plot_.colours[c] = line.channels == 1 ? accentColour : nameOfChannel(frame, c).colour;

        // A little room at both ends keeps the extremes in view.
        const auto [lo, hi] = display().range;
        plot_.logarithmic = display().logarithmic && lo > 0 && hi > 0;
        const double room = plot_.logarithmic ? std::pow(hi / lo, 0.03) : 0.06 * (hi / 2 - lo / 2);
        plot_.range = plot_.logarithmic ? Range{lo / room, hi * room} : Range{lo - room, hi + room};
        if (!std::isfinite(plot_.range.lo) || !std::isfinite(plot_.range.hi)) plot_.range = {lo, hi};

        const Extent picture{line.size.x, 0};  // No image has this size, so the two never share a camera.
        const std::optional<Camera>& chosen = s.state.camera;
        camera_ = chosen && chosen->picture == picture ? *chosen : Camera{{count() / 2, 0}, fitZoom(), picture};
        plot_.perPixel = 1 / camera_.zoom;
        plot_.first = camera_.centre.x - (right() - left()) / 2 / camera_.zoom;
    }

    double count() const { return static_cast<double>(plot_.values.size.x); }
    double left() const { return static_cast<double>(plot_.region.x); }
    double right() const { return static_cast<double>(plot_.region.x + plot_.region.width); }
    double top() const { return static_cast<double>(plot_.region.y); }
    double bottom() const { return static_cast<double>(plot_.region.y + plot_.region.height); }
    double fitZoom() const { return (right() - left()) / count(); }
    double pixelOf(double position) const { return left() + (position - plot_.first) * camera_.zoom; }

    /// The line always fills the plot from side to side.
    void move(PaneState& state, double centre, double zoom) const {
        const double half = std::min((right() - left()) / zoom, count()) / 2;
        state.camera = {{std::clamp(centre, half, count() - half), 0}, zoom, camera_.picture};
    }

    /// Of the values in a column of pixels, the one furthest from the mean, so that the probe finds a spike.
    std::int64_t mostExtremeUnder(double column, std::int64_t nearest, cudaStream_t stream) const {
        const auto first = static_cast<std::int64_t>(std::max(0.0, plot_.first + (column - left()) * plot_.perPixel));
        const auto length =
            static_cast<std::int64_t>(std::min(std::ceil(plot_.perPixel), count() - static_cast<double>(first)));
        if (length <= 1 || length > 1 << 20) return nearest;
        const Array values =
            engineFor(plot_.values.memory).probe(plot_.values.channel(0).crop(first, 0, length, 1), stream);
        const std::vector<std::int64_t>& channels = subject().reading.channels;
        const double mean = subject().frame->statistics[channels.size() == 1 ? channels.front() : 0].mean;
        std::pair<double, std::int64_t> furthest{-1, nearest};
        for (std::int64_t i = 0; i < length; ++i) {
            const double distance = std::abs(loadDouble(values.view.type, values.view.address(i, 0)) - mean);
            if (std::isnan(distance)) return first + i;
            if (distance > furthest.first) furthest = {distance, first + i};
        }
        return furthest.second;
    }

    void tickPositions(Overlay& overlay) const {
        const double em = subject().em;
        const auto step = static_cast<std::int64_t>(roundStep(std::max(1.0, 6 * em / camera_.zoom)));
        const std::optional<std::size_t> axis = subject().reading.axes.find("w");
        const auto first = static_cast<std::int64_t>(std::max(0.0, std::ceil(plot_.first - 0.5)));
        for (std::int64_t i = (first + step - 1) / step * step; i < plot_.values.size.x; i += step) {
            const double x = std::floor(pixelOf(static_cast<double>(i) + 0.5));
            if (x > right()) break;
            overlay.lines.push_back({{x, top()}, {x, bottom() + 0.3 * em}, gridColour});
            overlay.labels.push_back({{x, bottom() + 0.4 * em},
                                      {0.5, 0},
                                      {{axis ? tickAt(subject(), *axis, i) : "0", dimColour}},
                                      Overlay::Label::Style::bare});
        }
    }

    /// On a log scale the ticks are round exponents.
    void tickValues(Overlay& overlay) const {
        const double em = subject().em;
        const auto [lo, hi] =
            plot_.logarithmic ? Range{std::log10(plot_.range.lo), std::log10(plot_.range.hi)} : plot_.range;
        const double step = roundStep(std::abs(hi / 2 - lo / 2) * 2 * std::min(1.0, 3.5 * em / (bottom() - top())));
        const double first = std::ceil(std::min(lo, hi) / step);
        for (int i = 0; i < 100 && (first + i) * step <= std::max(lo, hi); ++i) {
            const double value = (first + i) * step;
            const double y = std::floor(std::lerp(bottom(), top(), shareOfRange(value, {lo, hi})));
            const bool isZero = first + i == 0 && !plot_.logarithmic;
            overlay.lines.push_back(
                {{left() - 0.3 * em, y}, {right(), y}, isZero ? rgba8(255, 255, 255, 70) : gridColour});
            const Range toNext = plot_.logarithmic ? Range{std::pow(10.0, value), std::pow(10.0, value + step)}
                                                   : Range{value, value + step};
            overlay.labels.push_back(tickLabel(brief(toNext.lo, toNext), {left(), y}, em));
        }
    }

    Plot plot_{};
    Camera camera_{};
    Scratch scratch_;
    std::byte* scratchBytes_ = nullptr;
};

}  // namespace

const LayerKind plotLayer{"plot", [](const Subject& s) { return s.reading.mode == Mode::plot || s.look.plot; },
                          makeLayer<PlotLayer>};

}  // namespace cuscope::viewer
