#include <cuscope/device_buffer.hpp>
#include <cuscope/error.hpp>

#include "interop/src/cuda_support.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

void copyAndWait(void* to, const void* from, std::size_t bytes, std::size_t capacity, cudaStream_t stream) {
    if (bytes > capacity) throw InputError(concat(bytes, " bytes do not fit a device buffer of ", capacity));
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy between host and device");
    check(cudaStreamSynchronize(stream), "copy between host and device");
}

}  // namespace

DeviceBuffer::DeviceBuffer(std::size_t bytes) : size_(bytes) {
    check(cudaMalloc(handle_.out(), bytes), concat("allocate ", bytes, " bytes on the GPU"));
}

void DeviceBuffer::upload(const void* host, std::size_t bytes, cudaStream_t stream) {
    copyAndWait(data(), host, bytes, size(), stream);
}

void DeviceBuffer::download(void* host, std::size_t bytes, cudaStream_t stream) const {
    copyAndWait(host, data(), bytes, size(), stream);
}

void DeviceBuffer::destroy(void* data) noexcept { succeeded(cudaFree(data)); }

}  // namespace cuscope
