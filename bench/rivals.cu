#include "bench/rivals.hpp"

#include "kernels/src/engine.hpp"
#include "kernels/src/launch.cuh"

// After the GL loader, whose header stands in for the system's.
#include <cuda_gl_interop.h>

namespace cuscope::bench {
namespace {

__global__ void sampleKernel(cudaTextureObject_t sampler, uchar4* pixels, int width, int height) {
    const auto x = static_cast<int>(threadX());
    const auto y = static_cast<int>(threadY());
    if (x < width && y < height)
        pixels[y * width + x] = tex2D<uchar4>(sampler, static_cast<float>(x), static_cast<float>(y));
}

}  // namespace

// Both rivals convert with cuscope's own kernel, which runs at the speed of memory.
ClassicPipeline::ClassicPipeline(Extent size)
    : converted_(cudaEngine().allocate(4 * size.count())),
      pixelBuffer_(4 * size.count()),
      texture_(TextureKind::flat, size, Format::rgba8) {
    const cudaChannelFormatDesc channels = channelDescOf(Format::rgba8);
    check(cudaMallocArray(array_.out(), &channels, size.x, size.y), "allocate an array");
    cudaResourceDesc resource{};
    resource.res.array.array = array_.get();
    const cudaTextureDesc sampling{};
    check(cudaCreateTextureObject(sampler_.out(), &resource, &sampling, nullptr), "create a texture object");
    check(cudaGraphicsGLRegisterBuffer(registration_.out(), pixelBuffer_.id(), cudaGraphicsRegisterFlagsWriteDiscard),
          "register a pixel buffer");
}

GLuint ClassicPipeline::upload(const View& source, cudaStream_t stream) {
    const Extent size = source.size;
    convert(source, Target(converted_.get(), size), {0, 255}, stream);
    check(cudaMemcpy2DToArrayAsync(array_.get(), 0, 0, converted_.get(), 4 * size.x, 4 * size.x, size.y,
                                   cudaMemcpyDeviceToDevice, stream),
          "copy to an array");

    cudaGraphicsResource_t resource = registration_.get();
    void* pixels = nullptr;
    std::size_t bytes = 0;
    check(cudaGraphicsMapResources(1, &resource, stream), "map a pixel buffer");
    check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, resource), "map a pixel buffer");
    launch(sampleKernel, covering(size.x, size.y), stream, sampler_.get(), static_cast<uchar4*>(pixels),
           static_cast<int>(size.x), static_cast<int>(size.y));
    check(cudaGraphicsUnmapResources(1, &resource, stream), "unmap a pixel buffer");
    texture_.upload(nullptr, pixelBuffer_.id());
    return texture_.id();
}

HostPipeline::HostPipeline(Extent size)
    : converted_(cudaEngine().allocate(4 * size.count())), texture_(TextureKind::flat, size, Format::rgba8) {
    constexpr GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl().GenBuffers(1, pixelBuffer_.out());
    const BindingScope bound(GL_PIXEL_UNPACK_BUFFER, pixelBuffer_.get());
    gl().BufferStorage(GL_PIXEL_UNPACK_BUFFER, 4 * size.count(), nullptr, access | GL_CLIENT_STORAGE_BIT);
    mapped_ = gl().MapBufferRange(GL_PIXEL_UNPACK_BUFFER, 0, 4 * size.count(), access);
    if (succeeded(cudaHostRegister(mapped_, 4 * size.count(), cudaHostRegisterDefault))) *pin_.out() = mapped_;
}

GLuint HostPipeline::upload(const View& source, cudaStream_t stream) {
    convert(source, Target(converted_.get(), source.size), {0, 255}, stream);
    copyAndWait(mapped_, converted_.get(), 4 * source.size.count(), stream);
    texture_.upload(nullptr, pixelBuffer_.get());
    return texture_.id();
}

}  // namespace cuscope::bench
