#pragma once

#include <cuda_runtime_api.h>
#include <cuscope/error.hpp>
#include <cuscope/format.hpp>
#include <cuscope/handle.hpp>
#include <cuscope/view.hpp>

#include <string_view>

namespace cuscope {

/// Throws a CudaError, "cannot <action>: <why>", unless `status` is success.
void check(cudaError_t status, std::string_view action);

/// True on success. A failure is cleared, so that it does not surface in the caller's next CUDA call.
bool succeeded(cudaError_t status) noexcept;

template <class T, cudaError_t(CUDARTAPI* Destroy)(T)>
void destroyQuietly(T value) noexcept {
    succeeded(Destroy(value));
}

template <class T, cudaError_t(CUDARTAPI* Destroy)(T)>
using CudaHandle = detail::Handle<T, destroyQuietly<T, Destroy>>;

using ArrayHandle = CudaHandle<cudaArray_t, cudaFreeArray>;
using EventHandle = CudaHandle<cudaEvent_t, cudaEventDestroy>;

/// Copies in stream order, in whichever direction the pointers say, and waits.
void copyAndWait(void* to, const void* from, std::size_t bytes, cudaStream_t stream);

int currentDevice();

/// Throws an InputError unless the address is of some GPU's memory.
inline int deviceAt(const void* address) {
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address), "find the GPU of the samples");
    if (attributes.type != cudaMemoryTypeUnregistered) return attributes.device;
    throw InputError("the samples are not in device memory: host memory needs Memory::host");
}

/// Makes a device current, and the caller's again at the end of the scope.
class DeviceScope {
public:
    explicit DeviceScope(int device);
    DeviceScope(const DeviceScope&) = delete;
    DeviceScope& operator=(const DeviceScope&) = delete;
    ~DeviceScope();

private:
    int previous_;
    bool switched_;
};

cudaChannelFormatDesc channelDescOf(Format format);

inline cudaExtent cudaExtentOf(Extent size) {
    return {static_cast<std::size_t>(size.x), static_cast<std::size_t>(size.y), static_cast<std::size_t>(size.z)};
}

}  // namespace cuscope
