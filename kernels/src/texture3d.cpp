#include <cuscope/error.hpp>
#include <cuscope/texture3d.hpp>

#include <algorithm>

#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/volume_engine.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope {
namespace {

std::unique_ptr<detail::Volume> emptyVolume(Extent size, const VolumeOptions& options, Memory memory) {
    constexpr std::int64_t longest = 16384;
    if (std::max({size.x, size.y, size.z}) > longest) {
        throw InputError(concat("a volume has at most ", longest, " voxels along each axis, and this one is ", size));
    }
    const Vec3 n{static_cast<float>(size.x), static_cast<float>(size.y), static_cast<float>(size.z)};
    const Vec3 box = n * options.spacing;
    if (!(std::min({box.x, box.y, box.z}) > 0) || !std::isfinite(length(box) + length(options.center))) {
        throw InputError("a volume needs a finite centre, and a finite spacing above zero");
    }
    Sampler3D sampler;
    sampler.size = n;
    sampler.center = options.center;
    sampler.perMillimeter = {1 / box.x, 1 / box.y, 1 / box.z};
    std::ranges::copy(options.edges, sampler.edges);
    return std::make_unique<detail::Volume>(detail::Volume{size, options.spacing, memory, sampler});
}

}  // namespace

const VolumeEngine& volumeEngineFor(Memory memory) {
    engineFor(memory);  // Throws if this build has none.
#if CUSCOPE_HAS_CUDA
    if (memory == Memory::device) return cudaVolumeEngine();
#endif
    return cpuVolumeEngine();
}

Texture3D::Texture3D(const View& voxels, const VolumeOptions& options, cudaStream_t stream) {
    validate(voxels);
    if (voxels.channels != 1) throw InputError(concat("a Texture3D takes one channel, not ", voxels.channels));
    volume_ = emptyVolume(voxels.size, options, voxels.memory);
    volumeEngineFor(memory()).fill(*volume_, {voxels, options.hounsfield}, stream);
    volumeEngineFor(memory()).buildGrids(*volume_, stream);
}

#if CUSCOPE_HAS_CUDA
Texture3D Texture3D::borrow(cudaTextureObject_t texture, Vec3 spacing, Vec3 center, cudaStream_t stream) {
    cudaResourceDesc resource{};
    cudaTextureDesc sampling{};
    cudaChannelFormatDesc channels{};
    cudaExtent extent{};
    unsigned flags = 0;
    check(cudaGetTextureObjectResourceDesc(&resource, texture), "inspect a texture object");
    check(cudaGetTextureObjectTextureDesc(&sampling, texture), "inspect a texture object");
    if (resource.resType == cudaResourceTypeArray) {
        check(cudaArrayGetInfo(&channels, &extent, &flags, resource.res.array.array), "inspect an array");
    }
    if (extent.depth == 0 || (flags & cudaArrayLayered) != 0 || sampling.filterMode != cudaFilterModeLinear ||
        sampling.normalizedCoords == 0) {
        throw InputError("a borrowed volume needs a 3D array, linear filtering and normalized coordinates");
    }

    VolumeOptions options{spacing, center};
    for (int axis = 0; axis < 3; ++axis) {
        const cudaTextureAddressMode mode = sampling.addressMode[axis];
        if (mode == cudaAddressModeMirror) throw InputError("a borrowed volume cannot mirror at its edges");
        options.edges[axis] = mode == cudaAddressModeBorder ? Edge::zero
                              : mode == cudaAddressModeWrap ? Edge::wrap
                                                            : Edge::clamp;
    }
    const auto side = [](std::size_t voxels) { return static_cast<std::int64_t>(voxels); };
    auto volume = emptyVolume({side(extent.width), side(extent.height), side(extent.depth)}, options, Memory::device);
    volume->sampleTexture(texture);
    cudaVolumeEngine().buildGrids(*volume, stream);
    return Texture3D(std::move(volume));
}
#endif

Texture3D::Texture3D(std::unique_ptr<detail::Volume> volume) : volume_(std::move(volume)) {}
Texture3D::Texture3D(Texture3D&&) noexcept = default;
Texture3D& Texture3D::operator=(Texture3D&&) noexcept = default;
Texture3D::~Texture3D() = default;

const detail::Volume& detail::Volume::of(const Texture3D& texture) {
    if (!texture.volume_) throw InputError("the volume has been moved from");
    return *texture.volume_;
}

Extent Texture3D::size() const { return detail::Volume::of(*this).size; }
Vec3 Texture3D::spacing() const { return detail::Volume::of(*this).spacing; }
Vec3 Texture3D::center() const { return sampler().center; }
Memory Texture3D::memory() const { return detail::Volume::of(*this).memory; }
const Sampler3D& Texture3D::sampler() const { return detail::Volume::of(*this).sampler; }

}  // namespace cuscope
