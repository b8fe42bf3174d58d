#include <cuscope/cuda_texture.hpp>

#include "interop/src/gl_link.hpp"
#include "interop/src/gl_texture.hpp"

// After the GL loader, whose header stands in for the system's.
#include <cuda_gl_interop.h>

namespace cuscope {
namespace {

class TextureLink final : public detail::GlLinkTo<GlTexture>, public detail::Texels {
public:
    TextureLink(GlTexture texture, Access access, Route route) : GlLinkTo(std::move(texture), access, route) {
        connect();
    }
    ~TextureLink() override { disconnect(); }

    ArrayShape shape() const override {
        ArrayShape shape(object().size(), object().kind() == TextureKind::volume ? 3 : 2);
        shape.layered = object().kind() == TextureKind::layered;
        return shape;
    }

    Format format() const override { return object().format(); }

    void* mappedMemory() const override {
        if (twin_) return twin_->get();
        if (object().kind() != TextureKind::layered) return mappedArray();
        // Asking for the sub-resource would give one layer.
        cudaMipmappedArray_t levels = nullptr;
        cudaArray_t array = nullptr;
        check(cudaGraphicsResourceGetMappedMipmappedArray(&levels, registration()), "get a mapped texture");
        check(cudaGetMipmappedArrayLevel(&array, levels, 0), "get a mapped texture");
        return array;
    }

private:
    cudaError_t registerWithCuda(cudaGraphicsResource_t* resource, unsigned flags) override {
        return cudaGraphicsGLRegisterImage(resource, object().id(), object().target(),
                                           flags | cudaGraphicsRegisterFlagsSurfaceLoadStore);
    }

    void allocateTwin() override { twin_.emplace(shape(), format()); }
    void freeTwin() noexcept override { twin_.reset(); }

    cudaError_t copyTwin(void* host, cudaMemcpyKind direction, cudaStream_t stream) override {
        cudaMemcpy3DParms copy{};
        copy.extent = cudaExtentOf(object().size());
        copy.kind = direction;
        const cudaPitchedPtr rows{host, copy.extent.width * sizeOf(format()), copy.extent.width, copy.extent.height};
        (direction == cudaMemcpyHostToDevice ? copy.srcPtr : copy.dstPtr) = rows;
        (direction == cudaMemcpyHostToDevice ? copy.dstArray : copy.srcArray) = twin_->get();
        return cudaMemcpy3DAsync(&copy, stream);
    }

    std::optional<CudaArray> twin_;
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

unsigned CudaTexture::id() const { return textureLink(link()).object().id(); }
TextureKind CudaTexture::kind() const { return textureLink(link()).object().kind(); }
void CudaTexture::resize(Extent size) { textureLink(link()).resize(size); }

}  // namespace cuscope
