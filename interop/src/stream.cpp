#include <cuscope/stream.hpp>

#include "interop/src/cuda_support.hpp"

namespace cuscope {

Stream::Stream() { check(cudaStreamCreateWithFlags(handle_.out(), cudaStreamNonBlocking), "create a CUDA stream"); }

void Stream::synchronize() const { check(cudaStreamSynchronize(*this), "finish a CUDA stream's work"); }

void Stream::destroy(cudaStream_t stream) noexcept { succeeded(cudaStreamDestroy(stream)); }

}  // namespace cuscope
