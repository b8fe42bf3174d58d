#pragma once

#include <glm/vec2.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "kernels/src/label_shader.hpp"
#include "viewer/base/failure.hpp"
#include "viewer/layers/cloud_scene.hpp"
#include "viewer/layers/steadier.hpp"
#include "viewer/layers/view_state.hpp"
#include "viewer/sources/comparison.hpp"
#include "viewer/sources/labels.hpp"

namespace cuscope::viewer {

/// A pane, and the samples behind it.
struct ScenePane : Painting {
    Array samples;  ///< The whole item, with all its slices and channels, in the pane's `order`.
    AxisOrder order;
    std::shared_ptr<const Content> content;  ///< Set if the samples are not of what the scene shows.
    std::int64_t firstSlice = 0;             ///< The slice of `samples` that `view` begins with.
    std::optional<View> labels;              ///< In the same order.
    std::string sides;                       ///< Of the patient, at the left, right, top and bottom, if they are known.

    /// Pixels a texel.
    glm::dvec2 scale() const { return {viewport.zoom, viewport.zoom * viewport.aspect}; }

    /// Between pixels of the canvas and positions in the picture, which is the whole grid if there is one.
    glm::dvec2 toPicture(glm::dvec2 pixel) const;
    glm::dvec2 toCanvas(glm::dvec2 position) const;

    /// The top left corner of a texel in the picture.
    glm::dvec2 positionOf(Texel texel) const;
    std::optional<Texel> texelAt(glm::dvec2 position) const;
    std::optional<Texel> texelUnder(glm::dvec2 pixel) const;

    bool contains(glm::dvec2 pixel) const;

    /// Puts a position of the picture in the middle of the region.
    void aim(glm::dvec2 centre, double zoom);
};

/// What a frame shows: the state, resolved against the sources and the size of the canvas.
struct Scene {
    ViewState state;
    Extent size;
    bool demo = false;

    std::shared_ptr<const Content> source;  ///< Null while there is nothing to show.
    std::shared_ptr<const Content> shown;   ///< The source, or its error, or the radiograph of either.
    std::shared_ptr<const Comparison> comparison;
    std::shared_ptr<const Labels> labels;
    std::shared_ptr<const Content> image;  ///< The colours of a depth image.
    bool isDepth = false;                  ///< The panes are a depth image and its colours.
    std::optional<CloudScene> cloud;       ///< In place of panes.
    std::optional<Failure> problem;        ///< Why the source, its comparison or its labels cannot be shown.

    Mode mode = Mode::slice;  ///< The state's, if the source has it.
    Camera camera{};          ///< For `slice` and `grid`.
    double fitZoom = 1;
    Range range;  ///< The display's, before any inversion.
    Display display;
    Texel position;  ///< The crosshair, which picks the slices.
    int axis = 2;
    std::int64_t item = 0;
    std::optional<int> channel;
    LabelStyle labelStyle;

    /// They tile the canvas. In a mode of rays each holds a volume, until `Session::picture` puts its picture there.
    std::vector<ScenePane> panes;
    std::uint64_t raysVersion = 0;
    bool unfinished = false;  ///< The picture is coarse, and asking again improves it.

    Steadier* steadier = nullptr;  ///< The session's.

    /// A range that was fitted to this frame, held steady if the source is live.
    Range steadied(Steadier::Subject subject, int index, Range fitted) const {
        return steadier != nullptr ? steadier->follow(*source, subject, index, fitted) : fitted;
    }

    /// The pane under a pixel, or else the first.
    const ScenePane& paneAt(glm::dvec2 pixel) const;

    /// The size at which the picture is shown 1:1.
    Extent naturalSize() const;

    bool isBlank() const { return panes.empty() && !demo && !cloud; }
    bool sideBySide() const { return comparison && state.compareMode == CompareMode::sideBySide && size.x > 1; }

    bool looksLike(const Scene& other) const {
        return state == other.state && size == other.size && source == other.source && shown == other.shown &&
               comparison == other.comparison && labels == other.labels && image == other.image &&
               range == other.range && (!cloud || !other.cloud || cloud->ball == other.cloud->ball) &&
               raysVersion == other.raysVersion && labelStyle.highlighted == other.labelStyle.highlighted;
    }
};

/// Lays out a source, or its comparison if there is one, under the scene's labels if it has any.
void compose(Scene& scene, const std::shared_ptr<Comparison>& comparison, cudaStream_t stream);

/// Sets the range and the display from the state and what is shown.
void chooseDisplay(Scene& scene);

}  // namespace cuscope::viewer
