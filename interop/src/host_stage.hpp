#pragma once

#include <cstddef>
#include <memory>

#include "interop/src/cuda_support.hpp"
#include "interop/src/gl.hpp"

namespace cuscope {

/// Pinned host memory that both CUDA and GL copy through: a persistently mapped buffer where GL has those.
class HostStage {
public:
    explicit HostStage(std::size_t bytes);
    HostStage(const HostStage&) = delete;
    HostStage& operator=(const HostStage&) = delete;
    ~HostStage() { waitForGl(); }

    void* data() const { return data_; }

    /// How GL finds the memory: a buffer and a null offset, or no buffer and the pointer.
    GLuint glBuffer() const { return buffer_.get(); }
    void* glPointer() const { return buffer_ ? nullptr : data_; }

    /// Notes that GL has been told to use the memory, which it may do later.
    void fenceGl();
    void waitForGl();

private:
    BufferHandle buffer_;
    CudaHandle<void*, cudaFreeHost> allocation_;
    CudaHandle<void*, cudaHostUnregister> pin_;
    SyncHandle fence_;
    void* data_ = nullptr;
};

}  // namespace cuscope
