// A mask for each instance. Unlike labels, they may overlap.
#include <fmt/format.h>

#include "viewer/layers/top/instance_layer.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

class MasksLayer final : public InstanceLayer {
public:
    using InstanceLayer::InstanceLayer;

    std::optional<Tint> tint(const Sight& sight) const override {
        const Numbers masks(itemOf(source(), &Part::masks, sight.item));
        if (masks.rows() == 0) return std::nullopt;
        return MaskTint{masks, stretchOver(sight, masks.shape[2], masks.shape[1]),
                        instancesIn(source(), sight.item, masks.rows()), opacity()};
    }

    std::vector<Text> describe(const Sight& sight, glm::dvec2 pixel, cudaStream_t stream) const override {
        const Tensor masks = itemOf(source(), &Part::masks, sight.item);
        if (elementCount(masks) == 0) return {};
        const Stretch stretch = stretchOver(sight, masks.shape[2], masks.shape[1]);
        const glm::i64vec2 at(pixel);
        const Index index{0, stretch.indexAlong(1, masks.shape[1], at.x, at.y),
                          stretch.indexAlong(0, masks.shape[2], at.x, at.y)};
        if (std::ranges::min(index) < 0) return {};

        const Probe values(masks, index, 0, stream);
        const Instances instances = instancesIn(onHost(), sight.item, values.size());
        std::vector<Text> row;
        for (std::int64_t i = 0; i < values.size() && row.size() < 8; ++i) {
            if (MaskTint::isInside(values.real(i)) && instances.isShown(i))
                row.insert(row.end(),
                           {{fmt::format("mask {}", i), dimColour}, captionOf(sight.item, i, values.size())});
        }
        return row;
    }
};

}  // namespace

std::unique_ptr<TopLayer> makeMasksLayer(const Subject& subject) {
    return std::make_unique<MasksLayer>(subject, "masks");
}

}  // namespace cuscope::viewer
