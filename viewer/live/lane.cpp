#include "viewer/live/lane.hpp"

#include <cuscope/error.hpp>

#include "kernels/src/engine.hpp"

namespace cuscope::live {

std::unique_ptr<Lane> laneFor(const Frame& frame, [[maybe_unused]] cudaStream_t stream, [[maybe_unused]] Table& table) {
    if (isOnHost(frame)) return hostLane();
#if CUSCOPE_HAS_CUDA
    return deviceLane(frame, stream, table);
#else
    throw MachineError("cuscope was built without CUDA, and host memory needs Memory::host");
#endif
}

std::shared_ptr<const void> onHost(std::shared_ptr<const void> data, [[maybe_unused]] std::int64_t bytes,
                                   [[maybe_unused]] std::optional<int> device) {
#if CUSCOPE_HAS_CUDA
    if (device) {
        const std::shared_ptr<void> copy = cpuEngine().allocate(bytes);
        downloadAside(copy.get(), data.get(), bytes, *device);
        return copy;
    }
#endif
    return data;
}

}  // namespace cuscope::live
