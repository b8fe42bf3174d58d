#include "kernels/src/array_surface.hpp"

#include <cuscope/error.hpp>

#include <list>
#include <mutex>

namespace cuscope {
namespace {

struct Lease {
    int device = currentDevice();
    CudaHandle<cudaSurfaceObject_t, cudaDestroySurfaceObject> surface;
    EventHandle done;
};

/// Destroying a surface does not wait for its kernels, so each is kept until a later call finds them finished.
void retire(Lease lease) {
    // Never destroyed: by the time static objects are, the program may have reset the device.
    static auto& leases = *new std::list<Lease>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    leases.remove_if([&](const Lease& old) {
        return old.device == lease.device && cudaEventQuery(old.done.get()) != cudaErrorNotReady;
    });
    leases.push_back(std::move(lease));
}

}  // namespace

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

    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = array;
    Lease lease;
    check(cudaCreateSurfaceObject(lease.surface.out(), &resource), "write to the target array as a surface");
    check(cudaEventCreateWithFlags(lease.done.out(), cudaEventDisableTiming), "create an event");
    launch(lease.surface.get());
    check(cudaEventRecord(lease.done.get(), stream), "record an event");
    retire(std::move(lease));
}

}  // namespace cuscope
