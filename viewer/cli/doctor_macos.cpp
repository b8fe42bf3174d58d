#include "viewer/cli/doctor.hpp"

namespace cuscope::viewer {

Surroundings lookAtSystem() { return {.macos = true}; }

}  // namespace cuscope::viewer
