#pragma once

#include <limits>
#include <variant>

#include "kernels/src/label_shader.hpp"
#include "kernels/src/media_shader.hpp"
#include "kernels/src/radiographer.hpp"
#include "kernels/src/ray_shaders.hpp"

namespace cuscope {

using RayShader = std::variant<MaximumShader, EmissionShader, IsosurfaceShader, RadiographShader, MediaShader>;

/// How much of a picture the CPU is to make now. A GPU makes all of it.
struct Effort {
    std::int64_t firstRow = 0;
    std::int64_t rows = std::numeric_limits<std::int32_t>::max();
    int block = 1;  ///< One ray serves a square of this many pixels a side.
};

/// Engine's counterpart for volumes and labels.
class VolumeEngine {
public:
    virtual ~VolumeEngine() = default;

    /// Gives a volume, whose geometry and edges are set, its voxels.
    virtual void fill(detail::Volume& volume, const VoxelReader& reader, cudaStream_t stream) const = 0;
    virtual void buildGrids(detail::Volume& volume, cudaStream_t stream) const = 0;

    virtual void cast(const RayShader& shader, const Target& target, Extent size, Effort effort,
                      cudaStream_t stream) const = 0;
    virtual void cast(const RadiographBatch& batch, cudaStream_t stream) const = 0;

    /// Over pixels that are in the target already.
    virtual void overlay(const Painting& labels, LabelStyle style, const Target& target, cudaStream_t stream) const = 0;
};

const VolumeEngine& volumeEngineFor(Memory memory);

const VolumeEngine& cpuVolumeEngine();
const VolumeEngine& cudaVolumeEngine();

}  // namespace cuscope
