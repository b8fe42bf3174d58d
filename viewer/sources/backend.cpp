#include "viewer/sources/backend.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope::viewer {

cudaStream_t Backend::enter() const {
#if CUSCOPE_HAS_CUDA
    if (kind != Kind::cpu) {
        check(cudaSetDevice(device), "select a CUDA device");
        return cudaStreamPerThread;
    }
#endif
    return nullptr;
}

void Backend::finish() const {
#if CUSCOPE_HAS_CUDA
    if (kind != Kind::cpu) check(cudaStreamSynchronize(enter()), "run a kernel");
#endif
}

void Backend::releaseReserves() const {
#if CUSCOPE_HAS_CUDA
    // Every thread that the GPU can hold has 1 KB of stack. The driver gives more when a kernel is launched that needs
    // it.
    if (enter() != nullptr) succeeded(cudaDeviceSetLimit(cudaLimitStackSize, 0));
#endif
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

}  // namespace cuscope::viewer
