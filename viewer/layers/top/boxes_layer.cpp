// Boxes: rectangles on a picture, or turned cuboids among points.
#include <fmt/format.h>

#include "viewer/layers/top/instance_layer.hpp"

namespace cuscope::viewer {
namespace {

/// More captions than this would hide the picture. The probe still names each box.
constexpr std::size_t mostCaptions = 60;

class BoxesLayer final : public InstanceLayer {
public:
    using InstanceLayer::InstanceLayer;

    std::optional<Strokes> strokes(const Sight& sight) const override {
        if (sight.isFlat()) return rectanglesIn(source(), sight);
        return cuboidsIn(source(), sight);
    }

    std::vector<Text> describe(const Sight& sight, glm::dvec2 pixel, cudaStream_t stream) const override {
        const std::optional<std::int64_t> box =
            sight.isFlat() ? smallestAround(sight, pixel) : rowAt(sight, pixel, stream);
        if (!box) return {};
        const Tensor boxes = itemOf(onHost(), &Part::boxes, sight.item);
        return {{fmt::format("box {}", *box), dimColour},
                captionOf(sight.item, *box, boxes.shape.front()),
                {textAlongLast(boxes, {*box}, stream)}};
    }

    void caption(const Sight& sight, Overlay& overlay) const override {
        if (!style().isOn("boxes.captions")) return;
        const BoxEdges rectangles = rectanglesIn(onHost(), sight);
        const Instances& instances = rectangles.instances;
        if (instances.classes.rows() + instances.scores.rows() == 0) return;
        const CuboidEdges cuboids = cuboidsIn(onHost(), sight);
        const Rect clip = sight.pen.clip;
        const glm::dvec2 first(clip.x, clip.y);
        const glm::dvec2 last = first + glm::dvec2(clip.width, clip.height);

        std::vector<std::pair<std::int64_t, glm::dvec2>> corners;
        for (std::int64_t box = 0; box < rectangles.boxes.rows() && corners.size() <= mostCaptions; ++box) {
            if (!instances.isShown(box)) continue;
            const auto [lo, hi] = sight.isFlat() ? boundsOf(rectangles, box) : topOf(cuboids, box, sight.pen);
            if (glm::all(glm::lessThan(lo, last)) && glm::all(glm::greaterThan(hi, first)))
                corners.emplace_back(box, glm::max(lo, first));
        }
        if (corners.size() > mostCaptions) return;
        for (const auto& [box, corner] : corners) {
            const bool hasRoomAbove = corner.y - first.y > 1.3 * subject().em;
            overlay.labels.push_back({corner,
                                      {sight.isFlat() ? 0 : 0.5, hasRoomAbove ? 1 : 0},
                                      {captionOf(sight.item, box, rectangles.boxes.rows())},
                                      Overlay::Label::Style::backed,
                                      clip});
        }
    }

    std::vector<Control> controls() const override {
        std::vector<Control> controls = InstanceLayer::controls();
        controls.push_back(controlFor(style(), "boxes.captions"));
        return controls;
    }

private:
    using Bounds = std::pair<glm::dvec2, glm::dvec2>;

    BoxEdges rectanglesIn(const Part& part, const Sight& sight) const {
        const Numbers boxes(itemOf(part, &Part::boxes, sight.item));
        const BoxFormat format = detailsOf(part).boxFormat;
        return {boxes, format != BoxFormat::xyxy, format == BoxFormat::cxcywh,
                instancesIn(part, sight.item, boxes.rows()), affineOf(placeOfMarks(sight))};
    }

    CuboidEdges cuboidsIn(const Part& part, const Sight& sight) const {
        const Numbers boxes(itemOf(part, &Part::boxes, sight.item));
        return {boxes, instancesIn(part, sight.item, boxes.rows()), affineOf(sight.place)};
    }

    /// In pixels.
    static Bounds boundsOf(const BoxEdges& rectangles, std::int64_t box) {
        const Range x = rectangles.sidesOf(box, 0);
        const Range y = rectangles.sidesOf(box, 1);
        const Vec3 a = rectangles.place(x.lo, y.lo);
        const Vec3 b = rectangles.place(x.hi, y.hi);
        if (!std::isfinite(length(b - a))) return {glm::dvec2(NAN), glm::dvec2(NAN)};
        return {{std::min(a.x, b.x), std::min(a.y, b.y)}, {std::max(a.x, b.x), std::max(a.y, b.y)}};
    }

    /// The pixel at the middle of a cuboid's top, or NaN if that is behind the eye.
    static Bounds topOf(const CuboidEdges& cuboids, std::int64_t box, const Pen& pen) {
        const Vec3 top = pen.projection(cuboids.pointOf(box, {0, 0, 1}));
        const glm::dvec2 pixel = top.z >= pen.nearest ? glm::dvec2(top.x, top.y) : glm::dvec2(NAN);
        return {pixel, pixel};
    }

    std::optional<std::int64_t> smallestAround(const Sight& sight, glm::dvec2 pixel) const {
        const BoxEdges rectangles = rectanglesIn(onHost(), sight);
        Nearest smallest;
        for (std::int64_t box = 0; box < rectangles.boxes.rows(); ++box) {
            if (!rectangles.instances.isShown(box)) continue;
            const auto [lo, hi] = boundsOf(rectangles, box);
            if (glm::all(glm::greaterThanEqual(pixel + 1.0, lo)) && glm::all(glm::lessThanEqual(pixel - 1.0, hi)))
                NearestSearch::merge(smallest, {(hi.x - lo.x) * (hi.y - lo.y), box});
        }
        return smallest.index >= 0 ? std::optional(smallest.index) : std::nullopt;
    }
};

}  // namespace

std::unique_ptr<TopLayer> makeBoxesLayer(const Subject& subject) {
    return std::make_unique<BoxesLayer>(subject, "boxes");
}

}  // namespace cuscope::viewer
