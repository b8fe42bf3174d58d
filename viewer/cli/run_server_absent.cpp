#include "viewer/cli/app.hpp"

namespace cuscope::viewer {

ExitStatus runServer(const Options&) { throw MachineError("--serve works on Linux and Windows only"); }

}  // namespace cuscope::viewer
