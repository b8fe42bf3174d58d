#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/handle.hpp>

#include <cstddef>

namespace cuscope {

/// Uninitialized memory on the current device, aligned to 256 bytes.
class DeviceBuffer {
public:
    DeviceBuffer() = default;
    explicit DeviceBuffer(std::size_t bytes);

    template <class T = void>
    T* data() const noexcept {
        return static_cast<T*>(handle_.get());
    }
    std::size_t size() const noexcept { return handle_ ? size_ : 0; }

    /// Copies to or from the start of the buffer, in stream order. Returns when the host memory is free to use.
    void upload(const void* host, std::size_t bytes, cudaStream_t stream = nullptr);
    void download(void* host, std::size_t bytes, cudaStream_t stream = nullptr) const;

private:
    static void destroy(void* data) noexcept;
    detail::Handle<void*, destroy> handle_;
    std::size_t size_ = 0;
};

}  // namespace cuscope
