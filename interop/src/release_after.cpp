#include <list>
#include <mutex>

#include "interop/src/object_state.hpp"

namespace cuscope {

void releaseAfter(cudaStream_t stream, std::shared_ptr<const void> held) {
    struct Lease {
        int device;
        std::shared_ptr<const void> held;
        EventHandle done;
    };
    Lease lease{currentDevice(), std::move(held)};
    check(cudaEventCreateWithFlags(lease.done.out(), cudaEventDisableTiming), "create an event");
    check(cudaEventRecord(lease.done.get(), stream), "record an event");

    // Never destroyed: by the time static objects are, the program may have reset the device.
    static auto& leases = *new std::list<Lease>;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    leases.remove_if([&](const Lease& old) {
        return old.device == lease.device && cudaEventQuery(old.done.get()) != cudaErrorNotReady;
    });
    leases.push_back(std::move(lease));
}

}  // namespace cuscope
