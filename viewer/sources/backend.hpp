#pragma once

#include <cuscope/mapping.hpp>
#include <cuscope/view.hpp>

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace cuscope::viewer {

/// What trying CUDA and GL on this machine showed. A problem is empty if there was none.
struct Trial {
    std::string glRenderer;
    std::string glProblem;
    std::string cudaDevice;
    std::string cudaProblem;
    std::string sharingProblem;  ///< Why a GL texture would not register with CUDA.
    int device = 0;
};

/// Where kernels run, and how their pixels reach GL.
struct Backend {
    enum class Kind { direct, staged, cpu };
    static constexpr std::array<std::string_view, 3> names{"direct", "staged", "cpu"};

    Kind kind = Kind::cpu;
    int device = 0;
    std::string reason;

    std::string_view name() const { return names[static_cast<std::size_t>(kind)]; }

    /// Where sources are put.
    Memory memory() const { return kind == Kind::cpu ? Memory::host : Memory::device; }

    Route route() const { return kind == Kind::direct ? Route::direct : Route::staged; }

    /// Makes the device current on the calling thread, and gives that thread's own stream.
    cudaStream_t enter() const;

    /// Waits for that stream.
    void finish() const;

    /// Gives back device memory that CUDA sets aside in case kernels need it. Only for a process that is cuscope's own.
    void releaseReserves() const;
};

/// The best back end that worked, or the forced one. Throws a MachineError if that one did not work.
Backend chooseBackend(const Trial& trial, std::optional<Backend::Kind> forced);

}  // namespace cuscope::viewer
