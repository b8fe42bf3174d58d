#pragma once

#include "kernels/src/point_maths.hpp"
#include "viewer/layers/layer.hpp"

namespace cuscope::viewer {

/// Points as a pane shows them. Positions are about the middle of the framing's sphere.
struct CloudView {
    explicit CloudView(const Subject& subject);

    CloudFraming framing;
    bool isSettled = false;  ///< The framing is of a cloud with some extent, and so worth keeping.
    CloudReader reader{};
    int up = 0;  ///< An index of `upNames`.
    RayCamera camera;
    SplatStyle style;
    PointColour colour = PointColour::height;
    Range fitted;  ///< Of what the points are coloured by.

    Vec3 upward() const { return Vec3{}.with(upAxis(), upNames.at(up).front() == '+' ? 1 : -1); }
    int upAxis() const { return upNames.at(up).back() - 'x'; }

    /// With no far plane.
    glm::mat4 toClip(Extent size) const;

    /// The nearest point at a pixel of a pane of this size.
    std::optional<std::int64_t> pick(glm::dvec2 pixel, Extent size, cudaStream_t stream) const;
    glm::dvec2 pixelOf(std::int64_t point, Extent size, cudaStream_t stream) const;

    /// The power of ten that gives the grid some cells across.
    double gridStep() const;

    /// Pairs of ends: a grid of round numbers under the cloud, and the axes at its middle.
    std::vector<ColoredPoint> guideLines() const;

    /// What can be seen of them in a pane of this size.
    std::vector<Overlay::Line> guideLinesIn(Extent size) const;
};

bool hasColouring(const Subject& subject, PointColour colour);

}  // namespace cuscope::viewer
