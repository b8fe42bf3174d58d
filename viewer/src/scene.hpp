#pragma once

#include <glm/vec2.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "viewer/src/comparison.hpp"
#include "viewer/src/failure.hpp"
#include "viewer/src/view_state.hpp"

namespace cuscope::viewer {

struct Texel {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t z = 0;
};

/// A pane, and the samples behind it.
struct ScenePane : Pane {
    Array samples;                ///< The whole item, with all its slices and channels.
    std::int64_t firstSlice = 0;  ///< The slice of `samples` that `view` begins with.

    /// Between pixels of the canvas and positions in the picture, which is the whole grid if there is one.
    glm::dvec2 toPicture(glm::dvec2 pixel) const;
    glm::dvec2 toCanvas(glm::dvec2 position) const;

    /// The top left corner of a texel in the picture.
    glm::dvec2 positionOf(Texel texel) const;
    std::optional<Texel> texelAt(glm::dvec2 position) const;

    bool contains(glm::dvec2 pixel) const;
};

/// What a frame shows: the state, resolved against the sources and the size of the canvas.
struct Scene {
    ViewState state;
    Extent size;
    bool demo = false;

    std::shared_ptr<const Content> source;  ///< Null while there is nothing to show.
    std::shared_ptr<const Content> shown;   ///< The source, or its error.
    std::shared_ptr<const Comparison> comparison;
    std::optional<Failure> problem;  ///< Why the source or its comparison cannot be shown.

    Camera camera{};
    double fitZoom = 1;
    Display display;
    std::int64_t slice = 0;
    std::int64_t item = 0;
    std::optional<int> channel;
    std::vector<ScenePane> panes;  ///< Two when side by side. They tile the canvas.

    /// The pane under a pixel, or else the first.
    const ScenePane& paneAt(glm::dvec2 pixel) const;

    /// The size at which the picture is shown 1:1.
    Extent naturalSize() const;

    bool looksLike(const Scene& other) const {
        return state == other.state && size == other.size && source == other.source && shown == other.shown &&
               comparison == other.comparison;
    }
};

/// Lays out a source, or its comparison if there is one.
void compose(Scene& scene, const std::shared_ptr<Comparison>& comparison, cudaStream_t stream);

}  // namespace cuscope::viewer
