#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/handle.hpp>

#include <cstddef>

namespace cuscope {

/// Uninitialized memory on the current device, aligned to 256 bytes. Keep it until its kernels have finished.
class DeviceBuffer {
public:
    /// Empty, as is one that has been moved from.
    DeviceBuffer() = default;
    explicit DeviceBuffer(std::size_t bytes);

    template <class T = void>
    T* data() const noexcept {
        return static_cast<T*>(handle_.get());
    }

    /// In bytes.
    std::size_t size() const noexcept { return handle_ ? size_ : 0; }

    /// Each copies to or from the start of the buffer, in stream order, and waits for the stream.
    void upload(const void* host, std::size_t bytes, cudaStream_t stream = nullptr);
    void download(void* host, std::size_t bytes, cudaStream_t stream = nullptr) const;

private:
    static void destroy(void* data) noexcept;
    detail::Handle<void*, destroy> handle_;
    std::size_t size_ = 0;
};

}  // namespace cuscope
