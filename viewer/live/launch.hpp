#pragma once

#include "viewer/live/address.hpp"

namespace cuscope::live {

/// Starts a viewer, unless one listens by now, and returns without waiting for it: the socket listens from the start,
/// and the viewer inherits it. It runs `program` if that exists, or else the cuscope on PATH.
/// With no display the viewer is a served one, and its address is published before this returns. It then works on
/// `device`, where a window works on the GPU of its screen. With no device it gets the CPU back end. Windows counts as
/// having a display.
void launchViewer(const Address& address, const char* program, std::optional<int> device);

}  // namespace cuscope::live
