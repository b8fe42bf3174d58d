#pragma once

#include <cuscope/shared_texture.hpp>
#include <cuscope/texture_kind.hpp>

namespace cuscope {

/// A GL texture that CUDA kernels read or write. Row 0 of the array is at texture coordinate t = 0.
class CudaTexture : public SharedTexture {
public:
    /// Creates a texture with undefined contents. Unless `kind` is given, it is 2D, or 3D if the size has depth.
    /// GL clamps it at the edges, and filters it linearly unless the format ends in `i`.
    CudaTexture(Extent size, Format format, Access access, Route route = Route::automatic);
    CudaTexture(TextureKind kind, Extent size, Format format, Access access, Route route = Route::automatic);

    /// Shares level 0 of the caller's texture, which must outlive the result and change size only through it.
    static CudaTexture borrow(unsigned id, TextureKind kind, Access access, Route route = Route::automatic);

    /// The GL name. It does not change.
    unsigned id() const;
    TextureKind kind() const;

    /// The contents are lost, unless the size is the same. A size that is refused changes nothing; after any other
    /// failure the texture may have no storage until a resize succeeds.
    void resize(Extent size);

private:
    explicit CudaTexture(std::unique_ptr<detail::Link> link) noexcept;
};

}  // namespace cuscope
