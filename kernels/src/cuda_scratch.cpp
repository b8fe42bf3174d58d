#include "kernels/src/cuda_scratch.hpp"

#include <map>

namespace cuscope {

CudaScratch& CudaScratch::current() {
    thread_local std::map<int, CudaScratch> byDevice;
    return byDevice[currentDevice()];
}

CudaScratch::CudaScratch() : partials_(mostBlocks * largestPartial), counters_(sizeof(Counters)) {
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, currentDevice()),
          "inspect the GPU");
    check(cudaHostAlloc(result_.out(), resultBytes, cudaHostAllocMapped), "allocate pinned host memory");
    const Counters zero{};
    counters_.upload(&zero, sizeof zero, cudaStreamPerThread);
}

}  // namespace cuscope
