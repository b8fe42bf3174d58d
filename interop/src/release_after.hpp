#pragma once

#include <cuscope/cuda_fwd.hpp>

#include <memory>

// Destroying a texture or a surface object does not wait for its kernels, so such objects are kept here meanwhile.
// Both functions deal with the current device alone, and neither reports a failure of CUDA's.
namespace cuscope {

/// Keeps `held` until the stream has done all that is in it now. A later call of either function releases it.
void releaseAfter(cudaStream_t stream, std::shared_ptr<const void> held);

/// Releases what no stream needs any more.
void releaseFinished() noexcept;

}  // namespace cuscope
