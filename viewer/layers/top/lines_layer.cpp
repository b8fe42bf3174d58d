// Straight lines, each between two places.
#include <fmt/format.h>

#include "viewer/layers/top/top_layer.hpp"

namespace cuscope::viewer {
namespace {

class LinesLayer final : public TopLayer {
public:
    using TopLayer::TopLayer;

    std::optional<Strokes> strokes(const Sight& sight) const override {
        return Lines{Numbers(itemOf(source(), &Part::lines, sight.item)),
                     colourSetting(style(), "lines.color", rgba8(255, 200, 40)), affineOf(placeOfMarks(sight))};
    }

    std::vector<Text> describe(const Sight& sight, glm::dvec2 pixel, cudaStream_t stream) const override {
        const std::optional<std::int64_t> line = rowAt(sight, pixel, stream);
        if (!line) return {};
        const Tensor ends = itemOf(source(), &Part::lines, sight.item);
        return {{fmt::format("line {}", *line), dimColour},
                {textAlongLast(ends, {*line, 0}, stream) + " to " + textAlongLast(ends, {*line, 1}, stream)}};
    }

    std::vector<Control> controls() const override { return {controlFor(style(), "lines.color")}; }
};

}  // namespace

std::unique_ptr<TopLayer> makeLinesLayer(const Subject& subject) {
    return std::make_unique<LinesLayer>(subject, "lines");
}

}  // namespace cuscope::viewer
