#include "viewer/cli/app.hpp"

namespace cuscope::viewer {

ExitStatus runNotebook() { throw MachineError("the viewer in a notebook works on Linux only"); }

}  // namespace cuscope::viewer
