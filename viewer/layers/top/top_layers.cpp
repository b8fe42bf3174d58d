#include "viewer/layers/top/top_layers.hpp"

namespace cuscope::viewer {
namespace {

struct TopLayerKind {
    PartPtr Part::*attachment;
    std::unique_ptr<TopLayer> (*make)(const Subject&);
};

/// From the lowest to the highest.
constexpr TopLayerKind kinds[] = {{&Part::heat, makeHeatLayer},   {&Part::vectors, makeVectorsLayer},
                                  {&Part::masks, makeMasksLayer}, {&Part::lines, makeLinesLayer},
                                  {&Part::boxes, makeBoxesLayer}, {&Part::keypoints, makeKeypointsLayer}};

}  // namespace

void TopLayers::layOut(const Subject& subject) {
    subject_ = &subject;
    shown_.clear();
    for (std::size_t i = 0; i < std::size(kinds); ++i) {
        if (!subject.annotated || !(subject.annotated.get()->*kinds[i].attachment)) {
            layers_.erase(i);
            continue;
        }
        std::unique_ptr<TopLayer>& layer = layers_[i];
        if (!layer) layer = kinds[i].make(subject);
        if (subject.state.showLayers && subject.style.isOn(layer->key("visible"))) shown_.push_back(layer.get());
    }
}

void TopLayers::prepare(cudaStream_t stream) {
    if (shown_.empty()) return;
    const Extent size = subject_->size;
    strokes_ = {keys_.reserve<std::uint64_t>(size.count(), subject_->annotated->tensor.memory),
                static_cast<int>(size.x), static_cast<int>(size.y)};
    for (TopLayer* layer : shown_) layer->prepare(stream);
}

bool TopLayers::drawStrokes(const TopLayer& layer, std::span<const Sight> sights, cudaStream_t stream) const {
    bool hasDrawn = false;
    for (const Sight& sight : sights) {
        const std::optional<Strokes> strokes = layer.strokes(sight);
        if (!strokes) continue;
        if (!std::exchange(hasDrawn, true)) engine().clear(strokes_, stream);
        engine().draw(*strokes, sight.pen, strokes_, stream);
    }
    return hasDrawn;
}

void TopLayers::paint(std::span<const Sight> sights, const Target& target, Rect pane, cudaStream_t stream) const {
    for (const TopLayer* layer : shown_) {
        for (const Sight& sight : sights) {
            if (const std::optional<Tint> tint = layer->tint(sight))
                engine().tint(*tint, target, pane, sight.area, stream);
        }
        if (drawStrokes(*layer, sights, stream))
            engine().tint(StrokeTint{strokes_, layer->opacity()}, target, pane, {0, 0, pane.width, pane.height},
                          stream);
    }
}

void TopLayers::draw(const Sight& sight, const DepthBuffer& scene, cudaStream_t stream) const {
    for (const TopLayer* layer : shown_) {
        if (layer->opacity() > 0 && drawStrokes(*layer, {&sight, 1}, stream))
            engine().run(DepthMerging{strokes_, scene, layer->opacity()}, stream);
    }
}

std::vector<Glow> TopLayers::glows(std::int64_t item) const {
    std::vector<Glow> glows;
    for (const TopLayer* layer : shown_) {
        if (const std::optional<Glow> glow = layer->glow(item)) glows.push_back(*glow);
    }
    return glows;
}

void TopLayers::annotate(std::span<const Sight> sights, Overlay& overlay, std::optional<glm::dvec2> cursor,
                         cudaStream_t stream) const {
    for (const TopLayer* layer : shown_) {
        layer->explain(overlay);
        for (const Sight& sight : sights) {
            // A tile of a few lines of text has no room for any.
            if (static_cast<double>(sight.pen.clip.width) >= 6 * subject_->em) layer->caption(sight, overlay);
            if (!cursor || !isInside(*cursor, sight.pen.clip)) continue;
            std::vector<Text> row = layer->describe(sight, *cursor, stream);
            std::erase_if(row, [](const Text& text) { return text.words.empty(); });
            if (!row.empty()) overlay.probe.push_back(std::move(row));
        }
    }
}

std::vector<Section> TopLayers::sections() const {
    std::vector<Section> sections;
    for (const auto& [place, layer] : layers_) {
        std::string title(layer->name());
        std::ranges::transform(title, title.begin(), [](char letter) { return letter - 'a' + 'A'; });
        std::vector<Control> controls{controlFor(subject_->style, layer->key("visible"))};
        if (!subject_->state.showLayers) controls = {Control::note("Hidden. H shows it again.")};
        if (std::ranges::count(shown_, layer.get()) > 0) {
            controls.push_back(controlFor(subject_->style, layer->key("opacity")));
            std::ranges::move(layer->controls(), std::back_inserter(controls));
        }
        sections.push_back({title, std::move(controls)});
    }
    return sections;
}

}  // namespace cuscope::viewer
