#include "viewer/cli/doctor.hpp"

namespace cuscope::viewer {

Surroundings lookAtSystem() { return {.windows = true}; }

}  // namespace cuscope::viewer
