#include <cuscope/cuda_vertex_buf.hpp>
#include <cuscope/device_buffer.hpp>

#include "interop/src/gl_buffer.hpp"
#include "interop/src/gl_link.hpp"

// After the GL loader, whose header stands in for the system's.
#include <cuda_gl_interop.h>

namespace cuscope {
namespace {

class BufferLink final : public detail::GlLinkTo<GlBuffer> {
public:
    BufferLink(GlBuffer buffer, Access access, Route route) : GlLinkTo(std::move(buffer), access, route) { connect(); }
    ~BufferLink() override { disconnect(); }

    void* mappedMemory() const override {
        if (registration() == nullptr) return twin_.data();
        void* data = nullptr;
        std::size_t size = 0;
        check(cudaGraphicsResourceGetMappedPointer(&data, &size, registration()), "get a mapped buffer");
        return data;
    }

private:
    cudaError_t registerWithCuda(cudaGraphicsResource_t* resource, unsigned flags) override {
        return cudaGraphicsGLRegisterBuffer(resource, object().id(), flags);
    }

    void allocateTwin() override { twin_ = DeviceBuffer(object().size()); }
    void freeTwin() noexcept override { twin_ = {}; }

    cudaError_t copyTwin(void* host, cudaMemcpyKind direction, cudaStream_t stream) override {
        const bool in = direction == cudaMemcpyHostToDevice;
        return cudaMemcpyAsync(in ? twin_.data() : host, in ? host : twin_.data(), object().size(), direction, stream);
    }

    DeviceBuffer twin_;
};

BufferLink& bufferLink(detail::Link& link) { return static_cast<BufferLink&>(link); }

}  // namespace

CudaVertexBuf::CudaVertexBuf(std::unique_ptr<detail::Link> link) noexcept : SharedResource(std::move(link)) {}

CudaVertexBuf::CudaVertexBuf(std::size_t bytes, Access access, Route route)
    : CudaVertexBuf(std::make_unique<BufferLink>(GlBuffer(bytes), access, route)) {}

CudaVertexBuf CudaVertexBuf::borrow(unsigned id, Access access, Route route) {
    return CudaVertexBuf(std::make_unique<BufferLink>(GlBuffer::borrow(id), access, route));
}

unsigned CudaVertexBuf::id() const { return bufferLink(link()).object().id(); }
std::size_t CudaVertexBuf::size() const { return bufferLink(link()).object().size(); }
void CudaVertexBuf::resize(std::size_t bytes) { bufferLink(link()).resize(bytes); }

}  // namespace cuscope
