#pragma once

#include <cuscope/cuda_array.hpp>

#include "interop/src/d3d11_support.hpp"

namespace cuscope {

/// Level 0 of a Direct3D 11 texture of any dimension, created or borrowed. No member binds anything.
class D3D11Texture {
public:
    D3D11Texture(ID3D11Device* device, const ArrayShape& shape, Format format);
    explicit D3D11Texture(ID3D11Resource* borrowed);

    ID3D11Device* device() const { return device_.Get(); }
    ID3D11Resource* resource() const { return resource_.Get(); }
    ID3D11ShaderResourceView* view() const { return view_.Get(); }
    ArrayShape shape() const { return description_.shape; }
    Format format() const { return format_; }

    /// From a host view of the texture's own texels.
    void upload(const View& source);

    /// Into packed host memory.
    void download(void* texels) const;

    /// What `D3D11_TEXTURE1D_DESC` and its 2D and 3D counterparts say, as far as it matters here.
    struct Description {
        ArrayShape shape;
        DXGI_FORMAT format;
        D3D11_USAGE usage = D3D11_USAGE_DEFAULT;
        UINT bindFlags = 0;
        UINT layers = 1;
        UINT samples = 1;
    };

private:
    ComPtr<ID3D11Resource> resource_;
    Description description_;
    Format format_;
    ComPtr<ID3D11Device> device_;
    ComPtr<ID3D11DeviceContext> context_;
    ComPtr<ID3D11ShaderResourceView> view_;
};

}  // namespace cuscope
