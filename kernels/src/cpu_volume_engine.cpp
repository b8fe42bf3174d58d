#include "kernels/src/bounds_grids.hpp"
#include "kernels/src/cpu_machine.hpp"
#include "kernels/src/cpu_render.hpp"
#include "kernels/src/volume_engine.hpp"

namespace cuscope {
namespace {

template <class Shader>
void castRows(const Shader& shader, const Target& target, Extent size, Effort effort) {
    const std::int64_t end = std::min(size.y, effort.firstRow + effort.rows);
    parallelFor(end - effort.firstRow, effort.block, [&](std::int64_t begin, std::int64_t stop) {
        for (std::int64_t x = 0; x < size.x; x += effort.block) {
            const std::int64_t width = std::min<std::int64_t>(effort.block, size.x - x);
            const std::uint32_t pixel = shader(x + width / 2, effort.firstRow + (begin + stop) / 2);
            // A byte copy, since the pixels may be floats.
            for (std::int64_t i = 0; i < width * (stop - begin); ++i) {
                std::memcpy(rowOf(target, effort.firstRow + begin + i / width) + x + i % width, &pixel, sizeof pixel);
            }
        }
    });
}

class CpuVolumeEngine final : public VolumeEngine {
public:
    void fill(detail::Volume& volume, const VoxelReader& reader, cudaStream_t stream) const override {
        const Extent size = volume.size;
        const std::shared_ptr<void> storage = CpuMachine::allocate(size.count() * std::int64_t{sizeof(float)});
        auto* voxels = static_cast<float*>(storage.get());
        CpuMachine::forEach(
            size, [&](auto x, auto y, auto z) { voxels[(z * size.y + y) * size.x + x] = reader(x, y, z); }, stream);
        volume.sampleHost(voxels);
        volume.voxels = storage;
    }

    void buildGrids(detail::Volume& volume, cudaStream_t stream) const override {
        buildBoundsGrids<CpuMachine>(volume, stream);
    }

    void cast(const RayShader& shader, const Target& target, Extent size, Effort effort, cudaStream_t) const override {
        std::visit([&](const auto& chosen) { castRows(chosen, target, size, effort); }, shader);
    }

    void cast(const RadiographBatch& batch, cudaStream_t) const override {
        parallelFor(batch.size.y * batch.size.z, 1, [&](std::int64_t row, std::int64_t) {
            for (std::int64_t x = 0; x < batch.size.x; ++x) batch(x, row % batch.size.y, row / batch.size.y);
        });
    }

    void overlay(const Painting& labels, LabelStyle style, const Target& target, cudaStream_t stream) const override {
        const Rect whole{0, 0, labels.region.width, labels.region.height};
        CpuMachine::tint(LabelShader(labels, style), target, labels.region, whole, stream);
    }
};

}  // namespace

const VolumeEngine& cpuVolumeEngine() {
    static const CpuVolumeEngine engine;
    return engine;
}

}  // namespace cuscope
