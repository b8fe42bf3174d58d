#include "viewer/cli/doctor.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>
#include <cuscope/offscreen_context.hpp>

#include "viewer/gl/trial.hpp"
#include "viewer/window/window.hpp"

namespace cuscope::viewer {
namespace {

template <class Step>
std::string problemWith(const Step& step) {
    try {
        step();
        return {};
    } catch (const MachineError& error) {
        return error.what();
    }
}

void describe(const Trial& trial, bool window, std::optional<Backend::Kind> forced) {
    const auto either = [](const std::string& found, const std::string& problem) {
        return problem.empty() ? found : "none: " + problem;
    };
    fmt::print("GL renderer  {}\n", either(trial.glRenderer, trial.glProblem));
    fmt::print("CUDA device  {}\n", either(trial.cudaDevice, trial.cudaProblem));
    const Backend backend = chooseBackend(trial, forced);
    fmt::print("Back end     {}: {}\n", backend.name(), backend.reason);

    Surroundings surroundings = lookAtSystem();
    surroundings.builtWithCuda = CUSCOPE_HAS_CUDA != 0;
    surroundings.window = window;
    surroundings.softwareGl = trial.glRenderer.find("pipe") != std::string::npos;
    if (const std::string remedy = remedyFor(trial, surroundings); !remedy.empty()) {
        fmt::print("Remedy       {}\n", remedy);
    }
}

}  // namespace

std::string remedyFor(const Trial& trial, const Surroundings& surroundings) {
    if (surroundings.macos) return {};
    if (!surroundings.builtWithCuda) {
        return "Install the CUDA Toolkit (https://developer.nvidia.com/cuda-downloads), delete the build folder and "
               "build again.";
    }
    if (!trial.cudaProblem.empty()) {
        if (!trial.cudaDevice.empty())
            return "Update the NVIDIA driver, or delete the build folder and build on this machine.";
        return surroundings.wsl
                   ? "Install or update the NVIDIA driver in Windows, not inside WSL2."
                   : "If there is an NVIDIA GPU, install driver 525 or later. Start a container with --gpus all.";
    }
    if (trial.glProblem.empty() && trial.sharingProblem.empty()) return {};
    if (surroundings.wsl) return "WSL2 cannot share memory between CUDA and GL, so staged is the best it has.";
    if (surroundings.windows) {
        return "Set cuscope to High performance in Windows' graphics settings. With a GPU in TCC mode, staged is the "
               "best there is.";
    }
    if (surroundings.window) {
        return fmt::format("On a hybrid laptop, set __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia.{}",
                           surroundings.softwareGl ? " Over VNC or ssh -X, staged is the best there is." : "");
    }
    if (!surroundings.nvidiaEglFile) {
        return "NVIDIA's EGL vendor file, /usr/share/glvnd/egl_vendor.d/10_nvidia.json, is missing. Start the "
               "container with NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics, or name the file in "
               "__EGL_VENDOR_LIBRARY_FILENAMES.";
    }
    return {};
}

void runDoctor(std::optional<Backend::Kind> forced, bool offscreen) {
    fmt::print("cuscope {}, built {} CUDA\n", CUSCOPE_VERSION, CUSCOPE_HAS_CUDA ? "with" : "without");
    // One context only: once CUDA has met a GLX context, it no longer recognizes an EGL one in the same process.
    std::optional<Window> window;
    std::optional<OffscreenContext> context;
    const std::string windowProblem = offscreen ? "--output was given" : problemWith([&] {
        window.emplace(Extent{64, 64}, Window::Visibility::hidden);
    });
    fmt::print("GL context   {}\n", window ? "a window's" : "offscreen: " + windowProblem);
    describe(tryMachine(window ? "" : problemWith([&] { context.emplace(); }), true), window.has_value(), forced);
}

}  // namespace cuscope::viewer
