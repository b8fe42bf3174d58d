#pragma once

#include "viewer/live/listener.hpp"
#include "viewer/live/socket.hpp"

namespace cuscope::live {

/// Takes one program's frames until it goes, or sends something bad. It throws nothing, and shuts the socket down.
void receive(const Socket& socket, const Reception& reception);

}  // namespace cuscope::live
