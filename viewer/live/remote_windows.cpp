#include "viewer/live/remote.hpp"

namespace cuscope::live {

Socket socketToViewer(const std::string&) { throw MachineError("CUSCOPE_URL works on Linux only"); }

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Socket socketOfProgram(Descriptor) { throw MachineError("only a viewer on Linux takes programs of other machines"); }

}  // namespace cuscope::live
