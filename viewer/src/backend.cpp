#include "viewer/src/backend.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>

#include "interop/src/gl.hpp"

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
        trial.device = (hasGl ? cudaDeviceOfGl() : std::nullopt).value_or(0);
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
#else
void tryCuda(Trial& trial) { trial.cudaProblem = "cuscope was built without CUDA"; }
#endif

}  // namespace

Trial tryMachine(std::string glProblem, bool useCuda) {
    Trial trial;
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

cudaStream_t Backend::enter() const {
#if CUSCOPE_HAS_CUDA
    if (kind != Kind::cpu) {
        check(cudaSetDevice(device), "select a CUDA device");
        return cudaStreamPerThread;
    }
#endif
    return nullptr;
}

Backend chooseBackend(const Trial& trial, std::optional<Backend::Kind> forced) {
    using Kind = Backend::Kind;
    const std::string& noDirect = trial.glProblem.empty() ? trial.sharingProblem : trial.glProblem;
    Backend best = !trial.cudaProblem.empty() ? Backend{Kind::cpu, 0, trial.cudaProblem}
                   : !noDirect.empty()        ? Backend{Kind::staged, trial.device, noDirect}
                                              : Backend{Kind::direct, trial.device, "GL and CUDA share a GPU"};
    if (!forced) return best;
    Backend wanted{*forced, best.device, "chosen with --backend"};
    if (wanted.kind < best.kind) {
        throw MachineError(fmt::format("the {} back end cannot work here: {}", wanted.name(), best.reason));
    }
    return wanted;
}

Backend findBackendWithoutGl(std::optional<Backend::Kind> forced) {
    if (forced.value_or(Backend::Kind::cpu) == Backend::Kind::cpu) return {};
    Trial trial = tryMachine("no GL is needed", true);
    trial.glProblem.clear();
    return chooseBackend(trial, forced);
}

}  // namespace cuscope::viewer
