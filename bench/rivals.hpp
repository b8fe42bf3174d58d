#pragma once

#include <cuscope/view.hpp>

#include <memory>

#include "interop/src/cuda_support.hpp"
#include "interop/src/gl_buffer.hpp"
#include "interop/src/gl_texture.hpp"

// The usual ways to get a packed float3 image in 0..255 into a GL texture, in plain CUDA and GL. All memory is
// allocated and registered once, and all work is in one stream.
namespace cuscope::bench {

/// Convert to uchar4, copy to an array, sample that into a mapped pixel buffer, and upload the buffer.
class ClassicPipeline {
public:
    explicit ClassicPipeline(Extent size);
    GLuint upload(const View& source, cudaStream_t stream);

private:
    std::shared_ptr<void> converted_;
    ArrayHandle array_;
    CudaHandle<cudaTextureObject_t, cudaDestroyTextureObject> sampler_;
    GlBuffer pixelBuffer_;
    CudaHandle<cudaGraphicsResource_t, cudaGraphicsUnregisterResource> registration_;
    GlTexture texture_;
};

/// Convert to uchar4 on the GPU, copy that to a pinned, persistently mapped pixel buffer, and upload the buffer.
class HostPipeline {
public:
    explicit HostPipeline(Extent size);
    GLuint upload(const View& source, cudaStream_t stream);

private:
    std::shared_ptr<void> converted_;
    BufferHandle pixelBuffer_;
    void* mapped_;
    CudaHandle<void*, cudaHostUnregister> pin_;
    GlTexture texture_;
};

}  // namespace cuscope::bench
