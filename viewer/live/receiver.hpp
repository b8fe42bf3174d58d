#pragma once

#include "viewer/live/listener.hpp"
#include "viewer/live/requests.hpp"
#include "viewer/live/socket.hpp"

namespace cuscope::live {

/// Takes one program's frames until it goes, or sends something bad. It shuts the socket down.
void receive(const Socket& socket, const Reception& reception, Requests& requests);

}  // namespace cuscope::live
