#include "bench/gpu_time.hpp"

#include <cuscope/device_buffer.hpp>

#include "kernels/src/launch.cuh"

namespace cuscope::bench {
namespace {

/// Only reads, since lines left dirty would be written back during the timed work.
__global__ void evictKernel(uint4* zeros) {
    if (zeros[threadX()].x != 0) zeros[0] = {};
}

}  // namespace

double gpuTime(const Work& launchWork) {
    const DeviceBuffer zeros(std::size_t{256} << 20);
    check(cudaMemset(zeros.data(), 0, zeros.size()), "clear a buffer");
    EventHandle start;
    EventHandle stop;
    check(cudaEventCreate(start.out()), "create an event");
    check(cudaEventCreate(stop.out()), "create an event");

    std::vector<float> milliseconds(21);
    for (float& time : milliseconds) {
        launch(evictKernel, {blocksFor(zeros.size() / sizeof(uint4), 256), 256}, nullptr, zeros.data<uint4>());
        check(cudaEventRecord(start.get()), "record an event");
        launchWork();
        check(cudaEventRecord(stop.get()), "record an event");
        check(cudaEventSynchronize(stop.get()), "run a kernel");
        check(cudaEventElapsedTime(&time, start.get(), stop.get()), "time a kernel");
    }
    return 1000 * median({milliseconds.begin(), milliseconds.end()});
}

}  // namespace cuscope::bench
