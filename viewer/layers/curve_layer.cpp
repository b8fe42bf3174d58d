// A scalar that has several steps, as a curve over them.
#include <fmt/format.h>

#include "kernels/src/tone.hpp"
#include "viewer/layers/kinds.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/layers/value_scale.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

constexpr Rgba8 gridColour = rgba8(255, 255, 255, 24);

class CurveLayer final : public Layer {
public:
    bool prepare(const Drawing&, std::optional<glm::dvec2>, cudaStream_t) override {
        overview_ = subject().history(static_cast<int>(std::max(1.0, size_.x / (0.1 * subject().em))));
        return false;
    }

    void paint(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const override {
        paintBackground(target, region, background, stream);
    }

    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const override {
        const Subject& s = subject();
        const std::string digits = Probe(s.frame->tensor, s.reading.position, {}, stream).text();
        overlay.labels.push_back(
            {{corner_.x, corner_.y - 0.5 * s.em},
             {0, 1},
             {{digits}},
             size_.y > 20 * s.em ? styleOfNumber(digits, size_.x, s.em) : Overlay::Label::Style::bare});
        if (!overview_) return;
        const ValueScale scale(*overview_);
        tickValues(overlay, scale);
        tickSteps(overlay, *overview_);
        trace(overlay, *overview_, scale);
        if (s.frame->stamp) overlay.lines.push_back(uprightAt(overview_->placeOf(s.frame->stamp->step), textColour));
        for (const std::string& line :
             cursor ? describeColumn(*overview_, placeAt(*cursor)) : std::vector<std::string>{})
            overlay.probe.push_back({{line}});
    }

    std::optional<Action> actionAt(glm::dvec2 pixel) const override {
        return overview_ ? std::optional(Action("seek", overview_->stepAt(placeAt(pixel)))) : std::nullopt;
    }

    bool mapsValues() const override { return false; }

private:
    void frame() override {
        const Subject& s = subject();
        shade(s.fitted, "samples");
        const glm::dvec2 pane(s.size.x, s.size.y);
        corner_ = glm::min(glm::dvec2(6.5, pane.y > 32 * s.em ? 9 : 4) * s.em, pane / 3.0);
        size_ = pane - corner_ - glm::min(glm::dvec2(2, 3) * s.em, pane / 6.0);
    }

    double placeAt(glm::dvec2 pixel) const { return (pixel.x - corner_.x) / size_.x; }
    double acrossOf(double place) const { return corner_.x + size_.x * std::clamp(place, 0.0, 1.0); }
    double heightOf(double value, const ValueScale& scale) const {
        return corner_.y + size_.y * (0.95 - 0.9 * scale.fractionOf(value));
    }

    Overlay::Line uprightAt(double place, Rgba8 colour) const {
        const double x = std::round(acrossOf(place));
        return {{x, corner_.y}, {x, corner_.y + size_.y}, colour};
    }

    /// A column that stands for several steps is a stroke from their least value to their greatest, so none is lost.
    void trace(Overlay& overlay, const Overview& overview, const ValueScale& scale) const {
        const double width = 0.1 * subject().em;
        std::optional<glm::dvec2> last;
        for (std::size_t i = 0; i < overview.columns.size(); ++i) {
            const live::Figures& figures = overview.columns[i].figures;
            const double place = (static_cast<double>(i) + 0.5) / static_cast<double>(overview.columns.size());
            if (figures.hasNonFinite) overlay.lines.push_back(uprightAt(place, withAlpha(nanColour, 110)));
            if (std::isnan(figures.min)) continue;
            const glm::dvec2 mean(acrossOf(place), heightOf(figures.mean, scale));
            if (figures.min < figures.max) {
                overlay.lines.push_back({{mean.x, heightOf(figures.min, scale)},
                                         {mean.x, heightOf(figures.max, scale)},
                                         withAlpha(accentColour, 90),
                                         width});
            }
            if (last) overlay.lines.push_back({*last, mean, accentColour, width});
            last = mean;
        }
    }

    /// The scale is not linear, so each tick is rounded to suit its distance from the next.
    void tickValues(Overlay& overlay, const ValueScale& scale) const {
        const double em = subject().em;
        const int rows = std::max(static_cast<int>(size_.y / (4 * em)), 1);
        for (int row = 0; row < rows; ++row) {
            const double from = scale.valueAt(static_cast<double>(row) / rows);
            const double to = scale.valueAt(static_cast<double>(row + 1) / rows);
            if (!(from < to)) break;
            const double step = roundStep((to / 2 - from / 2) / 2);
            const double value = std::ceil(from / step) * step + 0.0;
            const double y = std::round(heightOf(value, scale));
            overlay.lines.push_back({{corner_.x, y}, {corner_.x + size_.x, y}, gridColour});
            overlay.labels.push_back(tickLabel(brief(value, {from, to}), {corner_.x, y}, em));
        }
    }

    void tickSteps(Overlay& overlay, const Overview& overview) const {
        const double em = subject().em;
        const double stepsForLabel = static_cast<double>(overview.lastStep - overview.firstStep + 1) * 6 * em / size_.x;
        const auto step = static_cast<std::int64_t>(roundStep(std::max(stepsForLabel, 1.0)));
        for (std::int64_t at = (overview.firstStep + step - 1) / step * step; at <= overview.lastStep; at += step) {
            const Overlay::Line& line = overlay.lines.emplace_back(uprightAt(overview.placeOf(at), gridColour));
            overlay.labels.push_back({line.to + glm::dvec2(0, 0.4 * em),
                                      {0.5, 0},
                                      {{std::to_string(at), dimColour}},
                                      Overlay::Label::Style::bare});
        }
    }

    glm::dvec2 corner_{0};  ///< Of the plot, in pixels.
    glm::dvec2 size_{0};
    std::optional<Overview> overview_;
};

/// Only an overlay can show it.
bool isCurve(const Subject& s) {
    return s.em > 0 && s.history && s.probed.empty() && elementCount(s.frame->tensor) == 1;
}

}  // namespace

std::vector<std::string> describeColumn(const Overview& overview, double place) {
    // Between two frames a click goes to the earlier, and the first column always has one.
    std::size_t index = overview.columnOf(overview.stepAt(place));
    while (overview.columns[index].frames == 0) --index;
    const Overview::Column& column = overview.columns[index];
    const Range all = ValueScale(overview).values;
    std::vector lines{column.frames == 1 ? fmt::format("step {}", column.lastStep)
                                         : fmt::format("steps {} to {}", column.firstStep, column.lastStep)};
    if (const live::Figures& figures = column.figures; figures.min < figures.max) {
        lines.push_back(fmt::format("min {}, mean {}, max {}", brief(figures.min, all), brief(figures.mean, all),
                                    brief(figures.max, all)));
    } else if (!std::isnan(figures.mean)) {
        lines.push_back(brief(figures.mean, all));
    }
    if (column.figures.hasNonFinite) lines.emplace_back("NaN or infinity");
    if (column.skipped > 0) lines.push_back(fmt::format("{} calls before it were skipped", column.skipped));
    if (!column.isKept) lines.emplace_back("no frame is kept here");
    return lines;
}

const LayerKind curveLayer{"curve", isCurve, makeLayer<CurveLayer>};

}  // namespace cuscope::viewer
