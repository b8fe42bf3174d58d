#pragma once

#include <cuda_runtime_api.h>

#include <set>
#include <string>
#include <vector>

namespace cuscope::test {

/// The state of a CUDA runtime that lives in host memory. Linking its file ahead of the real runtime replaces that.
struct StandIn {
    /// The graphics calls, in order: "register 2", "flags 1", "map 1", "unmap 1", "unregister". The number is the
    /// flags, or the count of resources.
    std::vector<std::string> calls;

    /// Rules of the real runtime that were broken.
    std::vector<std::string> faults;

    std::set<const void*> live;  ///< Allocations, pins, streams, events, objects and registrations.
    int mapped = 0;
    cudaStream_t mappedOn = nullptr;

    /// A test sets this to say that a kernel is using its texture and surface objects. Waiting for a stream clears it.
    bool busy = false;

    int device = 0;
    int graphicsDevice = 0;  ///< The CUDA device that GL and Direct3D draw on, or -1.
    bool refuseRegistration = false;
    int callsUntilFailure = -1;  ///< Counts down at each call; the one at 0 fails.
    std::string failedCall;      ///< The name of that one.
    cudaError_t lastError = cudaSuccess;
};

StandIn& standIn();

}  // namespace cuscope::test
