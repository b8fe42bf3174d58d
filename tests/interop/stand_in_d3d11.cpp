// The stand-in's Direct3D 11 calls. A mapped array holds the real texture's bytes, and an unmap puts them back.
#include <cuda_d3d11_interop.h>

#include <algorithm>

#include "interop/src/cuda_support.hpp"
#include "tests/interop/plain_d3d11.hpp"
#include "tests/interop/stand_in_parts.hpp"

using namespace cuscope::test;

namespace {

class D3D11Registration final : public cudaGraphicsResource {
public:
    explicit D3D11Registration(ID3D11Resource* texture) : texture_(texture) {}

    void onMap() override {
        const PackedTexels texels = readWithD3D11(texture_.Get());
        array = {cuscope::cudaExtentOf(texels.size), texels.bytes};
        if (mapFlags == cudaGraphicsMapFlagsWriteDiscard) std::ranges::fill(array.bytes, '?');
    }

    void onUnmap() override {
        if (mapFlags != cudaGraphicsMapFlagsReadOnly) writeWithD3D11(texture_.Get(), array.bytes);
    }

private:
    ComPtr<ID3D11Resource> texture_;
};

}  // namespace

cudaError_t cudaD3D11GetDevice(int* device, IDXGIAdapter*) {
    if (standIn().graphicsDevice < 0) return fail(cudaErrorUnknown);
    return attempt(__func__, [&] { *device = standIn().graphicsDevice; });
}

cudaError_t cudaGraphicsD3D11RegisterResource(cudaGraphicsResource** out, ID3D11Resource* texture, unsigned flags) {
    constexpr unsigned allowed = cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather;
    if ((flags & ~allowed) != 0) return fail(cudaErrorInvalidValue);
    return registerObject<D3D11Registration>(__func__, out, flags, texture);
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags) {
    expect(!resource->mapped, "set the flags of a mapped resource");
    standIn().calls.push_back("flags " + std::to_string(flags));
    return attempt(__func__, [&] { resource->mapFlags = flags; });
}
