#include "tests/interop/plain_d3d11.hpp"

#include <algorithm>
#include <stdexcept>

namespace cuscope::test {
namespace {

void require(HRESULT result) {
    if (FAILED(result)) throw std::runtime_error("a Direct3D call of the tests' own failed");
}

/// The SDK numbers formats from the widest texel down, but for a few late additions.
std::int64_t texelBytes(DXGI_FORMAT format) {
    if (format <= DXGI_FORMAT_R32G32B32A32_SINT) return 16;
    if (format <= DXGI_FORMAT_R32G32_SINT) return 8;
    if (format <= DXGI_FORMAT_R32_SINT || format >= DXGI_FORMAT_B8G8R8A8_UNORM) return 4;
    return format <= DXGI_FORMAT_R16_SINT ? 2 : 1;
}

/// A copy of a texture's level 0 that the CPU can read and write.
class Staged {
public:
    explicit Staged(ID3D11Resource* texture) {
        texture->GetDevice(&device_);
        device_->GetImmediateContext(&context);
        if (ComPtr<ID3D11Texture1D> line; SUCCEEDED(texture->QueryInterface(IID_PPV_ARGS(&line)))) {
            const auto desc = copyOf<D3D11_TEXTURE1D_DESC>(line.Get(), &ID3D11Device::CreateTexture1D);
            texels = {1, {desc.Width}, desc.Format};
        } else if (ComPtr<ID3D11Texture2D> plane; SUCCEEDED(texture->QueryInterface(IID_PPV_ARGS(&plane)))) {
            const auto desc = copyOf<D3D11_TEXTURE2D_DESC>(plane.Get(), &ID3D11Device::CreateTexture2D);
            texels = {2, {desc.Width, desc.Height}, desc.Format};
        } else {
            ComPtr<ID3D11Texture3D> volume;
            require(texture->QueryInterface(IID_PPV_ARGS(&volume)));
            const auto desc = copyOf<D3D11_TEXTURE3D_DESC>(volume.Get(), &ID3D11Device::CreateTexture3D);
            texels = {3, {desc.Width, desc.Height, desc.Depth}, desc.Format};
        }
        context->CopySubresourceRegion(copy.Get(), 0, 0, 0, 0, texture, 0, nullptr);
    }

    /// Calls `visit(char* row, std::int64_t bytes)` from the first row to the last.
    template <class Visit>
    void forEachRow(const Visit& visit) {
        D3D11_MAPPED_SUBRESOURCE mapped{};
        require(context->Map(copy.Get(), 0, D3D11_MAP_READ_WRITE, 0, &mapped));
        for (std::int64_t row = 0; row < texels.size.y * texels.size.z; ++row) {
            const std::int64_t offset = row / texels.size.y * mapped.DepthPitch + row % texels.size.y * mapped.RowPitch;
            visit(static_cast<char*>(mapped.pData) + offset, texels.size.x * texelBytes(texels.format));
        }
        context->Unmap(copy.Get(), 0);
    }

    ComPtr<ID3D11DeviceContext> context;
    ComPtr<ID3D11Resource> copy;
    PackedTexels texels{};

private:
    template <class Desc, class Texture, class Create>
    Desc copyOf(Texture* texture, Create create) {
        Desc desc{};
        texture->GetDesc(&desc);
        desc.MipLevels = 1;
        desc.Usage = D3D11_USAGE_STAGING;
        desc.BindFlags = 0;
        desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE;
        ComPtr<Texture> made;
        require((device_.Get()->*create)(&desc, nullptr, &made));
        copy = made;
        return desc;
    }

    ComPtr<ID3D11Device> device_;
};

}  // namespace

ComPtr<ID3D11Device> makeDevice(IDXGIAdapter* adapter) {
    ComPtr<ID3D11Device> device;
    require(D3D11CreateDevice(adapter, adapter != nullptr ? D3D_DRIVER_TYPE_UNKNOWN : D3D_DRIVER_TYPE_HARDWARE, nullptr,
                              0, nullptr, 0, D3D11_SDK_VERSION, &device, nullptr, nullptr));
    return device;
}

PackedTexels readWithD3D11(ID3D11Resource* texture) {
    Staged staged(texture);
    std::vector<char>& bytes = staged.texels.bytes;
    staged.forEachRow([&](const char* row, std::int64_t count) { bytes.insert(bytes.end(), row, row + count); });
    return staged.texels;
}

void writeWithD3D11(ID3D11Resource* texture, const std::vector<char>& bytes) {
    Staged staged(texture);
    const char* next = bytes.data();
    staged.forEachRow([&](char* row, std::int64_t count) {
        std::copy_n(next, count, row);
        next += count;
    });
    staged.context->CopySubresourceRegion(texture, 0, 0, 0, 0, staged.copy.Get(), 0, nullptr);
}

}  // namespace cuscope::test
