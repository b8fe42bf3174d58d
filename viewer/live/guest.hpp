#pragma once

#include <cuscope/error.hpp>

#include "interop/src/cuda_support.hpp"

// For work on memory and threads that are the caller's.
namespace cuscope::live {

/// Throws an InputError unless the address is of some GPU's memory.
inline int deviceAt(const void* address) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address), "find the GPU of the samples");
    if (attributes.type != cudaMemoryTypeUnregistered) return attributes.device;
    throw InputError("the samples are not in device memory: host memory needs Memory::host");
}

/// Until the end of the scope, this thread may allocate, free and wait without spoiling the capture of a graph.
class RelaxedCapture {
public:
    RelaxedCapture() { exchange(); }
    RelaxedCapture(const RelaxedCapture&) = delete;
    RelaxedCapture& operator=(const RelaxedCapture&) = delete;
    ~RelaxedCapture() { exchange(); }

private:
    void exchange() { succeeded(cudaThreadExchangeStreamCaptureMode(&mode_)); }

    cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

}  // namespace cuscope::live
