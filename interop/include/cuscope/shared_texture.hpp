#pragma once

#include <cuscope/cuda_array.hpp>
#include <cuscope/mapping.hpp>

#include <memory>
#include <utility>

namespace cuscope {

/// What CudaTexture and D3D11CudaTexture have in common: CUDA sees each as an array.
class SharedTexture : public SharedResource {
public:
    ArrayShape shape() const;
    Extent size() const { return shape().size; }
    Format format() const;

    /// Calls `work(cudaArray_t, cudaStream_t)` inside a Mapping of the texture, which ends on every way out.
    /// The array is for work that is put in that stream before `work` returns. It takes surface loads and stores; that
    /// of a layered texture is a layered array.
    template <class Work>
    void cudaProcess(Work&& work, cudaStream_t stream = nullptr) {
        Mapping mapping(stream, *this);
        std::forward<Work>(work)(mapping.array(*this), stream);
        mapping.unmap();
    }

protected:
    explicit SharedTexture(std::unique_ptr<detail::Link> link) noexcept;
    SharedTexture(SharedTexture&&) noexcept = default;
    SharedTexture& operator=(SharedTexture&&) noexcept = default;
    ~SharedTexture() = default;
};

}  // namespace cuscope
