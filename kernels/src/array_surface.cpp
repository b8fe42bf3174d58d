#include "kernels/src/array_surface.hpp"

#include <cuscope/error.hpp>

#include "interop/src/object_state.hpp"
#include "interop/src/release_after.hpp"

namespace cuscope {

Extent sizeOfRgba8Array(cudaArray_t array) {
    cudaChannelFormatDesc channels{};
    cudaExtent extent{};
    unsigned flags = 0;
    check(cudaArrayGetInfo(&channels, &extent, &flags, array), "inspect the target array");
    if (channels.x != 8 || channels.w != 8 || extent.height == 0 || extent.depth != 0) {
        throw InputError("a target array must be 2D, with four channels of 8 bits");
    }
    return {static_cast<std::int64_t>(extent.width), static_cast<std::int64_t>(extent.height)};
}

void withSurface(cudaArray_t array, cudaStream_t stream, const std::function<void(cudaSurfaceObject_t)>& launch) {
    cudaStreamCaptureStatus capture{};
    check(cudaStreamIsCapturing(stream, &capture), "inspect the stream");
    if (capture != cudaStreamCaptureStatusNone) throw InputError("a CUDA graph needs a linear target, not an array");

    const auto object = makeSurfaceOver(array);
    launch(object->surface.get());
    releaseAfter(stream, object);
}

}  // namespace cuscope
