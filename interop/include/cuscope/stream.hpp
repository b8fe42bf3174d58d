#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/handle.hpp>

namespace cuscope {

/// A CUDA stream on the current device. It does not synchronize with the default stream.
class Stream {
public:
    Stream();

    /// Valid while this object lives. After a move from it, this is the default stream.
    operator cudaStream_t() const noexcept { return handle_.get(); }

    /// Waits for all work in the stream, and throws if any of it failed.
    void synchronize() const;

private:
    static void destroy(cudaStream_t stream) noexcept;
    detail::Handle<cudaStream_t, destroy> handle_;
};

}  // namespace cuscope
