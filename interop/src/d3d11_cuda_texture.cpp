#include <cuda_d3d11_interop.h>
#include <cuscope/d3d11_cuda_texture.hpp>
#include <cuscope/error.hpp>

#include <filesystem>

#include "interop/src/array_fill.hpp"
#include "interop/src/d3d11_texture.hpp"
#include "interop/src/link.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

std::optional<int> cudaDeviceOf(IDXGIAdapter* adapter) {
    int device = 0;
    return succeeded(cudaD3D11GetDevice(&device, adapter)) ? std::optional(device) : std::nullopt;
}

std::string descriptionOf(IDXGIAdapter* adapter) {
    DXGI_ADAPTER_DESC desc{};
    check(adapter->GetDesc(&desc), "inspect a display adapter");
    const std::u8string utf8 = std::filesystem::path(desc.Description).u8string();
    return {utf8.begin(), utf8.end()};
}

void requireAdapterOf(int cudaDevice, ID3D11Device* device) {
    ComPtr<IDXGIDevice> dxgiDevice;
    ComPtr<IDXGIAdapter> adapter;
    check(device->QueryInterface(IID_PPV_ARGS(&dxgiDevice)), "find the Direct3D device's adapter");
    check(dxgiDevice->GetAdapter(&adapter), "find the Direct3D device's adapter");

    const std::optional<int> found = cudaDeviceOf(adapter.Get());
    if (found == cudaDevice) return;
    throw MachineError(concat("Direct3D draws on \"", descriptionOf(adapter.Get()), "\", which is ",
                              found ? concat("CUDA device ", *found, ", not ", cudaDevice) : "not a CUDA device",
                              ": create the Direct3D device on the adapter that findCudaAdapter() gives"));
}

unsigned mapFlagsFor(Access access) {
    if (access == Access::read) return cudaGraphicsMapFlagsReadOnly;
    return access == Access::overwrite ? cudaGraphicsMapFlagsWriteDiscard : cudaGraphicsMapFlagsNone;
}

/// The registration holds a reference of its own, so the texture outlives it.
class D3D11Link final : public detail::Link, public detail::Texels {
public:
    D3D11Link(D3D11Texture texture, Access access) : Link(access), texture_(std::move(texture)) {
        requireAdapterOf(device(), texture_.device());
        cudaGraphicsResource_t resource = nullptr;
        check(cudaGraphicsD3D11RegisterResource(&resource, texture_.resource(),
                                                cudaGraphicsRegisterFlagsSurfaceLoadStore),
              "register a Direct3D texture with CUDA");
        hold(Registration(resource));
        // Unlike GL's, Direct3D's registration takes no flag for the access.
        check(cudaGraphicsResourceSetMapFlags(resource, mapFlagsFor(access)), "register a Direct3D texture with CUDA");
    }

    D3D11Texture& texture() { return texture_; }

    ArrayShape shape() const override { return texture_.shape(); }
    Format format() const override { return texture_.format(); }
    void* mappedMemory() const override { return mappedArray(); }

private:
    D3D11Texture texture_;
};

D3D11Texture& textureOf(detail::Link& link) { return static_cast<D3D11Link&>(link).texture(); }

}  // namespace

std::shared_ptr<IDXGIAdapter> findCudaAdapter() {
    const int device = currentDevice();
    ComPtr<IDXGIFactory1> factory;
    check(CreateDXGIFactory1(IID_PPV_ARGS(&factory)), "list the display adapters");

    std::string others;
    ComPtr<IDXGIAdapter> adapter;
    for (UINT i = 0; SUCCEEDED(factory->EnumAdapters(i, adapter.ReleaseAndGetAddressOf())); ++i) {
        if (cudaDeviceOf(adapter.Get()) == device) return {adapter.Detach(), [](IDXGIAdapter* a) { a->Release(); }};
        others += concat(i == 0 ? "" : ", ", '"', descriptionOf(adapter.Get()), '"');
    }
    throw MachineError(concat("CUDA device ", device, " is none of the display adapters (", others,
                              "): a GPU in TCC mode has no Direct3D"));
}

D3D11CudaTexture::D3D11CudaTexture(std::unique_ptr<detail::Link> link) noexcept : SharedTexture(std::move(link)) {}

D3D11CudaTexture::D3D11CudaTexture(ID3D11Device* device, Extent size, Format format, Access access)
    : D3D11CudaTexture(device, ArrayShape(size).dimensions, size, format, access) {}

D3D11CudaTexture::D3D11CudaTexture(ID3D11Device* device, int dimensions, Extent size, Format format, Access access)
    : D3D11CudaTexture(std::make_unique<D3D11Link>(D3D11Texture(device, {size, dimensions}, format), access)) {}

D3D11CudaTexture::D3D11CudaTexture(ID3D11Device* device, const View& texels, Format format, Access access,
                                   cudaStream_t stream)
    : D3D11CudaTexture(device, texels.size, format, access) {
    upload(texels, stream);
}

D3D11CudaTexture D3D11CudaTexture::borrow(ID3D11Resource* texture, Access access) {
    return D3D11CudaTexture(std::make_unique<D3D11Link>(D3D11Texture(texture), access));
}

ID3D11Resource* D3D11CudaTexture::resource() const { return textureOf(link()).resource(); }
ID3D11ShaderResourceView* D3D11CudaTexture::shaderResourceView() const { return textureOf(link()).view(); }

void D3D11CudaTexture::upload(const View& texels, cudaStream_t stream) {
    requireTexels(texels, size(), format(), "texture");
    link().requireIdle();
    if (texels.memory == Memory::host) return textureOf(link()).upload(texels);
    if (link().access() == Access::read) {
        throw InputError("CUDA may only read this texture, so it cannot be filled from device memory");
    }
    cudaProcess([&](cudaArray_t array, cudaStream_t s) { fillArray(array, texels, s); }, stream);
}

void D3D11CudaTexture::download(void* texels) const {
    if (texels == nullptr) throw InputError("the pointer to read a texture into is null");
    link().requireIdle();
    textureOf(link()).download(texels);
}

}  // namespace cuscope
