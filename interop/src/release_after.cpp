#include "interop/src/release_after.hpp"

#include <list>
#include <mutex>

#include "interop/src/cuda_support.hpp"

namespace cuscope {
namespace {

struct Lease {
    std::shared_ptr<const void> held;
    int device = 0;
    EventHandle done;

    bool hasEnded() const noexcept {
        const cudaError_t status = cudaEventQuery(done.get());
        if (status == cudaErrorNotReady) return false;
        succeeded(status);  // Work that has failed has ended too.
        return true;
    }
};

struct Leases {
    std::mutex mutex;
    std::list<Lease> all;
};

// Never destroyed: by the time static objects are, the program may have reset the device.
Leases& leases() {
    static auto& instance = *new Leases;
    return instance;
}

void releaseFinishedOn(int device) noexcept {
    std::list<Lease> ended;  // Destroyed after the lock, since what they hold may run any code.
    const std::lock_guard lock(leases().mutex);
    std::list<Lease>& all = leases().all;
    for (auto next = all.begin(); next != all.end();) {
        const auto lease = next++;
        if (lease->device == device && lease->hasEnded()) ended.splice(ended.end(), all, lease);
    }
}

}  // namespace

void releaseAfter(cudaStream_t stream, std::shared_ptr<const void> held) {
    Lease lease{std::move(held)};
    if (!succeeded(cudaGetDevice(&lease.device)) ||
        !succeeded(cudaEventCreateWithFlags(lease.done.out(), cudaEventDisableTiming)) ||
        !succeeded(cudaEventRecord(lease.done.get(), stream))) {
        succeeded(cudaStreamSynchronize(stream));  // With no event, only a wait makes the release safe.
        return;
    }
    releaseFinishedOn(lease.device);
    const std::lock_guard lock(leases().mutex);
    leases().all.push_back(std::move(lease));
}

void releaseFinished() noexcept {
    int device = 0;
    if (succeeded(cudaGetDevice(&device))) releaseFinishedOn(device);
}

}  // namespace cuscope
