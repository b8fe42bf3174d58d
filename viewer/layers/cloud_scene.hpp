#pragma once

#include <glm/vec2.hpp>

#include <memory>
#include <optional>

#include "kernels/src/point_maths.hpp"
#include "viewer/layers/view_state.hpp"
#include "viewer/sources/content.hpp"

namespace cuscope::viewer {

struct Scene;

/// Points as a frame shows them. Positions are about the middle of the frame's ball.
struct CloudScene {
    CloudReader reader;
    Ball ball;
    int up = 0;  ///< An index of `upNames`.
    RayCamera camera;
    SplatStyle style;
    PointColour colour = PointColour::height;

    Vec3 upward() const { return Vec3{}.with(upAxis(), upNames.at(up).front() == '+' ? 1 : -1); }
    int upAxis() const { return upNames.at(up).back() - 'x'; }

    Vec3 positionOf(std::int64_t index, cudaStream_t stream) const;

    /// The nearest point at a pixel of a canvas of this size.
    std::optional<std::int64_t> pick(glm::dvec2 pixel, Extent size, cudaStream_t stream) const;
};

bool hasColouring(const Scene& scene, PointColour colour);

/// Lays out a source of points as a cloud, or as its depth image beside its colours.
void composeCloud(Scene& scene);

/// Writes the scene's points, each with its colour, to memory where they are.
void paintPoints(const Scene& scene, const std::optional<io::Colours>& colours, ColoredPoint* out, cudaStream_t stream);

}  // namespace cuscope::viewer
