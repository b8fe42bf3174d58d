#pragma once

#include <cuscope/mapping.hpp>

#include <cstddef>
#include <memory>
#include <utility>

namespace cuscope {

/// A GL buffer that CUDA kernels read or write.
class CudaVertexBuf : public SharedResource {
public:
    /// Creates a buffer with undefined contents.
    CudaVertexBuf(std::size_t bytes, Access access, Route route = Route::automatic);

    /// Shares the caller's buffer, which must outlive the result and change size only through it.
    static CudaVertexBuf borrow(unsigned id, Access access, Route route = Route::automatic);

    /// The GL name. It does not change.
    unsigned id() const;

    /// In bytes.
    std::size_t size() const;

    /// The contents are lost, unless the size is the same. A size that is refused changes nothing; after any other
    /// failure the buffer may have no storage until a resize succeeds.
    void resize(std::size_t bytes);

    /// Calls `work(void* data, std::size_t bytes, cudaStream_t)` inside a Mapping of the buffer, which ends on every
    /// way out. The pointer is for work that is put in that stream before `work` returns.
    template <class Work>
    void cudaProcess(Work&& work, cudaStream_t stream = nullptr) {
        Mapping mapping(stream, *this);
        std::forward<Work>(work)(mapping.data(*this), size(), stream);
        mapping.unmap();
    }

private:
    explicit CudaVertexBuf(std::unique_ptr<detail::Link> link) noexcept;
};

}  // namespace cuscope
