#pragma once

#include <optional>
#include <string>

#include "viewer/sources/backend.hpp"

namespace cuscope::viewer {

/// The circumstances that explain a failed trial.
struct Surroundings {
    bool builtWithCuda = true;
    bool window = false;  ///< The context was a window's, and not an offscreen one.
    bool wsl = false;
    bool nvidiaEglFile = true;
    bool softwareGl = false;
    bool windows = false;
    bool macos = false;
};

/// What the operating system alone says. Each has a file that defines this.
Surroundings lookAtSystem();

/// What would make a better back end work. Empty if the best one does, or if nothing is known to help.
std::string remedyFor(const Trial& trial, const Surroundings& surroundings);

/// Prints the report of --doctor, for a window if one opens and `offscreen` is not asked for.
void runDoctor(std::optional<Backend::Kind> forced, bool offscreen);

}  // namespace cuscope::viewer
