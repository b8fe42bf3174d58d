#include "viewer/cli/app.hpp"

namespace cuscope::viewer {

ExitStatus runServer(const Options&) { throw MachineError("--serve works on Linux only"); }
ExitStatus runNotebook() { throw MachineError("the viewer in a notebook works on Linux only"); }

}  // namespace cuscope::viewer
