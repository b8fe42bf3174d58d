#pragma once

#include <cuscope/rays.hpp>

#include "kernels/src/atomics.hpp"
#include "kernels/src/rgba8.hpp"

// What points, lines and triangles are drawn into, and the camera that they share.
namespace cuscope {

/// Takes points to pixels from the top left corner, and to their distance along the camera's forward.
class PointProjection {
public:
    PointProjection() = default;
    PointProjection(const RayCamera& camera, Extent size)
        : eye_(camera.eye),
          forward_(normalize(camera.forward)),
          middle_{static_cast<float>(size.x) / 2, static_cast<float>(size.y) / 2},
          across_(middle_.y * length(camera.forward) / dot(camera.right, camera.right) * camera.right),
          down_(middle_.y * length(camera.forward) / dot(camera.down, camera.down) * camera.down) {}

    CUSCOPE_SHARED Vec3 operator()(Vec3 point) const { return inPixels(inView(point)); }

    /// The depth, and the pixels from the middle times that depth. Unlike pixels, these are linear in the point.
    CUSCOPE_SHARED Vec3 inView(Vec3 point) const {
        const Vec3 p = point - eye_;
        return {dot(p, across_), dot(p, down_), dot(p, forward_)};
    }

    CUSCOPE_SHARED Vec3 inPixels(Vec3 inView) const {
        const float scale = 1 / inView.z;
        return {middle_.x + inView.x * scale, middle_.y + inView.y * scale, inView.z};
    }

    CUSCOPE_SHARED Vec3 middle() const { return middle_; }
    CUSCOPE_SHARED Vec3 forward() const { return forward_; }

private:
    Vec3 eye_;
    Vec3 forward_{0, 0, 1};
    Vec3 middle_;
    Vec3 across_;
    Vec3 down_;
};

/// A key for each pixel: a depth in the high half, and a colour in the low. A positive float's bits order as it does,
/// so the least key is the nearest, in whatever order the threads come.
struct DepthBuffer {
    static constexpr std::uint64_t empty = ~std::uint64_t{0};

    std::uint64_t* keys = nullptr;
    int width = 0;
    int height = 0;

    CUSCOPE_SHARED std::uint64_t& at(std::int64_t x, std::int64_t y) const { return keys[y * width + x]; }

    CUSCOPE_SHARED void draw(std::int64_t x, std::int64_t y, float depth, Rgba8 colour) const {
        lowerAtomically(at(x, y), std::uint64_t{bitsOf(depth)} << 32 | colour);
    }

    CUSCOPE_SHARED static float depthOf(std::uint64_t key) {
        return key == empty ? HUGE_VALF : floatFromBits(static_cast<std::uint32_t>(key >> 32));
    }
    CUSCOPE_SHARED static Rgba8 colourOf(std::uint64_t key) { return key == empty ? 0 : static_cast<Rgba8>(key); }
};

/// Gives each pixel its key's colour, under the eye-dome lighting that shaders/eye_dome.frag has too.
struct DepthShader {
    DepthBuffer buffer;
    int reach;
    float eyeDome;

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y, Rgba8 /*under*/ = 0) const {
        const std::uint64_t key = buffer.at(x, y);
        if (key == DepthBuffer::empty) return 0;
        const auto behind = [&](std::int64_t u, std::int64_t v) {
            const bool inside = u >= 0 && v >= 0 && u < buffer.width && v < buffer.height;
            const std::uint64_t other = inside ? buffer.at(u, v) : DepthBuffer::empty;
            return other >> 32 < key >> 32 ? 1 - DepthBuffer::depthOf(other) / DepthBuffer::depthOf(key) : 0;
        };
        const float shadow = behind(x - reach, y) + behind(x + reach, y) + behind(x, y - reach) + behind(x, y + reach);
        return dimmed(static_cast<Rgba8>(key), 0.35f + 0.65f * (1 / (1 + eyeDome * shadow)));
    }
};

/// Blends the pixels of one buffer into another, where they are nearer.
struct DepthMerging {
    DepthBuffer from;
    DepthBuffer into;
    float opacity;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t) const {
        const std::uint64_t key = from.at(x, y);
        std::uint64_t& held = into.at(x, y);
        if (key >= held) return;
        const Rgba8 behind = DepthBuffer::colourOf(held) | rgba8(0, 0, 0);
        held = key >> 32 << 32 | over(DepthBuffer::colourOf(key), behind, opacity);
    }
};

/// What a search among points, faces or lines has found. The least distance wins, and then the least index.
struct Nearest {
    double distance = HUGE_VAL;
    std::int64_t index = -1;
};

/// The rest of a reduction whose `fetch` gives a Nearest.
struct NearestSearch {
    static constexpr int inFlight = 1;
    using Partial = Nearest;

    CUSCOPE_SHARED static void add(Nearest& best, const Nearest& other) { merge(best, other); }

    CUSCOPE_SHARED static void merge(Nearest& best, const Nearest& other) {
        if (other.distance < best.distance || (other.distance == best.distance && other.index < best.index))
            best = other;
    }
};

}  // namespace cuscope
