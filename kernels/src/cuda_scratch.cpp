#include "kernels/src/cuda_scratch.hpp"

#include <map>
#include <mutex>

namespace cuscope {
namespace {

using ByContext = std::multimap<unsigned long long, CudaScratch>;

/// What threads that have ended leave for later ones. It is never freed: once a context has been destroyed or reset,
/// its addresses may be the caller's.
struct Spares {
    std::mutex mutex;
    ByContext all;
};

Spares& spares() {
    static auto& instance = *new Spares;
    return instance;
}

struct ThreadScratch {
    ~ThreadScratch() {
        const std::lock_guard lock(spares().mutex);
        spares().all.merge(all);
    }

    ByContext all;
};

}  // namespace

CudaScratch& CudaScratch::current() {
    // Each context has a default stream of its own, and no stream's id is ever used again.
    unsigned long long context = 0;
    check(cudaStreamGetId(cudaStreamLegacy, &context), "use CUDA");

    thread_local ThreadScratch own;
    if (const auto found = own.all.find(context); found != own.all.end()) return found->second;
    std::unique_lock lock(spares().mutex);
    ByContext::node_type spare = spares().all.extract(context);
    lock.unlock();
    return (spare ? own.all.insert(std::move(spare)) : own.all.emplace(context, CudaScratch()))->second;
}

CudaScratch::CudaScratch() : partials_(mostBlocks * largestPartial), counters_(sizeof(Counters)) {
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, currentDevice()),
          "inspect the GPU");
    check(cudaHostAlloc(result_.out(), resultBytes, cudaHostAllocMapped), "allocate pinned host memory");
    const Counters zero{};
    counters_.upload(&zero, sizeof zero, cudaStreamPerThread);
}

}  // namespace cuscope
