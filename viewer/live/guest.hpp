#pragma once

#include "interop/src/cuda_support.hpp"

// For work on memory and threads that are the caller's.
namespace cuscope::live {

/// Also true if using the stream would spoil the capture of another.
inline bool isCapturing(cudaStream_t stream) {
    cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
    return !succeeded(cudaStreamIsCapturing(stream, &capture)) || capture != cudaStreamCaptureStatusNone;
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
