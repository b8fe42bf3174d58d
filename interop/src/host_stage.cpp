#include "interop/src/host_stage.hpp"

#include <cuscope/error.hpp>

#include "interop/src/text.hpp"

namespace cuscope {

HostStage::HostStage(std::size_t bytes) {
    if (gl().ARB_buffer_storage == 0) {
        check(cudaHostAlloc(allocation_.out(), bytes, cudaHostAllocDefault), "allocate pinned host memory");
        data_ = allocation_.get();
        return;
    }

    constexpr GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    gl().GenBuffers(1, buffer_.out());
    const BindingScope bound(GL_COPY_WRITE_BUFFER, buffer_.get());
    gl().BufferStorage(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, access | GL_CLIENT_STORAGE_BIT);
    data_ = gl().MapBufferRange(GL_COPY_WRITE_BUFFER, 0, static_cast<GLsizeiptr>(bytes), access);
    if (data_ == nullptr) throw MachineError(concat("GL has no memory for a staging buffer of ", bytes, " bytes"));

    // Not every GL driver's mapping can be pinned. Copies work all the same, through CUDA's own pinned buffers.
    if (succeeded(cudaHostRegister(data_, bytes, cudaHostRegisterDefault))) pin_ = decltype(pin_)(data_);
}

void HostStage::fenceGl() {
    if (buffer_) fence_ = SyncHandle(gl().FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0));
}

void HostStage::waitForGl() {
    constexpr GLuint64 second = 1'000'000'000;
    while (fence_ && gl().ClientWaitSync(fence_.get(), GL_SYNC_FLUSH_COMMANDS_BIT, second) == GL_TIMEOUT_EXPIRED) {
    }
    fence_.reset();
}

}  // namespace cuscope
