#pragma once

#include <cuscope/texture3d.hpp>

#include <algorithm>
#include <cmath>

#include "interop/src/element.hpp"

namespace cuscope {

/// The least and the most of some samples.
struct alignas(8) Bounds {
    float min = HUGE_VALF;
    float max = -HUGE_VALF;

    /// NaN is left out.
    CUSCOPE_SHARED void include(Bounds other) {
        min = other.min < min ? other.min : min;
        max = other.max > max ? other.max : max;
    }
};

/// Bounds for cubes of voxels. Each holds for every sample within half a side of its cube.
struct BoundsGrid {
    const Bounds* cells;
    int count[3];
    Vec3 cellsPerTexture;

    CUSCOPE_SHARED Bounds cell(int x, int y, int z) const {
        const auto inside = [](int i, int n) { return i < 0 ? 0 : i < n ? i : n - 1; };
        return cells[(inside(z, count[2]) * count[1] + inside(y, count[1])) * count[0] + inside(x, count[0])];
    }

    CUSCOPE_SHARED Bounds at(Vec3 t) const {
        const Vec3 p = t * cellsPerTexture;
        return cell(static_cast<int>(p.x), static_cast<int>(p.y), static_cast<int>(p.z));
    }
};

/// The sides of the two grids' cubes, in voxels. A ray looks at one for each run of as many steps.
constexpr int fineSide = 8;
constexpr int coarseSide = 32;

/// What a Texture3D holds.
struct detail::Volume {
    static const Volume& of(const Texture3D& texture);

    Extent size;
    Vec3 spacing;
    Memory memory;
    Sampler3D sampler;
    BoundsGrid fine;
    BoundsGrid coarse;
    std::shared_ptr<const void> voxels;
    std::shared_ptr<const void> grids;

    float finestSpacing() const { return std::min({spacing.x, spacing.y, spacing.z}); }

    /// One of these gives the sampler its voxels.
    void sampleTexture(unsigned long long texture, float scale = 1) {
        sampler.texture_ = texture;
        sampler.scale_ = scale;
    }
    void sampleHost(const float* packed) { sampler.voxels_ = packed; }

    /// Null on the device.
    const float* hostVoxels() const { return sampler.voxels_; }
};

/// Reads a voxel of any type as the float that is sampled.
struct VoxelReader {
    View view;
    bool hounsfield;

    CUSCOPE_SHARED float operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const auto value = static_cast<float>(loadDouble(view.type, view.address(x, y, z)));
        if (!hounsfield) return value;
        return value > -1000 ? 0.02f * (1 + value / 1000) : 0;
    }
};

}  // namespace cuscope
