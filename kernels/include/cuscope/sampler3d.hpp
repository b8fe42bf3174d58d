#pragma once

#include <cuscope/vec3.hpp>

#include <cmath>
#include <cstddef>

namespace cuscope {

/// What lies beyond a volume along one axis.
enum class Edge { zero, clamp, wrap };

namespace detail {
struct Volume;
}

/// Trilinear samples of a Texture3D. Pass it to a kernel by value, or use it on the host if the volume is there.
/// Texture coordinates run from 0 to 1 on each axis, and voxel i is centred at (i + 0.5) / N.
/// The GPU interpolates with 8 fractional bits, so it may differ from the host by 1/256 of a step on each axis.
class Sampler3D {
public:
    Vec3 size;           ///< Voxels.
    Vec3 center;         ///< Millimetres.
    Vec3 perMillimeter;  ///< 1 / (size * spacing).
    Edge edges[3]{};

    /// From millimetres to texture coordinates.
    CUSCOPE_HOST_DEVICE Vec3 toTexture(Vec3 world) const {
        return Vec3{0.5f, 0.5f, 0.5f} + (world - center) * perMillimeter;
    }

    CUSCOPE_HOST_DEVICE float sample(Vec3 t) const {
#ifdef __CUDA_ARCH__
        return scale_ * tex3D<float>(texture_, t.x, t.y, t.z);
#else
        return sampleOnHost(t);
#endif
    }

    /// Of the trilinear interpolant, per texture unit: N times the difference of the two centres on either side.
    CUSCOPE_HOST_DEVICE float derivative(int axis, Vec3 t) const {
        const float n = size[axis];
        const float below = std::floor(t[axis] * n - 0.5f);
        const float voxel = 1 / n;
        return n * (sample(t.with(axis, (below + 1.5f) * voxel)) - sample(t.with(axis, (below + 0.5f) * voxel)));
    }

    /// Per texture unit.
    CUSCOPE_HOST_DEVICE Vec3 gradient(Vec3 t) const { return {derivative(0, t), derivative(1, t), derivative(2, t)}; }

    /// Per millimetre, at texture coordinates.
    CUSCOPE_HOST_DEVICE Vec3 worldGradient(Vec3 t) const { return gradient(t) * perMillimeter; }

private:
    friend struct detail::Volume;

    /// The two voxels around a coordinate, as offsets and weights.
    struct Taps {
        std::ptrdiff_t offset[2];
        float weight[2];
    };

    Taps tapsOf(int axis, float t, std::ptrdiff_t stride) const {
        const float n = size[axis];
        const auto last = static_cast<std::ptrdiff_t>(n) - 1;
        const Edge edge = edges[axis];
        if (edge == Edge::wrap) t -= std::floor(t);
        // Beyond one voxel outside, nothing changes. Written so that NaN lands there too.
        const float shifted = t * n + 0.5f;
        const float position = shifted > 0 ? (shifted < n + 1 ? shifted : n + 1) : 0;
        const auto above = static_cast<std::ptrdiff_t>(position);
        const float fraction = position - static_cast<float>(above);
        Taps taps{{above - 1, above}, {1 - fraction, fraction}};
        for (int k = 0; k < 2; ++k) {
            std::ptrdiff_t& i = taps.offset[k];
            if (i < 0 || i > last) {
                if (edge == Edge::zero) taps.weight[k] = 0;
                i = (i < 0) == (edge == Edge::wrap) ? last : 0;
            }
            i *= stride;
        }
        return taps;
    }

    float sampleOnHost(Vec3 t) const {
        const auto width = static_cast<std::ptrdiff_t>(size.x);
        const Taps x = tapsOf(0, t.x, 1);
        const Taps y = tapsOf(1, t.y, width);
        const Taps z = tapsOf(2, t.z, width * static_cast<std::ptrdiff_t>(size.y));
        float sum = 0;
        for (int k = 0; k < 4; ++k) {
            const float* row = voxels_ + z.offset[k / 2] + y.offset[k % 2];
            sum +=
                z.weight[k / 2] * y.weight[k % 2] * (x.weight[0] * row[x.offset[0]] + x.weight[1] * row[x.offset[1]]);
        }
        return sum;
    }

    unsigned long long texture_ = 0;  ///< On the device.
    float scale_ = 1;                 ///< A texture of bytes reads from 0 to 1.
    const float* voxels_ = nullptr;   ///< Packed, on the host.
};

}  // namespace cuscope
