#pragma once

#include "kernels/src/layer_engine.hpp"
#include "viewer/base/attachments.hpp"
#include "viewer/layers/layer.hpp"

namespace cuscope::viewer {

/// Where one item of a source lies in a pane: as a picture, as a tile of a grid, as a slice, or in a scene.
struct Sight {
    std::int64_t item = 0;

    /// From the source's texels, counted from its corner, to pixels and to the distance from the slice. In a scene,
    /// from the coordinates of its points to the scene's.
    glm::dmat4 place{1};

    Pen pen;
    Rect area{};  ///< The pixels that a flat picture covers.

    bool isFlat() const { return pen.nearest == 0; }
};

Affine affineOf(const glm::dmat4& matrix);

/// A volume that glows in front of another.
struct Glow {
    View voxels;
    glm::dmat4 fromSource;  ///< From the source's texels to its own.
    Display display;
    float opacity;
};

/// A layer that lies over a picture or in a scene, and draws one of the source's attachments. It only describes what
/// kernels are to draw. A new kind is one class, and one row of the table in top_layers.cpp.
class TopLayer {
public:
    /// The subject outlives the layer. The name is the attachment's, and begins the keys of its style.
    TopLayer(const Subject& subject, std::string_view name) : subject_(subject), name_(name) {}
    virtual ~TopLayer() = default;

    /// Measures what the other calls need.
    virtual void prepare(cudaStream_t) {}

    virtual std::optional<Tint> tint(const Sight&) const { return std::nullopt; }
    virtual std::optional<Strokes> strokes(const Sight&) const { return std::nullopt; }
    virtual std::optional<Glow> glow(std::int64_t /*item*/) const { return std::nullopt; }

    /// The probe's row for what is at a pixel. Empty if there is nothing.
    virtual std::vector<Text> describe(const Sight&, glm::dvec2 pixel, cudaStream_t) const = 0;
    virtual void caption(const Sight&, Overlay&) const {}

    /// Adds its colour bar, or its rows of the legend.
    virtual void explain(Overlay&) const {}

    /// Its rows of the panel, after those for visibility and opacity.
    virtual std::vector<Control> controls() const = 0;

    std::string_view name() const { return name_; }
    std::string key(std::string_view setting) const { return std::string(name_).append(".").append(setting); }
    float opacity() const { return static_cast<float>(style().number(key("opacity")).value()); }

protected:
    const Subject& subject() const { return subject_; }
    const Frame& source() const { return *subject_.annotated; }
    const Style& style() const { return subject_.style; }

    /// Like `Sight::place`, for the coordinates of boxes, keypoints and lines, which may be normalized.
    glm::dmat4 placeOfMarks(const Sight& sight) const;

    /// For a tensor of this many elements across and down, which covers the picture.
    Stretch stretchOver(const Sight& sight, std::int64_t width, std::int64_t height) const;

    /// The row of a stroke that passes close by a pixel.
    std::optional<std::int64_t> rowAt(const Sight& sight, glm::dvec2 pixel, cudaStream_t stream) const;

private:
    const Subject& subject_;
    std::string_view name_;
};

/// The colour that a setting names, or else `usual`.
Rgba8 colourSetting(const Style& style, std::string_view key, Rgba8 usual);

/// The panel's row for a setting. A number that follows from the data needs its present value and its limits.
Control controlFor(const Style& style, std::string_view key, double value = 0, std::optional<Range> limits = {});

/// All the elements along a tensor's last axis, at an index of the others.
std::string textAlongLast(const Tensor& tensor, Index index, cudaStream_t stream);

// Each is defined in the file of its name.
std::unique_ptr<TopLayer> makeHeatLayer(const Subject& subject);
std::unique_ptr<TopLayer> makeMasksLayer(const Subject& subject);
std::unique_ptr<TopLayer> makeVectorsLayer(const Subject& subject);
std::unique_ptr<TopLayer> makeLinesLayer(const Subject& subject);
std::unique_ptr<TopLayer> makeBoxesLayer(const Subject& subject);
std::unique_ptr<TopLayer> makeKeypointsLayer(const Subject& subject);

}  // namespace cuscope::viewer
