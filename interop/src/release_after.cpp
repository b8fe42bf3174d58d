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
    std::list<Lease> ended;  // Destroyed after the lock, since what they hold may run any code.
    const std::lock_guard lock(mutex);
    for (auto next = leases.begin(); next != leases.end();) {
        const auto old = next++;
        if (old->device == lease.device && cudaEventQuery(old->done.get()) != cudaErrorNotReady)
            ended.splice(ended.end(), leases, old);
    }
    leases.push_back(std::move(lease));
}

}  // namespace cuscope
