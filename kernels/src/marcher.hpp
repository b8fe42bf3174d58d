#pragma once

#include <cuscope/rays.hpp>

#include <numbers>

#include "kernels/src/rgba8.hpp"
#include "kernels/src/volume.hpp"

namespace cuscope {

/// Where a ray is inside a box. It misses if `enter` is not below `leave`.
struct Span {
    float enter;
    float leave;
};

/// Narrows a span to the box from `lo` to `hi`.
CUSCOPE_SHARED Span clip(Span span, Vec3 origin, Vec3 direction, Vec3 lo, Vec3 hi) {
    for (int axis = 0; axis < 3; ++axis) {
        // A ray along a face gets a huge slope instead of an infinite one, which could make a NaN.
        const float slope = 1 / (std::abs(direction[axis]) > 1e-20f ? direction[axis] : 1e-20f);
        const float a = (lo[axis] - origin[axis]) * slope;
        const float b = (hi[axis] - origin[axis]) * slope;
        span = {std::max(span.enter, std::min(a, b)), std::min(span.leave, std::max(a, b))};
    }
    return span;
}

constexpr float radiansPerDegree = std::numbers::pi_v<float> / 180;

/// The samples of one ray, which divide its part in the box evenly. Skipping leaves out some, and moves none.
struct Ray {
    Vec3 first;  ///< Texture coordinates.
    Vec3 stride;
    int count;
    float millimetres;  ///< A step.
    Vec3 direction;

    CUSCOPE_SHARED Vec3 at(float step) const { return first + step * stride; }
};

/// Makes the rays of a camera, and walks them through a volume.
class Marcher {
public:
    Marcher(const detail::Volume& volume, const RayCamera& camera, Extent size, RayOptions options);

    CUSCOPE_SHARED Ray rayAt(std::int64_t x, std::int64_t y) const {
        const Vec3 direction = normalize(corner_ + static_cast<float>(x) * right_ + static_cast<float>(y) * down_);
        const Vec3 along = direction * sampler.perMillimeter;
        const Span span = clip({0, HUGE_VALF}, eye_, along, {0, 0, 0}, {1, 1, 1});
        if (!(span.enter < span.leave)) return {};
        const float count = std::ceil((span.leave - span.enter) / step_);
        const float step = (span.leave - span.enter) / count;
        return {eye_ + (span.enter + step / 2) * along, step * along, static_cast<int>(count), step, direction};
    }

    /// Calls `visitor.take(step, sample)` in order. Runs that `visitor.wants(bounds)` denies may be left out, and so
    /// may all once `visitor.isDone()`. Runs of one length keep a warp's threads together, and their loads in flight.
    template <class Visitor>
    CUSCOPE_SHARED void march(const Ray& ray, Visitor& visitor) const {
        const auto wanted = [&](const BoundsGrid& grid, int step, int run) {
            return !skip_ || visitor.wants(grid.at(ray.at(static_cast<float>(step) + static_cast<float>(run - 1) / 2)));
        };
        for (int outer = 0; outer < ray.count; outer += coarseSide) {
            if (!wanted(coarse_, outer, coarseSide)) continue;
            for (int inner = outer; inner < outer + coarseSide && inner < ray.count; inner += fineSide) {
                if (!wanted(fine_, inner, fineSide)) continue;
                float samples[fineSide];
                for (int i = 0; i < fineSide; ++i) samples[i] = sampler.sample(ray.at(static_cast<float>(inner + i)));
                for (int i = 0; i < fineSide; ++i) {
                    if (inner + i < ray.count) visitor.take(inner + i, samples[i]);
                }
                if (skip_ && visitor.isDone()) return;
            }
        }
    }

    Sampler3D sampler;

private:
    BoundsGrid fine_;
    BoundsGrid coarse_;
    Vec3 eye_;  ///< Texture coordinates.
    Vec3 corner_;
    Vec3 right_;
    Vec3 down_;
    float step_;
    bool skip_;
};

}  // namespace cuscope
