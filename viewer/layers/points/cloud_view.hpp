#pragma once

#include "kernels/src/point_maths.hpp"
#include "viewer/layers/layer.hpp"

namespace cuscope::viewer {

/// A source as a scene shows it: the camera, and how its points are coloured. Positions are about the middle of the
/// framing's sphere.
struct CloudView {
    explicit CloudView(const Subject& subject);

    CloudFraming framing;
    bool isSettled = false;  ///< The framing is of a cloud with some extent, and so worth keeping.
    glm::dmat4 toWorld{1};   ///< From the coordinates of its points, or from a volume's texels.
    glm::dmat4 toScene{1};
    CloudReader reader{};  ///< A volume has no points.
    int up = 0;            ///< An index of `upNames`.
    RayCamera camera;
    SplatStyle style;
    PointColour colour = PointColour::height;
    Range fitted;  ///< Of what the points are coloured by.

    Vec3 upward() const { return Vec3{}.with(upAxis(), upNames.at(up).front() == '+' ? 1 : -1); }
    int upAxis() const { return upNames.at(up).back() - 'x'; }

    /// With no far plane.
    glm::mat4 toClip(Extent size) const;

    /// The nearest point at a pixel of a pane of this size, with its depth. With faces, a vertex of the nearest face.
    Nearest pick(glm::dvec2 pixel, Extent size, const Numbers& faces, cudaStream_t stream) const;

    glm::dvec3 positionOf(std::int64_t point, cudaStream_t stream) const;  ///< In the world.
    glm::dvec2 pixelOf(std::int64_t point, Extent size, cudaStream_t stream) const;

    /// The power of ten that gives the grid some cells across.
    double gridStep() const;

    /// Pairs of ends: a grid of round numbers under the cloud, and the axes at its middle.
    std::vector<ColoredPoint> guideLines() const;

    /// What can be seen of them in a pane of this size.
    std::vector<Overlay::Line> guideLinesIn(Extent size) const;
};

bool hasColouring(const Subject& subject, PointColour colour);

/// Of the item that is shown. It has no rows unless the source is a mesh, and is to be drawn as one.
Numbers facesOf(const Subject& subject);

/// Each source of a scene has a colour of its own. One that is alone is light grey.
Rgba8 colourInCompany(const Subject& subject);

/// What PointColour::values or PointColour::intensity shows.
Tensor valuesOf(const Subject& subject, PointColour colour);

}  // namespace cuscope::viewer
