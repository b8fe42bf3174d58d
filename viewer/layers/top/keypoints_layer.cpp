// Keypoints as dots, and the edges between them.
#include <fmt/format.h>

#include "viewer/layers/top/instance_layer.hpp"

namespace cuscope::viewer {
namespace {

class KeypointsLayer final : public InstanceLayer {
public:
    using InstanceLayer::InstanceLayer;

    std::optional<Strokes> strokes(const Sight& sight) const override {
        const Numbers keypoints(itemOf(source(), &Part::keypoints, sight.item));
        return Skeletons{keypoints,
                         !sight.isFlat(),
                         style().number("keypoints.threshold").value(),
                         source().edges ? Numbers(itemOf(source(), &Part::edges, sight.item)) : Numbers{},
                         instancesIn(source(), sight.item, keypoints.rows()),
                         affineOf(placeOfMarks(sight))};
    }

    std::vector<Text> describe(const Sight& sight, glm::dvec2 pixel, cudaStream_t stream) const override {
        const std::optional<std::int64_t> row = rowAt(sight, pixel, stream);
        if (!row) return {};
        const Tensor keypoints = itemOf(source(), &Part::keypoints, sight.item);
        const std::int64_t instance = *row / keypoints.shape[1];
        const std::int64_t joint = *row % keypoints.shape[1];
        return {{fmt::format("keypoint {} of set {}", joint, instance), dimColour},
                captionOf(sight.item, instance, keypoints.shape.front()),
                {textAlongLast(keypoints, {instance, joint}, stream)}};
    }

    std::vector<Control> controls() const override {
        std::vector<Control> controls = InstanceLayer::controls();
        if (source().kind() == Kind::image && source().keypoints->tensor.shape.back() == 3)
            controls.push_back(controlFor(style(), "keypoints.threshold", 0, Range{0, 1}));
        return controls;
    }
};

}  // namespace

std::unique_ptr<TopLayer> makeKeypointsLayer(const Subject& subject) {
    return std::make_unique<KeypointsLayer>(subject, "keypoints");
}

}  // namespace cuscope::viewer
