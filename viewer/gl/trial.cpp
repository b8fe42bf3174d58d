#include <fmt/format.h>
#include <cuscope/error.hpp>

#include "interop/src/gl.hpp"
#include "viewer/gl/trial.hpp"

#if CUSCOPE_HAS_CUDA
#include <cuscope/convert.hpp>
#include <cuscope/cuda_texture.hpp>
#include <cuscope/device_buffer.hpp>

#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope::viewer {
namespace {

#if CUSCOPE_HAS_CUDA
void tryCuda(Trial& trial) {
    const bool hasGl = trial.glProblem.empty();
    try {
        trial.device = (hasGl ? cudaDeviceOfGl() : std::nullopt).value_or(trial.device);
        check(cudaSetDevice(trial.device), "use CUDA");
        cudaDeviceProp properties{};
        check(cudaGetDeviceProperties(&properties, trial.device), "inspect the GPU");
        trial.cudaDevice = fmt::format("{} (device {}, compute capability {}.{})", std::string_view(properties.name),
                                       trial.device, properties.major, properties.minor);

        // A driver may be too old for the build's PTX, or the GPU for its machine code. Only a launch shows that.
        const DeviceBuffer pixel(4);
        check(cudaMemset(pixel.data(), 0, pixel.size()), "use CUDA");
        copy(View::packed(pixel.data(), Type::u8, {}, 4), Target(pixel.data(), {}));
        check(cudaStreamSynchronize(nullptr), "run a kernel");
    } catch (const MachineError& error) {
        trial.cudaProblem = error.what();
        return;
    }
    try {
        if (hasGl) CudaTexture({}, Format::rgba8, Access::overwrite, Route::direct).cudaProcess([](auto...) {});
    } catch (const MachineError& error) {
        trial.sharingProblem = error.what();
    }
}

/// Asking creates no context.
bool isExclusive(int device) {
    int mode = cudaComputeModeDefault;
    return succeeded(cudaDeviceGetAttribute(&mode, cudaDevAttrComputeMode, device)) &&
           mode == cudaComputeModeExclusiveProcess;
}
#else
bool isExclusive(int) { return false; }
void tryCuda(Trial& trial) { trial.cudaProblem = "cuscope was built without CUDA"; }
#endif

}  // namespace

Trial tryMachine(std::string glProblem, bool useCuda, int device) {
    Trial trial{.device = device};
    trial.glProblem = std::move(glProblem);
    if (trial.glProblem.empty()) {
        trial.glRenderer = fmt::format("{} (OpenGL {})", glText(GL_RENDERER), glText(GL_VERSION));
    }
    if (useCuda) {
        tryCuda(trial);
    } else {
        trial.cudaProblem = "CUDA was not tried";
    }
    return trial;
}

Backend findBackendWithoutGl(std::optional<Backend::Kind> forced, Memory sources, int device) {
    if (forced ? forced == Backend::Kind::cpu : sources == Memory::host) return {};
    Trial trial = tryMachine("no GL is needed", true, device);
    trial.glProblem.clear();
    return chooseBackend(trial, forced);
}

Backend findBackendBeside(int device, std::optional<Backend::Kind> forced) {
    if (!forced && isExclusive(device))
        return {.reason = "the GPU takes one process at a time, which is the program's"};
    return findBackendWithoutGl(forced, Memory::device, device);
}

}  // namespace cuscope::viewer
