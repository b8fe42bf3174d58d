#pragma once

#include <cuda.h>

#include <optional>
#include <string_view>

#include "viewer/live/frame.hpp"
#include "viewer/live/guest.hpp"

// cuda.h makes many names into macros for their current versions. Both uses below expand them alike.
// clang-format off
#define CUSCOPE_DRIVER_CALLS(X) \
    X(cuCtxGetCurrent) X(cuCtxGetDevice) X(cuCtxSetCurrent) X(cuDeviceGetUuid) X(cuGetErrorString) X(cuInit) \
    X(cuMemAddressFree) X(cuMemAddressReserve) X(cuMemCreate) X(cuMemExportToShareableHandle) \
    X(cuMemGetAllocationGranularity) X(cuMemHostGetDevicePointer) \
    X(cuMemImportFromShareableHandle) X(cuMemMap) X(cuMemRelease) \
    X(cuMemSetAccess) X(cuMemUnmap) X(cuPointerGetAttribute) X(cuStreamWriteValue32)
// clang-format on

namespace cuscope::live {

/// The calls that the CUDA runtime does not offer. They are loaded at run time, so that a program starts without a
/// driver.
struct Driver {
#define CUSCOPE_DECLARE(name) decltype(&::name) name = nullptr;  // NOLINT(bugprone-macro-parentheses)
    CUSCOPE_DRIVER_CALLS(CUSCOPE_DECLARE)
#undef CUSCOPE_DECLARE
};

/// Throws a MachineError if there is no driver.
const Driver& driver();

/// Throws a CudaError, "cannot <action>: <why>", unless `status` is success.
void checkDriver(CUresult status, std::string_view action);

/// Of a frame that is not on the host. Throws an InputError unless all its device memory is of one GPU.
int deviceOf(const Frame& frame);

/// Makes a GPU current and lets the thread allocate while a graph is being captured, until the end of the scope.
/// Unlike a DeviceScope, it creates no context on a GPU that the thread merely had as its default.
class GuestScope {
public:
    explicit GuestScope(int device);
    GuestScope(const GuestScope&) = delete;
    GuestScope& operator=(const GuestScope&) = delete;
    ~GuestScope();

private:
    const Driver& driver_ = driver();
    CUcontext context_ = nullptr;
    std::optional<RelaxedCapture> relaxed_;
};

}  // namespace cuscope::live
