#pragma once

#include <variant>

#include "kernels/src/instances.hpp"
#include "kernels/src/mesh.hpp"

// Whatever is drawn with lines. Each kind reads a caller's tensors where they lie, and gives `count()` strokes, which
// its `place` has moved to the pixels of a flat picture, or into a scene.
namespace cuscope {

struct Stroke {
    Vec3 from;
    Vec3 to;
    Rgba8 colour = 0;      ///< With 0 it is not drawn.
    std::int64_t row = 0;  ///< What it belongs to. In a flat picture, earlier rows lie on top.
    bool isDot = false;
};

struct BoxEdges {
    Numbers boxes;
    bool hasSize;    ///< The third and fourth columns are a width and a height, and not a corner.
    bool isCentred;  ///< The first two are the centre.
    Instances instances;
    Affine place;

    CUSCOPE_SHARED std::int64_t count() const { return 4 * boxes.rows(); }

    /// A box's two sides along x or y, as the caller counts them.
    CUSCOPE_SHARED Range sidesOf(std::int64_t box, int axis) const {
        const double first = boxes(box, axis);
        const double second = boxes(box, axis + 2);
        if (isCentred) return {first - second / 2, first + second / 2};
        return {first, hasSize ? first + second : second};
    }

    CUSCOPE_SHARED Stroke operator()(std::int64_t i) const {
        const Range x = sidesOf(i / 4, 0);
        const Range y = sidesOf(i / 4, 1);
        // Each edge joins one of two opposite corners to one of the other two.
        return {i % 2 == 0 ? place(x.lo, y.lo) : place(x.hi, y.hi), i % 4 < 2 ? place(x.hi, y.lo) : place(x.lo, y.hi),
                instances.colourOf(i / 4), i / 4};
    }
};

/// Each box is a centre, a size along x, y and z, and a turn about z in radians.
struct CuboidEdges {
    static constexpr int strokesEach = 13;

    Numbers boxes;
    Instances instances;
    Affine place;

    CUSCOPE_SHARED std::int64_t count() const { return strokesEach * boxes.rows(); }

    /// From -1 to 1 along each of the box's own axes.
    CUSCOPE_SHARED Vec3 pointOf(std::int64_t box, Vec3 at) const {
        double column[7];
        for (int k = 0; k < 7; ++k) column[k] = boxes(box, k);
        const double x = at.x * column[3] / 2;
        const double y = at.y * column[4] / 2;
        const double cosine = std::cos(column[6]);
        const double sine = std::sin(column[6]);
        return place(column[0] + cosine * x - sine * y, column[1] + sine * x + cosine * y,
                     column[2] + at.z * column[5] / 2);
    }

    /// Four edges run along each axis. The last stroke shows the heading, from the middle of the top to its front.
    CUSCOPE_SHARED Stroke operator()(std::int64_t i) const {
        const std::int64_t box = i / strokesEach;
        const auto edge = static_cast<int>(i % strokesEach);
        const int axis = edge / 4 % 3;
        Vec3 from{0, 0, 1};
        if (edge < 12)
            from = Vec3{-1, -1, -1}
                       .with((axis + 1) % 3, edge % 2 == 0 ? -1 : 1)
                       .with((axis + 2) % 3, edge % 4 < 2 ? -1 : 1);
        return {pointOf(box, from), pointOf(box, from.with(axis, 1)), instances.colourOf(box), box};
    }
};

/// The keypoints of each instance, and then its edges. A stroke's row is the position of a keypoint among all.
struct Skeletons {
    Numbers keypoints;  ///< (M, K, 2) or (M, K, 3).
    bool isSpatial;     ///< The third column is z, and not a confidence.
    double threshold;   ///< A keypoint's confidence must be above it.
    Numbers edges;
    Instances instances;
    Affine place;

    CUSCOPE_SHARED std::int64_t count() const { return keypoints.rows() * (keypoints.shape[1] + edges.rows()); }

    CUSCOPE_SHARED Stroke operator()(std::int64_t i) const {
        const std::int64_t joints = keypoints.shape[1];
        const std::int64_t instance = i / (joints + edges.rows());
        const std::int64_t part = i % (joints + edges.rows());
        const bool isDot = part < joints;
        Vec3 ends[2];
        std::int64_t joint = part;
        for (int end = 0; end < 2; ++end) {
            if (!isDot) joint = edges.integer(part - joints, end);
            if (joint < 0 || joint >= joints) return {};
            const double third = keypoints.shape[2] > 2 ? keypoints(instance, joint, 2) : HUGE_VAL;
            if (!isSpatial && !(third > threshold)) return {};
            ends[end] = place(keypoints(instance, joint, 0), keypoints(instance, joint, 1), isSpatial ? third : 0);
        }
        return {ends[0], ends[1], instances.colourOf(instance), instance * joints + joint, isDot};
    }
};

struct Lines {
    Numbers ends;  ///< (N, 2, 2) or (N, 2, 3).
    Rgba8 colour;
    Affine place;

    CUSCOPE_SHARED std::int64_t count() const { return ends.rows(); }

    CUSCOPE_SHARED Stroke operator()(std::int64_t i) const {
        Vec3 at[2];
        for (int end = 0; end < 2; ++end)
            at[end] = place(ends(i, end, 0), ends(i, end, 1), ends.shape[2] > 2 ? ends(i, end, 2) : 0);
        return {at[0], at[1], colour, i};
    }
};

/// Part 0 of an arrow is the whole stroke. Parts 1 and 2 are its head, which lies across the direction of view.
CUSCOPE_SHARED Stroke partOfArrow(Stroke shaft, std::int64_t part, Vec3 view) {
    const Vec3 back = 0.3f * (shaft.from - shaft.to);
    if (part > 0) shaft.from = shaft.to + back + (part == 1 ? 0.45f : -0.45f) * cross(back, view);
    return shaft;
}

/// Arrows from some of a field's elements, on a lattice. A stroke's row is its element's position.
struct FlowArrows {
    Numbers field;  ///< (H, W, 2).
    std::int64_t first[2];
    std::int64_t counts[2];
    std::int64_t every;
    double texelsEach[2];  ///< Of the picture, for each element of the field.
    double scale;
    Rgba8 colour;
    Affine place;

    CUSCOPE_SHARED std::int64_t count() const { return 3 * counts[0] * counts[1]; }

    CUSCOPE_SHARED Stroke operator()(std::int64_t i) const {
        const std::int64_t column = first[0] + i / 3 % counts[0] * every;
        const std::int64_t row = first[1] + i / 3 / counts[0] * every;
        const double x = (static_cast<double>(column) + 0.5) * texelsEach[0];
        const double y = (static_cast<double>(row) + 0.5) * texelsEach[1];
        const Vec3 tip = place(x + scale * field(row, column, 0), y + scale * field(row, column, 1));
        return partOfArrow({place(x, y), tip, colour, row * field.shape[1] + column}, i % 3, {0, 0, 1});
    }
};

/// An arrow from every so many points of a cloud.
struct PointArrows {
    CloudReader cloud;
    Numbers vectors;
    std::int64_t every;
    double scale;
    Rgba8 colour;
    Vec3 view;

    CUSCOPE_SHARED std::int64_t count() const { return 3 * ((vectors.rows() + every - 1) / every); }

    CUSCOPE_SHARED Stroke operator()(std::int64_t i) const {
        const std::int64_t point = i / 3 * every;
        double tip[3];
        for (int axis = 0; axis < 3; ++axis) tip[axis] = cloud.channel(point, axis) + scale * vectors(point, axis);
        return partOfArrow({cloud.position(point), cloud.toScene(tip[0], tip[1], tip[2]), colour, point}, i % 3, view);
    }
};

struct Wireframe {
    Mesh mesh;

    CUSCOPE_SHARED std::int64_t count() const { return 3 * mesh.faces.rows(); }

    CUSCOPE_SHARED Stroke operator()(std::int64_t i) const {
        Face face;
        if (!mesh.read(i / 3, face)) return {};
        const ColoredPoint from = mesh.vertices[face.corner[i % 3]];
        return {from.position, mesh.vertices[face.corner[(i + 1) % 3]].position, from.color, i / 3};
    }
};

using Strokes = std::variant<BoxEdges, CuboidEdges, Skeletons, Lines, FlowArrows, PointArrows, Wireframe>;

}  // namespace cuscope
