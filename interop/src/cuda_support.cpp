#include "interop/src/cuda_support.hpp"

#include <cuscope/error.hpp>

#include "interop/src/element.hpp"
#include "interop/src/format_table.hpp"
#include "interop/src/text.hpp"

namespace cuscope {

void check(cudaError_t status, std::string_view action) {
    if (succeeded(status)) return;
    // The runtime's own words for the first status suggest that there is a driver. CUDA 13's DLL for Windows has no
    // words at all without one.
    const char* name = cudaGetErrorName(status);
    const char* why = cudaGetErrorString(status);
    if (status == cudaErrorInsufficientDriver || name == nullptr)
        why = "there is no NVIDIA driver, or it is too old for this CUDA";
    if (status == cudaErrorNoKernelImageForDevice)
        why = "this cuscope has no kernels for this GPU; its wheel, or a build with CUDA 12, runs on Volta and later";
    throw CudaError(concat("cannot ", action, ": ", why, " (", name != nullptr ? name : std::to_string(status), ")"),
                    status);
}

bool succeeded(cudaError_t status) noexcept {
    if (status != cudaSuccess) cudaGetLastError();
    return status == cudaSuccess;
}

void copyAndWait(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy between host and device");
    check(cudaStreamSynchronize(stream), "copy between host and device");
}

int currentDevice() {
    int device = 0;
    check(cudaGetDevice(&device), "use CUDA");
    return device;
}

DeviceScope::DeviceScope(int device) : previous_(currentDevice()), switched_(previous_ != device) {
    if (switched_) check(cudaSetDevice(device), "select a CUDA device");
}

DeviceScope::~DeviceScope() {
    if (switched_) succeeded(cudaSetDevice(previous_));
}

cudaChannelFormatDesc channelDescOf(Format format) {
    const FormatRow& row = rowOf(format);
    const int bits = 8 * sizeOf(row.type);
    const bool isSigned = row.type == Type::i8 || row.type == Type::i16 || row.type == Type::i32;
    const cudaChannelFormatKind kind = isFloat(row.type) ? cudaChannelFormatKindFloat
                                       : isSigned        ? cudaChannelFormatKindSigned
                                                         : cudaChannelFormatKindUnsigned;
    const auto bitsOf = [&](int channel) { return channel < row.channels ? bits : 0; };
    return {bitsOf(0), bitsOf(1), bitsOf(2), bitsOf(3), kind};
}

}  // namespace cuscope
