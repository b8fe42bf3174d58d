// A field of vectors over a picture, such as optical flow, or a vector at each point of a cloud.
#include <fmt/format.h>

#include "viewer/base/memo.hpp"
#include "viewer/layers/top/top_layer.hpp"

namespace cuscope::viewer {
namespace {

/// Among more arrows than this, none could be told from the rest, so every so many points get one.
constexpr std::int64_t mostArrows = 20'000;

class VectorsLayer final : public TopLayer {
public:
    using TopLayer::TopLayer;

    void prepare(cudaStream_t stream) override {
        longest_ = measured_.get(subject().annotated, [&] {
            const Tensor& all = source().vectors->tensor;
            const LayerEngine& engine = layerEngineFor(all.memory);
            double longest = isCloud() ? engine.run(LongestVector{Numbers(all)}, stream) : 0;
            for (std::int64_t item = 0; item < all.shape.front() && !isCloud(); ++item) {
                const Tensor field = permuted(narrowed(all, 0, item), std::array<std::size_t, 3>{1, 2, 3});
                longest = std::max(longest, engine.run(LongestVector{Numbers(field)}, stream));
            }
            return longest > 0 ? longest : 1;
        });
    }

    std::optional<Tint> tint(const Sight& sight) const override {
        if (hasArrows()) return std::nullopt;
        const Numbers field(itemOf(source(), &Part::vectors, sight.item));
        return FlowTint{field,           stretchOver(sight, field.shape[1], field.shape[0]),
                        longest_,        mode() == "wheel",
                        Tone(display()), opacity()};
    }

    std::optional<Strokes> strokes(const Sight& sight) const override {
        if (!hasArrows()) return std::nullopt;
        const Numbers vectors(itemOf(source(), &Part::vectors, sight.item));
        const Rgba8 colour = colourSetting(style(), "vectors.color", rgba8(255, 230, 80));
        if (sight.isFlat()) return latticeOf(vectors, colour, sight);
        const CloudReader cloud{subject().reading.viewOf(source().tensor), affineOf(sight.place)};
        return PointArrows{cloud,
                           vectors,
                           1 + (vectors.rows() - 1) / mostArrows,
                           style().number("vectors.scale").value_or(usualScaleInCloud()),
                           colour,
                           sight.pen.projection.forward()};
    }

    std::vector<Text> describe(const Sight& sight, glm::dvec2 pixel, cudaStream_t stream) const override {
        const Tensor vectors = itemOf(source(), &Part::vectors, sight.item);
        Index index;
        if (sight.isFlat()) {
            const Stretch stretch = stretchOver(sight, vectors.shape[1], vectors.shape[0]);
            const glm::i64vec2 at(pixel);
            index = {stretch.indexAlong(1, vectors.shape[0], at.x, at.y),
                     stretch.indexAlong(0, vectors.shape[1], at.x, at.y)};
        } else {
            index = {rowAt(sight, pixel, stream).value_or(-1)};
        }
        if (std::ranges::min(index) < 0) return {};
        return {{"vector " + indexText(index), dimColour}, {textAlongLast(vectors, index, stream)}};
    }

    void explain(Overlay& overlay) const override {
        if (!hasArrows() && mode() == "magnitude") overlay.colourBars.push_back({"length", display()});
    }

    std::vector<Control> controls() const override {
        std::vector<Control> controls;
        if (!isCloud()) controls.push_back(controlFor(style(), "vectors.mode"));
        if (hasArrows()) {
            const double usual = isCloud() ? usualScaleInCloud() : 1;
            controls.push_back(controlFor(style(), "vectors.color"));
            const double most = isCloud() ? 5 * usual : std::max(2.0, 50 / longest_);
            controls.push_back(controlFor(style(), "vectors.scale", usual, Range{0, most}));
        } else if (mode() == "magnitude") {
            controls.push_back(controlFor(style(), "vectors.colormap"));
        }
        controls.push_back(Control::note(fmt::format("The longest is {}.", brief(longest_))));
        return controls;
    }

private:
    bool isCloud() const { return source().kind() == Kind::points; }
    std::string_view mode() const { return style().word("vectors.mode"); }
    bool hasArrows() const { return isCloud() || mode() == "arrows"; }

    Display display() const {
        Display display(0, longest_);
        display.colormap = colormapNamed(style().word("vectors.colormap")).value();
        return display;
    }

    /// Vectors in a cloud are seldom in its units, so the longest is given a twentieth of its diagonal.
    double usualScaleInCloud() const {
        const auto side = [&](int axis) { return source().box[axis].hi - source().box[axis].lo; };
        const double diagonal = std::hypot(side(0), side(1), side(2));
        return diagonal > 0 ? diagonal / 20 / longest_ : 1;
    }

    /// Arrows lie twelve widths of the pen apart, at any zoom. Only those whose tails are in view are drawn.
    FlowArrows latticeOf(const Numbers& field, Rgba8 colour, const Sight& sight) const {
        FlowArrows arrows{.field = field,
                          .scale = style().number("vectors.scale").value_or(1),
                          .colour = colour,
                          .place = affineOf(sight.place)};
        const Stretch stretch = stretchOver(sight, field.shape[1], field.shape[0]);
        const double elementsInPixel = std::hypot(stretch.toElements.rows[0][0], stretch.toElements.rows[0][1]);
        arrows.every = std::max<std::int64_t>(1, std::llround(12.0 * sight.pen.width * elementsInPixel));
        const Rect area = sight.area;
        for (const int axis : {0, 1}) {
            const std::int64_t length = field.shape[1 - axis];
            const auto within = [&](double position) {
                return static_cast<std::int64_t>(std::clamp(position, 0.0, static_cast<double>(length - 1)));
            };
            const auto [from, to] =
                std::minmax({within(stretch.along(axis, area.x, area.y)),
                             within(stretch.along(axis, area.x + area.width, area.y + area.height))});
            arrows.first[axis] = std::min(from / arrows.every * arrows.every + arrows.every / 2, to);
            arrows.counts[axis] = (to - arrows.first[axis]) / arrows.every + 1;
            arrows.texelsEach[axis] =
                static_cast<double>(source().length(axis == 0 ? "w" : "h")) / static_cast<double>(length);
        }
        return arrows;
    }

    Memo<FramePtr, double> measured_;
    double longest_ = 1;
};

}  // namespace

std::unique_ptr<TopLayer> makeVectorsLayer(const Subject& subject) {
    return std::make_unique<VectorsLayer>(subject, "vectors");
}

}  // namespace cuscope::viewer
