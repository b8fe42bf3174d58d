// A heat map over a picture, or a second volume over the first.
#include "viewer/base/memo.hpp"
#include "viewer/layers/top/top_layer.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

class HeatLayer final : public TopLayer {
public:
    using TopLayer::TopLayer;

    /// The items of a batch share a range, and each of several maps for one picture has its own.
    void prepare(cudaStream_t stream) override {
        const Tensor all = maps() > 1 ? mapFor(0).tensor : source().heat->tensor;
        extremes_ = measured_.get({subject().annotated, all.data}, [&] { return extremesOf(all, stream); });
    }

    std::optional<Tint> tint(const Sight& sight) const override {
        const Part map = mapFor(sight.item);
        return HeatTint{Numbers(map.tensor),     stretchOf(map, sight), visibleRange(display()),
                        style().has("heat.low"), Tone(display()),       opacity()};
    }

    std::optional<Glow> glow(std::int64_t item) const override {
        const Part map = mapFor(item);
        return Glow{map.view(), texelsBetween(source(), map), display(), opacity()};
    }

    std::vector<Text> describe(const Sight& sight, glm::dvec2 pixel, cudaStream_t stream) const override {
        const Part map = mapFor(sight.item);
        const glm::i64vec2 at(pixel);
        Index index(3);
        for (int axis = 0; axis < 3; ++axis)
            index[2 - axis] = stretchOf(map, sight).indexAlong(axis, map.tensor.shape[2 - axis], at.x, at.y);
        if (std::ranges::min(index) < 0) return {};
        const std::string place = indexText({index.begin() + (source().kind() == Kind::volume ? 0 : 1), index.end()});
        return {{"heat " + place, dimColour}, {Probe(map.tensor, index, {}, stream).text()}};
    }

    void explain(Overlay& overlay) const override { overlay.colourBars.push_back({"heat", display()}); }

    std::vector<Control> controls() const override {
        std::vector<Control> controls{controlFor(style(), "heat.colormap"),
                                      controlFor(style(), "heat.low", extremes_.lo, extremes_),
                                      controlFor(style(), "heat.high", extremes_.hi, extremes_)};
        if (maps() > 1)
            controls.push_back(Control::slider("Map", Action("style", "heat.index"), chosenMap(), 0, maps() - 1));
        return controls;
    }

private:
    /// How many there are to choose from.
    std::int64_t maps() const { return itemCount(source()) == 1 ? source().heat->tensor.shape.front() : 1; }
    std::int64_t chosenMap() const {
        return std::min<std::int64_t>(std::llround(style().number("heat.index").value()), maps() - 1);
    }

    Part mapFor(std::int64_t item) const {
        return {.tensor = itemOf(source(), &Part::heat, maps() > 1 ? chosenMap() : item),
                .axes = Axes::parse("dhw"),
                .spacing = source().heat->spacing,
                .orientation = source().heat->orientation};
    }

    Stretch stretchOf(const Part& map, const Sight& sight) const {
        return {affineOf(texelsBetween(source(), map) * glm::inverse(sight.place))};
    }

    Display display() const {
        Display display(style().number("heat.low").value_or(extremes_.lo),
                        style().number("heat.high").value_or(extremes_.hi));
        if (display.range.hi <= display.range.lo) display.range.hi = std::nextafter(display.range.lo, HUGE_VAL);
        display.colormap = colormapNamed(style().word("heat.colormap")).value();
        return display;
    }

    Memo<std::pair<FramePtr, const void*>, Range> measured_;
    Range extremes_;
};

}  // namespace

std::unique_ptr<TopLayer> makeHeatLayer(const Subject& subject) { return std::make_unique<HeatLayer>(subject, "heat"); }

}  // namespace cuscope::viewer
