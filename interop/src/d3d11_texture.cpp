#include "interop/src/d3d11_texture.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <array>
#include <cstring>

#include "interop/src/array_fill.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

using Description = D3D11Texture::Description;

template <class Texture, class Desc>
ComPtr<ID3D11Resource> createWith(ID3D11Device* device,
                                  HRESULT (STDMETHODCALLTYPE ID3D11Device::*method)(const Desc*,
                                                                                    const D3D11_SUBRESOURCE_DATA*,
                                                                                    Texture**),
                                  const Description& wanted) {
    const Extent size = wanted.shape.size;
    Desc desc{};
    desc.Width = static_cast<UINT>(size.x);
    if constexpr (requires { desc.Height; }) desc.Height = static_cast<UINT>(size.y);
    if constexpr (requires { desc.Depth; }) desc.Depth = static_cast<UINT>(size.z);
    if constexpr (requires { desc.ArraySize; }) desc.ArraySize = wanted.layers;
    if constexpr (requires { desc.SampleDesc; }) desc.SampleDesc.Count = wanted.samples;
    desc.MipLevels = 1;
    desc.Format = wanted.format;
    desc.Usage = wanted.usage;
    desc.BindFlags = wanted.bindFlags;
    desc.CPUAccessFlags = wanted.usage == D3D11_USAGE_STAGING ? D3D11_CPU_ACCESS_READ : 0;

    ComPtr<Texture> texture;
    check((device->*method)(&desc, nullptr, &texture), concat("create a Direct3D texture of ", size));
    return texture;
}

ComPtr<ID3D11Resource> create(ID3D11Device* device, const Description& wanted) {
    if (device == nullptr) throw InputError("the Direct3D device is null");
    const auto [size, dimensions] = std::pair(wanted.shape.size, wanted.shape.dimensions);
    validate(wanted.shape, "texture");
    constexpr std::array limits{D3D11_REQ_TEXTURE1D_U_DIMENSION, D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION,
                                D3D11_REQ_TEXTURE3D_U_V_OR_W_DIMENSION};
    if (const int limit = limits.at(dimensions - 1); std::max({size.x, size.y, size.z}) > limit) {
        throw MachineError(
            concat("a ", dimensions, "D texture of ", size, " is larger than Direct3D's limit of ", limit, " a side"));
    }
    switch (dimensions) {
        case 1: return createWith(device, &ID3D11Device::CreateTexture1D, wanted);
        case 2: return createWith(device, &ID3D11Device::CreateTexture2D, wanted);
        default: return createWith(device, &ID3D11Device::CreateTexture3D, wanted);
    }
}

template <class Texture, class Desc>
Description describeAs(ID3D11Resource* resource, int dimensions) {
    ComPtr<Texture> texture;
    check(resource->QueryInterface(IID_PPV_ARGS(&texture)), "inspect a Direct3D texture");
    Desc desc{};
    texture->GetDesc(&desc);

    Description found{{Extent{desc.Width}, dimensions}, desc.Format, desc.Usage, desc.BindFlags};
    if constexpr (requires { desc.Height; }) found.shape.size.y = desc.Height;
    if constexpr (requires { desc.Depth; }) found.shape.size.z = desc.Depth;
    if constexpr (requires { desc.ArraySize; }) found.layers = desc.ArraySize;
    if constexpr (requires { desc.SampleDesc; }) found.samples = desc.SampleDesc.Count;
    return found;
}

Description describe(ID3D11Resource* resource) {
    if (resource == nullptr) throw InputError("the Direct3D texture is null");
    D3D11_RESOURCE_DIMENSION kind = D3D11_RESOURCE_DIMENSION_UNKNOWN;
    resource->GetType(&kind);
    switch (kind) {
        case D3D11_RESOURCE_DIMENSION_TEXTURE1D: return describeAs<ID3D11Texture1D, D3D11_TEXTURE1D_DESC>(resource, 1);
        case D3D11_RESOURCE_DIMENSION_TEXTURE2D: return describeAs<ID3D11Texture2D, D3D11_TEXTURE2D_DESC>(resource, 2);
        case D3D11_RESOURCE_DIMENSION_TEXTURE3D: return describeAs<ID3D11Texture3D, D3D11_TEXTURE3D_DESC>(resource, 3);
        default: throw InputError("the Direct3D resource is a buffer, not a texture");
    }
}

/// Throws if the texture cannot be shared.
Format formatToShare(const Description& texture) {
    const std::optional<Format> format = sharedFormatOf(texture.format);
    if (!format) {
        throw InputError(concat("CUDA cannot share a texture of ", nameOfUnshared(texture.format),
                                ": use a typed colour format with 1, 2 or 4 channels of 8, 16 or 32 bits"));
    }
    if (texture.samples > 1) throw InputError("a multisampled texture cannot be shared: resolve it into another");
    if (texture.layers > 1) throw InputError("a texture array or a cube map cannot be shared");
    if (texture.usage != D3D11_USAGE_DEFAULT) throw InputError("a shared texture needs D3D11_USAGE_DEFAULT");
    return *format;
}

}  // namespace

D3D11Texture::D3D11Texture(ID3D11Device* device, const ArrayShape& shape, Format format)
    : D3D11Texture(
          create(device, {shape, dxgiFormatOf(format), D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE}).Get()) {}

D3D11Texture::D3D11Texture(ID3D11Resource* borrowed)
    : resource_(borrowed), description_(describe(borrowed)), format_(formatToShare(description_)) {
    resource_->GetDevice(&device_);
    device_->GetImmediateContext(&context_);
    if ((description_.bindFlags & D3D11_BIND_SHADER_RESOURCE) != 0) {
        check(device_->CreateShaderResourceView(resource(), nullptr, &view_), "create a shader resource view");
    }
}

void D3D11Texture::upload(const View& source) {
    const auto narrow = [](std::int64_t value) { return static_cast<UINT>(value); };
    forEachBox(source, [&](const Box& box) {
        const D3D11_BOX region{0,
                               narrow(box.y),
                               narrow(box.z),
                               narrow(box.size.x),
                               narrow(box.y + box.size.y),
                               narrow(box.z + box.size.z)};
        context_->UpdateSubresource(resource(), 0, &region, box.data, narrow(box.pitch),
                                    narrow(box.pitch * box.rowsPerSlice));
    });
}

void D3D11Texture::download(void* texels) const {
    const ComPtr<ID3D11Resource> staging = create(device(), {shape(), description_.format, D3D11_USAGE_STAGING});
    context_->CopySubresourceRegion(staging.Get(), 0, 0, 0, 0, resource(), 0, nullptr);
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(context_->Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read a Direct3D texture");

    // The driver pads rows and slices as it likes.
    const Extent size = shape().size;
    const std::int64_t rowBytes = size.x * sizeOf(format_);
    for (std::int64_t z = 0; z < size.z; ++z) {
        for (std::int64_t y = 0; y < size.y; ++y) {
            std::memcpy(static_cast<char*>(texels) + (z * size.y + y) * rowBytes,
                        static_cast<const char*>(mapped.pData) + z * mapped.DepthPitch + y * mapped.RowPitch, rowBytes);
        }
    }
    context_->Unmap(staging.Get(), 0);
}

}  // namespace cuscope
