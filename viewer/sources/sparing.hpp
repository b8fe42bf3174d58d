#pragma once

#include <chrono>
#include <functional>

#include "viewer/sources/backend.hpp"

namespace cuscope::viewer {

/// The share of the last moment in which kernels of any process ran on a GPU, from 0 to 1.
using GpuLoad = std::function<double()>;

/// It asks NVML, which comes with the driver. The load is 0 where that cannot tell, as with MIG or no GPU.
GpuLoad gpuLoadOf(const Backend& backend);

/// Each live frame takes the GPU from its program for about 2 ms, mostly to switch between the processes. This decides
/// when that is worth sparing: the GPU has little idle time, and the user at most watches.
class Sparing {
public:
    using Clock = std::chrono::steady_clock;

    explicit Sparing(GpuLoad load) : load_(std::move(load)) {}

    bool isDue(Clock::time_point now, Clock::time_point lastInput) {
        using namespace std::chrono_literals;
        constexpr double busyLoad = 0.6;
        if (now < lastInput + 5s) return false;
        if (now >= nextLook_) {
            isBusy_ = load_() >= busyLoad;
            nextLook_ = now + 250ms;
        }
        return isBusy_;
    }

private:
    GpuLoad load_;
    bool isBusy_ = false;
    Clock::time_point nextLook_;
};

}  // namespace cuscope::viewer
