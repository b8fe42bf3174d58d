#pragma once

#include "viewer/layers/label_legend.hpp"
#include "viewer/layers/slice.hpp"
#include "viewer/layers/slice_measurer.hpp"
#include "viewer/layers/top/top_layers.hpp"

namespace cuscope::viewer {

/// What the layers share that show one slice or several: the labels and the other layers over them, and measuring.
class SliceLayer : public Layer {
public:
    bool prepare(const Drawing& drawing, std::optional<glm::dvec2> cursor, cudaStream_t stream) override;
    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const override;
    std::vector<Section> sections() const override { return tops_.sections(); }

    std::optional<Spot> spotAt(glm::dvec2 pixel, cudaStream_t stream) const override;
    bool hasTool(Tool) const override { return true; }
    bool showsAlpha() const override { return true; }

protected:
    /// Calls `shade`, and gives the slices, of which there is at least one.
    virtual std::vector<Slice> cut() = 0;

    const std::vector<Slice>& slices() const { return slices_; }

    /// The one under a pixel, or else the first.
    const Slice& sliceAt(std::optional<glm::dvec2> pixel) const;

    LabelStyle labelStyle() const;

    /// Once the slices have been painted.
    void paintTopLayers(const Target& target, Rect region, cudaStream_t stream) const;

private:
    void frame() final;
    std::vector<Sight> sights() const;

    std::vector<Slice> slices_;
    std::int64_t highlighted_ = 0;
    TopLayers tops_;
    LabelLegend legend_;
    SliceMeasurer measurer_;
};

}  // namespace cuscope::viewer
