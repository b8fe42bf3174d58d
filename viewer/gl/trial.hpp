#pragma once

#include "viewer/sources/backend.hpp"

namespace cuscope::viewer {

/// Tries the current GL context, unless `glProblem` says why there is none. With `useCuda` it also runs a kernel,
/// on the GPU that GL draws on if there is one and else on `device`, and leaves that GPU current.
Trial tryMachine(std::string glProblem, bool useCuda, int device = 0);

/// Tries no more of the machine than `forced` needs, and chooses.
inline Backend findBackend(std::optional<Backend::Kind> forced, std::string glProblem = {}) {
    return chooseBackend(tryMachine(std::move(glProblem), forced != Backend::Kind::cpu), forced);
}

/// For work that draws nothing. If the sources are on the host already, this is the CPU unless CUDA is forced.
Backend findBackendWithoutGl(std::optional<Backend::Kind> forced, Memory sources = Memory::host, int device = 0);

/// The same, for a viewer of a program that works on this GPU. It leaves alone a GPU that takes one process at a time.
Backend findBackendBeside(int device, std::optional<Backend::Kind> forced);

}  // namespace cuscope::viewer
