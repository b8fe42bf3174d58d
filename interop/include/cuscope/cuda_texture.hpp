#pragma once

#include <cuscope/format.hpp>
#include <cuscope/mapping.hpp>
#include <cuscope/texture_kind.hpp>
#include <cuscope/view.hpp>

#include <utility>

namespace cuscope {

/// A GL texture that CUDA kernels read or write. Row 0 of the array is at texture coordinate t = 0.
class CudaTexture : public SharedResource {
public:
    /// Creates a 2D texture, or a 3D one if the size has depth. It filters linearly unless it holds integers.
    CudaTexture(Extent size, Format format, Access access, Route route = Route::automatic);
    CudaTexture(TextureKind kind, Extent size, Format format, Access access, Route route = Route::automatic);

    /// Shares level 0 of the caller's texture, which must outlive the result and change size only through it.
    static CudaTexture borrow(unsigned id, TextureKind kind, Access access, Route route = Route::automatic);

    /// The GL name. It does not change.
    unsigned id() const;
    TextureKind kind() const;
    Extent size() const;
    Format format() const;

    /// The contents are lost, unless the size is the same.
    void resize(Extent size);

    /// Calls `work(cudaArray_t, cudaStream_t)` with the texture mapped, and unmaps it on every way out.
    /// The array takes surface loads and stores; that of a layered texture is a layered array.
    template <class Work>
    void cudaProcess(Work&& work, cudaStream_t stream = nullptr) {
        Mapping mapping(stream, *this);
        std::forward<Work>(work)(mapping.array(*this), stream);
        mapping.unmap();
    }

private:
    explicit CudaTexture(std::unique_ptr<detail::Link> link) noexcept;
};

}  // namespace cuscope
