#pragma once

#include "kernels/src/point_maths.hpp"

namespace cuscope {

/// The indices of a triangle's vertices.
struct Face {
    std::int64_t corner[3];
};

/// The sum of the normals around a vertex, as three signed fields of one word. Integers add up the same in any order,
/// and one atomic serves all three. It holds those of 2047 faces.
struct PackedNormal {
    static constexpr int bits = 21;

    CUSCOPE_SHARED static std::uint64_t of(Vec3 unit) {
        std::uint64_t word = 0;
        for (int axis = 2; axis >= 0; --axis)
            word = (word << bits) + static_cast<std::uint64_t>(static_cast<std::int64_t>(std::rint(512 * unit[axis])));
        return word;
    }

    CUSCOPE_SHARED static Vec3 sumIn(std::uint64_t word) {
        Vec3 sum;
        for (int axis = 0; axis < 3; ++axis) {
            const std::int64_t field = static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits);
            sum = sum.with(axis, static_cast<float>(field));
            word = (word - static_cast<std::uint64_t>(field)) >> bits;
        }
        return sum;
    }
};

struct Mesh {
    const ColoredPoint* vertices = nullptr;
    std::int64_t vertexCount = 0;
    Numbers faces;
    const std::uint64_t* normals = nullptr;  ///< A PackedNormal for each vertex. Without them, faces are flat.
    Vec3 toLight;

    /// False if the face names a vertex that is not there. Nothing reads the vertices of such a face.
    CUSCOPE_SHARED bool read(std::int64_t i, Face& face) const {
        bool isWhole = true;
        for (int k = 0; k < 3; ++k) {
            face.corner[k] = faces.integer(i, k);
            isWhole = isWhole && face.corner[k] >= 0 && face.corner[k] < vertexCount;
        }
        return isWhole;
    }

    /// NaN if the face has no area.
    CUSCOPE_SHARED Vec3 normalOf(const Face& face) const {
        const Vec3 first = vertices[face.corner[0]].position;
        // The edges are scaled first, so that the square of a tiny area does not vanish.
        return normalize(cross(normalize(vertices[face.corner[1]].position - first),
                               normalize(vertices[face.corner[2]].position - first)));
    }

    /// A vertex in the light. Both sides of a face are lit alike.
    CUSCOPE_SHARED ColoredPoint lit(std::int64_t vertex, Vec3 faceNormal) const {
        const Vec3 sum = normals != nullptr ? PackedNormal::sumIn(normals[vertex]) : Vec3{};
        const Vec3 normal = dot(sum, sum) > 0 ? normalize(sum) : faceNormal;
        const float light = 0.25f + 0.75f * clamped(std::abs(dot(normal, toLight)), 0.f, 1.f);
        return {vertices[vertex].position, dimmed(vertices[vertex].color, light)};
    }
};

/// The sums begin at zero.
struct NormalSumming {
    Mesh mesh;
    std::uint64_t* sums;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        Face face;
        if (!mesh.read(i, face)) return;
        const Vec3 normal = mesh.normalOf(face);
        if (!isFinite(dot(normal, normal))) return;
        for (const std::int64_t vertex : face.corner) addAtomically(sums[vertex], PackedNormal::of(normal));
    }
};

/// Three lit vertices for each face, for GL to draw. Those of a face that cannot be drawn all lie in one place.
struct TriangleListing {
    Mesh mesh;
    ColoredPoint* out;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        Face face;
        const bool isWhole = mesh.read(i, face);
        const Vec3 normal = isWhole ? mesh.normalOf(face) : Vec3{};
        const bool isDrawn = isWhole && isFinite(dot(normal, normal));
        for (int k = 0; k < 3; ++k) out[3 * i + k] = isDrawn ? mesh.lit(face.corner[k], normal) : ColoredPoint{};
    }
};

}  // namespace cuscope
