#include "viewer/sources/sparing.hpp"

#if CUSCOPE_HAS_CUDA && defined(__linux__)
#include <array>

#include "interop/src/cuda_support.hpp"
#include "interop/src/shared_library.hpp"
#endif

namespace cuscope::viewer {

GpuLoad gpuLoadOf([[maybe_unused]] const Backend& backend) {
#if CUSCOPE_HAS_CUDA && defined(__linux__)
    // NVML's header is no part of a small toolkit. Its calls give 0 for success.
    struct Utilization {
        unsigned gpuPercent;
        unsigned memoryPercent;
    };
    try {
        std::array<char, 32> bus{};
        void* gpu = nullptr;
        if (backend.memory() == Memory::device &&
            succeeded(cudaDeviceGetPCIBusId(bus.data(), bus.size(), backend.device))) {
            const SharedLibrary nvml("libnvidia-ml.so.1", "cannot use NVML");
            const auto measure = nvml.find<int(void*, Utilization*)>("nvmlDeviceGetUtilizationRates");
            if (nvml.find<int()>("nvmlInit_v2")() == 0 &&
                nvml.find<int(const char*, void**)>("nvmlDeviceGetHandleByPciBusId_v2")(bus.data(), &gpu) == 0) {
                return [measure, gpu] {
                    Utilization found{};
                    return measure(gpu, &found) == 0 ? found.gpuPercent / 100.0 : 0;
                };
            }
        }
    } catch (const MachineError&) {  // NOLINT(bugprone-empty-catch): a container may have been given CUDA alone.
    }
#endif
    return [] { return 0.0; };
}

}  // namespace cuscope::viewer
