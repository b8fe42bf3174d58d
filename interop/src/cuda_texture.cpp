#include <cuscope/cuda_texture.hpp>

#include "interop/src/gl_link.hpp"
#include "interop/src/gl_texture.hpp"

// After the GL loader, whose header stands in for the system's.
#include <cuda_gl_interop.h>

namespace cuscope {
namespace {

class TextureLink final : public detail::GlLink, public detail::Texels {
public:
    TextureLink(GlTexture texture, Access access, Route route) : GlLink(access, route), texture_(std::move(texture)) {
        connect();
    }
    ~TextureLink() override { disconnect(); }

    const GlTexture& texture() const { return texture_; }

    void resize(Extent size) {
        if (size == texture_.size() && connected()) return;
        texture_.checkResize(size);
        reconnectAround([&] { texture_.resize(size); });
    }

    ArrayShape shape() const override {
        ArrayShape shape(texture_.size(), texture_.kind() == TextureKind::volume ? 3 : 2);
        shape.layered = texture_.kind() == TextureKind::layered;
        return shape;
    }

    Format format() const override { return texture_.format(); }

    void* mappedMemory() const override {
        if (twin_) return twin_.get();
        if (texture_.kind() != TextureKind::layered) return mappedArray();
        // Asking for the sub-resource would give one layer.
        cudaMipmappedArray_t levels = nullptr;
        cudaArray_t array = nullptr;
        check(cudaGraphicsResourceGetMappedMipmappedArray(&levels, registration()), "get a mapped texture");
        check(cudaGetMipmappedArrayLevel(&array, levels, 0), "get a mapped texture");
        return array;
    }

private:
    std::size_t bytes() const override { return texture_.bytes(); }

    cudaError_t registerWithCuda(cudaGraphicsResource_t* resource, unsigned flags) override {
        return cudaGraphicsGLRegisterImage(resource, texture_.id(), texture_.target(),
                                           flags | cudaGraphicsRegisterFlagsSurfaceLoadStore);
    }

    void allocateTwin() override {
        const cudaChannelFormatDesc channels = channelDescOf(texture_.format());
        cudaExtent extent = cudaExtentOf(texture_.size());
        if (texture_.kind() == TextureKind::flat) extent.depth = 0;
        const unsigned layered = texture_.kind() == TextureKind::layered ? cudaArrayLayered : 0;
        check(cudaMalloc3DArray(twin_.out(), &channels, extent, cudaArraySurfaceLoadStore | layered),
              "allocate a CUDA array");
    }

    void freeTwin() noexcept override { twin_.reset(); }

    cudaError_t copyTwin(void* host, cudaMemcpyKind direction, cudaStream_t stream) override {
        cudaMemcpy3DParms copy{};
        copy.extent = cudaExtentOf(texture_.size());
        copy.kind = direction;
        const cudaPitchedPtr rows{host, copy.extent.width * sizeOf(texture_.format()), copy.extent.width,
                                  copy.extent.height};
        (direction == cudaMemcpyHostToDevice ? copy.srcPtr : copy.dstPtr) = rows;
        (direction == cudaMemcpyHostToDevice ? copy.dstArray : copy.srcArray) = twin_.get();
        return cudaMemcpy3DAsync(&copy, stream);
    }

    void uploadToGl(const HostStage& stage) override { texture_.upload(stage.glPointer(), stage.glBuffer()); }
    void downloadFromGl(const HostStage& stage) override { texture_.download(stage.glPointer(), stage.glBuffer()); }

    GlTexture texture_;
    ArrayHandle twin_;
};

TextureLink& textureLink(detail::Link& link) { return static_cast<TextureLink&>(link); }

}  // namespace

CudaTexture::CudaTexture(std::unique_ptr<detail::Link> link) noexcept : SharedTexture(std::move(link)) {}

CudaTexture::CudaTexture(Extent size, Format format, Access access, Route route)
    : CudaTexture(size.z == 1 ? TextureKind::flat : TextureKind::volume, size, format, access, route) {}

CudaTexture::CudaTexture(TextureKind kind, Extent size, Format format, Access access, Route route)
    : CudaTexture(std::make_unique<TextureLink>(GlTexture(kind, size, format), access, route)) {}

CudaTexture CudaTexture::borrow(unsigned id, TextureKind kind, Access access, Route route) {
    return CudaTexture(std::make_unique<TextureLink>(GlTexture(kind, id), access, route));
}

unsigned CudaTexture::id() const { return textureLink(link()).texture().id(); }
TextureKind CudaTexture::kind() const { return textureLink(link()).texture().kind(); }
void CudaTexture::resize(Extent size) { textureLink(link()).resize(size); }

}  // namespace cuscope
