#pragma once

#include "kernels/src/mesh.hpp"
#include "kernels/src/painting.hpp"

// A rasterizer for triangles, most of which cover a pixel or none.
namespace cuscope {

/// A triangle as a camera sees it. Coverage is tested before the division by depth, so a triangle that reaches behind
/// the eye needs no clipping, and two that share an edge leave no gap.
struct SeenTriangle {
    Vec3 corner[3];  ///< As `PointProjection::inView` gives them.

    /// The depth at a place, in pixels from the middle, or 0 if the triangle is not there. The corners get `weights`.
    CUSCOPE_SHARED float depthAt(float x, float y, Vec3& weights) const {
        // The products of floats are exact in doubles, so an edge has the same sign from both of its sides.
        double u[3];
        double v[3];
        for (int k = 0; k < 3; ++k) {
            u[k] = static_cast<float>(corner[k].x - double{x} * corner[k].z);
            v[k] = static_cast<float>(corner[k].y - double{y} * corner[k].z);
        }
        const double a = u[1] * v[2] - v[1] * u[2];
        const double b = u[2] * v[0] - v[2] * u[0];
        const double c = u[0] * v[1] - v[0] * u[1];
        if (!((a >= 0 && b >= 0 && c >= 0) || (a <= 0 && b <= 0 && c <= 0)) || a + b + c == 0) return 0;
        const double share = 1 / (a + b + c);
        weights = {static_cast<float>(a * share), static_cast<float>(b * share), static_cast<float>(c * share)};
        return dot(weights, {corner[0].z, corner[1].z, corner[2].z});
    }
};

struct MeshDrawing {
    Mesh mesh;
    PointProjection projection;
    float nearest;
    DepthBuffer buffer;

    /// Room for a count, and then an index for each face. A GPU lists there the faces that are too large for one
    /// thread.
    std::uint64_t* largeFaces;

    /// Draws every `lanes`th pixel of a face, unless it has to test more than `mostPixels`, when this gives false.
    CUSCOPE_SHARED bool draw(std::int64_t i, int lane, int lanes, std::int64_t mostPixels) const {
        Face face;
        if (!mesh.read(i, face)) return true;
        SeenTriangle seen;
        for (int k = 0; k < 3; ++k) seen.corner[k] = projection.inView(mesh.vertices[face.corner[k]].position);
        const Rect box = pixelsAround(seen);
        const std::int64_t pixels = box.width * box.height;
        if (pixels > mostPixels) return false;
        if (lane >= pixels) return true;

        Vec3 levels[3];
        bool isLit = false;
        for (std::int64_t pixel = lane; pixel < pixels; pixel += lanes) {
            const std::int64_t x = box.x + pixel % box.width;
            const std::int64_t y = box.y + pixel / box.width;
            Vec3 weights;
            const float depth = seen.depthAt(static_cast<float>(x) + 0.5f - projection.middle().x,
                                             static_cast<float>(y) + 0.5f - projection.middle().y, weights);
            if (!(depth >= nearest)) continue;
            if (!isLit) {
                const Vec3 normal = mesh.normalOf(face);
                for (int k = 0; k < 3; ++k) levels[k] = levelsOf(mesh.lit(face.corner[k], normal).color);
                isLit = true;
            }
            buffer.draw(x, y, depth,
                        colourOfLevels(weights.x * levels[0] + weights.y * levels[1] + weights.z * levels[2]));
        }
        return true;
    }

private:
    /// Those whose centres the triangle may cover.
    CUSCOPE_SHARED Rect pixelsAround(const SeenTriangle& seen) const {
        Vec3 lo{HUGE_VALF, HUGE_VALF};
        Vec3 hi{-HUGE_VALF, -HUGE_VALF};
        for (int k = 0; k < 3; ++k) {
            const Vec3 own = seen.corner[k];
            const Vec3 next = seen.corner[(k + 1) % 3];
            if (!isFinite(own.x + own.y + own.z)) return {};
            const auto include = [&](Vec3 inView) {
                const Vec3 at = projection.inPixels(inView);
                lo = {std::min(lo.x, at.x), std::min(lo.y, at.y)};
                hi = {std::max(hi.x, at.x), std::max(hi.y, at.y)};
            };
            if (own.z >= nearest) include(own);
            if ((own.z < nearest) != (next.z < nearest))
                include(own + (nearest - own.z) / (next.z - own.z) * (next - own));
        }
        constexpr float rounding = 0.01f;
        const auto within = [](float position, int size) {
            return static_cast<int>(clamped(position, 0.f, static_cast<float>(size)));
        };
        const int left = within(std::ceil(lo.x - 0.5f - rounding), buffer.width);
        const int top = within(std::ceil(lo.y - 0.5f - rounding), buffer.height);
        return {left, top, std::max(within(std::floor(hi.x + 0.5f + rounding), buffer.width) - left, 0),
                std::max(within(std::floor(hi.y + 0.5f + rounding), buffer.height) - top, 0)};
    }
};

/// One thread for each face.
struct SmallFaceDrawing {
    MeshDrawing job;
    std::int64_t mostPixels;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        if (!job.draw(i, 0, 1, mostPixels)) job.largeFaces[1 + addAtomically(job.largeFaces[0], 1)] = i;
    }
};

/// A fixed number of threads, which share the faces that were too large.
struct LargeFaceDrawing {
    static constexpr int threads = 1 << 18;
    static constexpr int fewestLanes = 32;

    MeshDrawing job;

    CUSCOPE_SHARED void operator()(std::int64_t thread, std::int64_t, std::int64_t) const {
        const auto count = static_cast<std::int64_t>(job.largeFaces[0]);
        if (count == 0) return;
        const int lanes = count < threads / fewestLanes ? static_cast<int>(threads / count) : fewestLanes;
        for (std::int64_t share = thread; share < count * lanes; share += threads) {
            job.draw(static_cast<std::int64_t>(job.largeFaces[1 + share / lanes]), static_cast<int>(share % lanes),
                     lanes, INT64_MAX);
        }
    }
};

/// Finds the nearest face at a pixel, and gives that of its vertices which weighs most there.
struct FaceSearch : NearestSearch {
    Mesh mesh;
    CloudReader cloud;
    PointProjection projection;
    float nearest;
    Vec3 pixel;

    CUSCOPE_SHARED Nearest fetch(std::int64_t i, std::int64_t, std::int64_t) const {
        Face face;
        if (!mesh.read(i, face)) return {};
        SeenTriangle seen;
        for (int k = 0; k < 3; ++k) seen.corner[k] = projection.inView(cloud.position(face.corner[k]));
        Vec3 weights;
        const float depth = seen.depthAt(pixel.x - projection.middle().x, pixel.y - projection.middle().y, weights);
        if (!(depth >= nearest)) return {};
        return {depth, face.corner[weights.x >= weights.y && weights.x >= weights.z ? 0
                                   : weights.y >= weights.z                         ? 1
                                                                                    : 2]};
    }
};

}  // namespace cuscope
