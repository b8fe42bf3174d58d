#include <cuscope/device_buffer.hpp>
#include <cuscope/error.hpp>

#include "interop/src/cuda_support.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

void requireRoom(std::size_t bytes, std::size_t capacity) {
    if (bytes > capacity) throw InputError(concat(bytes, " bytes do not fit a device buffer of ", capacity));
}

}  // namespace

DeviceBuffer::DeviceBuffer(std::size_t bytes) : size_(bytes) {
    check(cudaMalloc(handle_.out(), bytes), concat("allocate ", bytes, " bytes on the GPU"));
}

void DeviceBuffer::upload(const void* host, std::size_t bytes, cudaStream_t stream) {
    requireRoom(bytes, size());
    copyAndWait(data(), host, bytes, stream);
}

void DeviceBuffer::download(void* host, std::size_t bytes, cudaStream_t stream) const {
    requireRoom(bytes, size());
    copyAndWait(host, data(), bytes, stream);
}

void DeviceBuffer::destroy(void* data) noexcept { succeeded(cudaFree(data)); }

}  // namespace cuscope
