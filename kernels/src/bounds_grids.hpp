#pragma once

#include <utility>

#include "kernels/src/volume.hpp"

namespace cuscope {

/// Fills each cell with the bounds of `factor` cubed cells of a source, and of `margin` more on every side.
template <class Source>
struct Coarsening {
    Source source;
    int factor;
    int margin;
    Extent size;
    Bounds* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const int left = static_cast<int>(x) * factor;
        const int top = static_cast<int>(y) * factor;
        const int front = static_cast<int>(z) * factor;
        Bounds bounds;
        for (int k = -margin; k < factor + margin; ++k) {
            for (int j = -margin; j < factor + margin; ++j) {
                for (int i = -margin; i < factor + margin; ++i)
                    bounds.include(source.cell(left + i, top + j, front + k));
            }
        }
        out[(z * size.y + y) * size.x + x] = bounds;
    }
};

/// Voxels as cells, with what the edges put around them.
struct VoxelCells {
    Sampler3D sampler;
    const float* onHost;
    Vec3 voxel;

    CUSCOPE_SHARED Bounds cell(int x, int y, int z) const {
        const Vec3 at{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
        const Vec3 n = sampler.size;
        const bool onHand = onHost != nullptr && x >= 0 && y >= 0 && z >= 0 && at.x < n.x && at.y < n.y && at.z < n.z;
        const auto index = [&] { return (std::int64_t{z} * static_cast<int>(n.y) + y) * static_cast<int>(n.x) + x; };
        const float value = onHand ? onHost[index()] : sampler.sample((at + Vec3{0.5f, 0.5f, 0.5f}) * voxel);
        return {value, value};
    }
};

/// Gives a volume its two grids. Cubes of 4 voxels, with the voxel around them that interpolation reaches, come first.
template <class Machine>
void buildBoundsGrids(detail::Volume& volume, cudaStream_t stream) {
    const auto sizeFor = [&](int side) {
        return Extent{(volume.size.x + side - 1) / side, (volume.size.y + side - 1) / side,
                      (volume.size.z + side - 1) / side};
    };
    const std::shared_ptr<void> storage = Machine::allocate(
        (sizeFor(4).count() + sizeFor(fineSide).count() + sizeFor(coarseSide).count()) * sizeof(Bounds));
    auto* next = static_cast<Bounds*>(storage.get());
    const auto build = [&](const auto& source, int factor, int margin, int side) {
        const Extent size = sizeFor(side);
        Bounds* cells = std::exchange(next, next + size.count());
        Machine::forEach(size, Coarsening<std::decay_t<decltype(source)>>{source, factor, margin, size, cells}, stream);
        return BoundsGrid{cells,
                          {static_cast<int>(size.x), static_cast<int>(size.y), static_cast<int>(size.z)},
                          1.f / static_cast<float>(side) * volume.sampler.size};
    };
    const Vec3 n = volume.sampler.size;
    const BoundsGrid tight =
        build(VoxelCells{volume.sampler, volume.hostVoxels(), {1 / n.x, 1 / n.y, 1 / n.z}}, 4, 1, 4);
    volume.fine = build(tight, fineSide / 4, 1, fineSide);
    volume.coarse = build(volume.fine, coarseSide / fineSide, 2, coarseSide);
    volume.grids = storage;
}

}  // namespace cuscope
