#pragma once

#include <cuscope/shared_texture.hpp>

#include <memory>

// As the Windows SDK declares them, so that this header does not bring in windows.h.
struct ID3D11Device;
struct ID3D11Resource;
struct ID3D11ShaderResourceView;
struct IDXGIAdapter;

namespace cuscope {

/// The adapter of the current CUDA device. Create the Direct3D device on it, with `D3D_DRIVER_TYPE_UNKNOWN`.
std::shared_ptr<IDXGIAdapter> findCudaAdapter();

/// A Direct3D 11 texture of one, two or three dimensions that CUDA kernels read or write. For Windows only.
/// Its Direct3D device must be on the current CUDA device's adapter. Use it where you may use the immediate context.
class D3D11CudaTexture : public SharedTexture {
public:
    /// Creates a texture with undefined contents. Unless `dimensions` is given, it is 1D if the size has neither
    /// height nor depth, 2D if it has no depth, else 3D.
    D3D11CudaTexture(ID3D11Device* device, Extent size, Format format, Access access);
    D3D11CudaTexture(ID3D11Device* device, int dimensions, Extent size, Format format, Access access);

    /// Creates a texture of the view's size, and uploads the view.
    D3D11CudaTexture(ID3D11Device* device, const View& texels, Format format, Access access,
                     cudaStream_t stream = nullptr);

    /// Shares level 0 of the caller's texture, and holds a reference to it. A BGRA, sRGB or signed-normalized texture
    /// has the `format()` that lays out its bytes alike.
    static D3D11CudaTexture borrow(ID3D11Resource* texture, Access access);

    /// These add no reference. There is no view of a borrowed texture that lacks `D3D11_BIND_SHADER_RESOURCE`.
    ID3D11Resource* resource() const;
    ID3D11ShaderResourceView* shaderResourceView() const;

    /// Fills the texture from a view of its size, type and channels. The view's texels must be interleaved with no
    /// gaps along x; its rows and slices may have any pitch. Direct3D copies a host view, which is free to change when
    /// this returns. CUDA copies a device view in stream order, so the view must stay as it is until then, and the
    /// access must not be `read`.
    void upload(const View& texels, cudaStream_t stream = nullptr);

    /// Reads the texture through Direct3D into packed host memory, and waits.
    void download(void* texels) const;

private:
    explicit D3D11CudaTexture(std::unique_ptr<detail::Link> link) noexcept;
};

}  // namespace cuscope
