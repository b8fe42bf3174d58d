#pragma once

#include <cuscope/points.hpp>

#include <algorithm>
#include <atomic>
#include <limits>

#include "kernels/src/measures.hpp"
#include "kernels/src/tone.hpp"

namespace cuscope {

struct Unprojection {
    View depth;
    DepthCamera camera;
    ColorCamera colour;
    TexturedPoint* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t) const {
        const float stored = static_cast<float>(loadDouble(depth.type, depth.address(x, y))) * camera.scale;
        const float z = stored > 0 && isFinite(stored) ? stored : std::numeric_limits<float>::quiet_NaN();
        const Intrinsics& k = camera.intrinsics;
        const Vec3 p{(static_cast<float>(x) - k.cx) * z / k.fx, (static_cast<float>(y) - k.cy) * z / k.fy, z};

        const Vec3 q = Vec3{dot(colour.rotation[0], p), dot(colour.rotation[1], p), dot(colour.rotation[2], p)} +
                       colour.translation;
        const Intrinsics& c = colour.intrinsics;
        const float u = (c.fx * q.x / q.z + c.cx + 0.5f) / static_cast<float>(colour.size.x);
        const float v = (c.fy * q.y / q.z + c.cy + 0.5f) / static_cast<float>(colour.size.y);
        out[y * depth.size.x + x] = {p, q.z > 0 ? u : -1, q.z > 0 ? v : -1};
    }
};

/// Reads a row of points as floats about an origin, which is subtracted while all their digits are still there.
struct CloudReader {
    View points;
    double origin[3];

    CUSCOPE_SHARED double channel(std::int64_t i, int c) const {
        return loadDouble(points.type, points.address(i, 0, 0, c));
    }

    CUSCOPE_SHARED Vec3 position(std::int64_t i) const {
        const auto along = [&](int axis) { return static_cast<float>(channel(i, axis) - origin[axis]); };
        return {along(0), along(1), along(2)};
    }
};

/// Copies points as packed doubles, and makes all of one NaN if its x, y or z is not finite.
struct PointSifting {
    View points;
    double* out;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t item) const {
        const auto channel = [&](int c) { return loadDouble(points.type, points.address(i, 0, item, c)); };
        const bool finite = isFinite(channel(0)) && isFinite(channel(1)) && isFinite(channel(2));
        double* point = out + (item * points.size.x + i) * points.channels;
        for (int c = 0; c < points.channels; ++c)
            point[c] = finite ? channel(c) : std::numeric_limits<double>::quiet_NaN();
    }
};

/// Makes the vertices of a cloud.
struct PointPainting {
    CloudReader cloud;
    PointColour colour;
    const std::uint8_t* rgb;  ///< Packed.
    int heightAxis;
    Range range;
    Tone tone;
    ColoredPoint* out;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        const Vec3 p = cloud.position(i);
        if (colour == PointColour::rgb) {
            out[i] = {p, rgba8(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2])};
            return;
        }
        const auto squared = [&](int axis) { return cloud.channel(i, axis) * cloud.channel(i, axis); };
        const double value = colour == PointColour::distance
                                 ? std::sqrt(squared(0) + squared(1) + squared(2))
                                 : cloud.channel(i, colour == PointColour::height ? heightAxis : 3);
        out[i] = {p, tone.colour(static_cast<float>(255 * (value - range.lo) / (range.hi - range.lo)), 0, 0, 1, 255)};
    }
};

/// Takes points to pixels from the top left corner, and to their distance along the camera's forward.
class PointProjection {
public:
    PointProjection(const RayCamera& camera, Extent size)
        : eye_(camera.eye),
          forward_(normalize(camera.forward)),
          middle_{static_cast<float>(size.x) / 2, static_cast<float>(size.y) / 2},
          across_(middle_.y * length(camera.forward) / dot(camera.right, camera.right) * camera.right),
          down_(middle_.y * length(camera.forward) / dot(camera.down, camera.down) * camera.down) {}

    CUSCOPE_SHARED Vec3 operator()(Vec3 point) const {
        const Vec3 p = point - eye_;
        const float depth = dot(p, forward_);
        const float scale = 1 / depth;
        return {middle_.x + dot(p, across_) * scale, middle_.y + dot(p, down_) * scale, depth};
    }

private:
    Vec3 eye_;
    Vec3 forward_;
    Vec3 middle_;
    Vec3 across_;
    Vec3 down_;
};

/// A positive float's bits order as it does, so the least key has the nearest point in its high half.
constexpr std::uint64_t emptyKey = ~std::uint64_t{0};

CUSCOPE_SHARED std::uint64_t keyOf(float depth, std::uint32_t payload) {
    return std::uint64_t{bitsOf(depth)} << 32 | payload;
}

struct Splatting {
    const ColoredPoint* points;
    PointProjection projection;
    SplatStyle style;
    int width;
    int height;
    std::uint64_t* keys;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        const ColoredPoint point = points[i];
        const Vec3 at = projection(point.position);
        // Written so that a NaN is left out too.
        if (!(at.z >= style.nearest && at.x >= 0 && at.x < static_cast<float>(width) && at.y >= 0 &&
              at.y < static_cast<float>(height)))
            return;
        const std::uint64_t key = keyOf(at.z, point.color);
        const float reach = static_cast<float>(style.size - 1) / 2;
        const auto left = static_cast<int>(std::floor(at.x - reach));
        const auto top = static_cast<int>(std::floor(at.y - reach));
        for (int y = std::max(top, 0); y < std::min(top + style.size, height); ++y) {
            for (int x = std::max(left, 0); x < std::min(left + style.size, width); ++x)
                lower(keys[std::int64_t{y} * width + x], key);
        }
    }

private:
    /// Most points lose, and a read tells them so for less than an atomic would.
    CUSCOPE_SHARED static void lower(std::uint64_t& held, std::uint64_t key) {
#ifdef __CUDA_ARCH__
        if (key < held) atomicMin(reinterpret_cast<unsigned long long*>(&held), key);
#else
        const std::atomic_ref<std::uint64_t> shared(held);
        for (std::uint64_t old = shared.load(std::memory_order_relaxed);
             key < old && !shared.compare_exchange_weak(old, key);) {
        }
#endif
    }
};

struct KeyClearing {
    std::uint64_t* keys;
    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const { keys[i] = emptyKey; }
};

/// Gives each pixel its point's colour, under the eye-dome lighting that shaders/eye_dome.frag has too.
struct SplatShader {
    Splatting splats;

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        const std::uint64_t key = splats.keys[y * splats.width + x];
        if (key == emptyKey) return 0;
        const auto behind = [&](std::int64_t u, std::int64_t v) {
            const bool inside = u >= 0 && v >= 0 && u < splats.width && v < splats.height;
            const std::uint64_t other = inside ? splats.keys[v * splats.width + u] : emptyKey;
            return other >> 32 < key >> 32 ? 1 - depthOf(other) / depthOf(key) : 0;
        };
        const int r = splats.style.size;
        const float shade = 1 / (1 + splats.style.eyeDome *
                                         (behind(x - r, y) + behind(x + r, y) + behind(x, y - r) + behind(x, y + r)));
        const float lit = 0.35f + 0.65f * shade;
        const auto channel = [&](int shift) { return toByte(lit * static_cast<float>(key >> shift & 0xffU)); };
        return rgba8(channel(0), channel(8), channel(16));
    }

private:
    CUSCOPE_SHARED static float depthOf(std::uint64_t key) {
        return floatFromBits(static_cast<std::uint32_t>(key >> 32));
    }
};

/// Finds the nearest point within some pixels of a place.
struct PointSearch {
    static constexpr int inFlight = 1;
    struct Partial {
        double depth = HUGE_VAL;
        std::int64_t index = -1;
    };

    CloudReader cloud;
    PointProjection projection;
    float nearest;
    float x;
    float y;
    float reach;

    CUSCOPE_SHARED Partial fetch(std::int64_t i, std::int64_t, std::int64_t) const {
        const Vec3 at = projection(cloud.position(i));
        return at.z >= nearest && std::abs(at.x - x) <= reach && std::abs(at.y - y) <= reach ? Partial{at.z, i}
                                                                                             : Partial{};
    }

    CUSCOPE_SHARED void add(Partial& partial, const Partial& point) const { merge(partial, point); }

    CUSCOPE_SHARED static void merge(Partial& p, const Partial& o) {
        if (o.depth < p.depth || (o.depth == p.depth && o.index < p.index)) p = o;
    }
};

}  // namespace cuscope
