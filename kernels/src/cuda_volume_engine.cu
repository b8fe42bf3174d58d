#include "interop/src/object_state.hpp"
#include "kernels/src/bounds_grids.hpp"
#include "kernels/src/cuda_machine.cuh"
#include "kernels/src/volume_engine.hpp"

namespace cuscope {
namespace {

/// A warp is a tile of 8 by 4 pixels, whose rays share voxels and end at about the same time.
constexpr unsigned tileWidth = 8;
constexpr unsigned tileHeight = 16;

struct VoxelWriter {
    VoxelReader reader;
    cudaSurfaceObject_t surface;
    bool keepsBytes;

    __device__ void operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const auto write = [&](auto voxel) {
            surf3Dwrite(voxel, surface, static_cast<int>(sizeof voxel * x), static_cast<int>(y), static_cast<int>(z));
        };
        keepsBytes ? write(*static_cast<const std::uint8_t*>(reader.view.address(x, y, z))) : write(reader(x, y, z));
    }
};

/// Threads index the knots each in its own way, which a kernel's parameters would serve one at a time.
__global__ void emissionKernel(const __grid_constant__ EmissionShader shader, const __grid_constant__ PixelWriter out) {
    __shared__ TransferFunction::Knot knots[TransferFunction::knotCount];
    const unsigned own = threadIdx.y * tileWidth + threadIdx.x;
    if (own < TransferFunction::knotCount) knots[own] = shader.transfer.knots[own];
    __syncthreads();
    const std::int64_t x = threadX();
    const std::int64_t y = threadY();
    if (x < out.region.width && y < out.region.height) out.store(x, y, shader.shade(x, y, knots));
}

__global__ void radiographKernel(const __grid_constant__ RadiographBatch batch) {
    const std::int64_t y = std::int64_t{blockIdx.y} * tileHeight + threadIdx.y;
    if (threadX() < batch.size.x && y < batch.size.y) batch(threadX(), y, blockIdx.z);
}

class CudaVolumeEngine final : public VolumeEngine {
public:
    void fill(detail::Volume& volume, const VoxelReader& reader, cudaStream_t stream) const override {
        const bool keepsBytes = reader.view.type == Type::u8 && !reader.hounsfield;
        const CudaArray array(ArrayShape(volume.size, 3), keepsBytes ? Format::r8 : Format::r32f);
        withSurface(array.get(), stream, [&](cudaSurfaceObject_t surface) {
            CudaMachine::forEach(volume.size, VoxelWriter{reader, surface, keepsBytes}, stream);
        });

        Sampling sampling{.filter = Filter::linear, .normalizedCoordinates = true, .normalizedReads = keepsBytes};
        constexpr AddressMode modes[] = {AddressMode::border, AddressMode::clamp, AddressMode::wrap};
        for (int axis = 0; axis < 3; ++axis)
            sampling.address[axis] = modes[static_cast<int>(volume.sampler.edges[axis])];
        const auto texture = std::make_shared<TextureObject>(array, sampling);
        volume.sampleTexture(texture->get(), keepsBytes ? 255 : 1);
        volume.voxels = texture;
    }

    void buildGrids(detail::Volume& volume, cudaStream_t stream) const override {
        buildBoundsGrids<CudaMachine>(volume, stream);
    }

    void cast(const RayShader& shader, const Target& target, Extent size, Effort, cudaStream_t stream) const override {
        const dim3 tile{tileWidth, tileHeight};
        withWriter(target, {0, 0, size.x, size.y}, stream, [&](const PixelWriter& out) {
            const auto launchChosen = [&]<class Shader>(const Shader& chosen) {
                if constexpr (std::is_same_v<Shader, EmissionShader>) {
                    launch(emissionKernel, covering(size.x, size.y, tile), stream, chosen, out);
                } else {
                    launchShader(chosen, out, stream, tile);
                }
            };
            std::visit(launchChosen, shader);
        });
    }

    void cast(const RadiographBatch& batch, cudaStream_t stream) const override {
        const dim3 grid{blocksFor(batch.size.x, tileWidth), blocksFor(batch.size.y, tileHeight),
                        static_cast<unsigned>(batch.size.z)};
        launch(radiographKernel, {grid, {tileWidth, tileHeight}}, stream, batch);
    }

    void overlay(const Painting& labels, LabelStyle style, const Target& target, cudaStream_t stream) const override {
        const Rect whole{0, 0, labels.region.width, labels.region.height};
        CudaMachine::tint(LabelShader(labels, style), target, labels.region, whole, stream);
    }
};

}  // namespace

const VolumeEngine& cudaVolumeEngine() {
    static const CudaVolumeEngine engine;
    return engine;
}

}  // namespace cuscope
