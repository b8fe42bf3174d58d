#pragma once

#include "viewer/layers/scratch.hpp"
#include "viewer/layers/top/top_layer.hpp"

namespace cuscope::viewer {

/// The layers that lie over one pane's picture: one for each attachment that its source has.
class TopLayers {
public:
    /// The subject outlives them.
    void layOut(const Subject& subject);
    void prepare(cudaStream_t stream);

    /// Over flat pictures that have been painted.
    void paint(std::span<const Sight> sights, const Target& target, Rect pane, cudaStream_t stream) const;

    /// Among the solid things of a scene.
    void draw(const Sight& sight, const DepthBuffer& scene, cudaStream_t stream) const;
    std::vector<Glow> glows(std::int64_t item) const;

    void annotate(std::span<const Sight> sights, Overlay& overlay, std::optional<glm::dvec2> cursor,
                  cudaStream_t stream) const;
    std::vector<Section> sections() const;

    bool areEmpty() const { return shown_.empty(); }

private:
    const LayerEngine& engine() const { return layerEngineFor(subject_->annotated->tensor.memory); }

    /// Into `strokes_`. False if there were none.
    bool drawStrokes(const TopLayer& layer, std::span<const Sight> sights, cudaStream_t stream) const;

    const Subject* subject_ = nullptr;
    std::map<std::size_t, std::unique_ptr<TopLayer>> layers_;  ///< By their places in the table of kinds.
    std::vector<TopLayer*> shown_;
    Scratch keys_;
    DepthBuffer strokes_;
};

/// Lines grow with the text.
inline int penWidthFor(double em) { return std::max(2, static_cast<int>(std::lround(em / 8))); }

}  // namespace cuscope::viewer
