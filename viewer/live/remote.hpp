#pragma once

#include <cstdlib>
#include <string>

#include "viewer/live/socket.hpp"

// A program reaches a served viewer on another machine at the viewer's own port. It asks for an upgrade, as a page asks
// for its WebSocket, and then speaks the live protocol.
namespace cuscope::live {

constexpr std::string_view upgradeName = "cuscope";

/// CUSCOPE_URL, or nothing.
inline std::string remoteUrl() {
    const char* url = std::getenv("CUSCOPE_URL");
    return url != nullptr ? url : "";
}

/// It returns at once, and a thread makes the connection. If that fails, the socket gives an `unreachable` reply.
Socket socketToViewer(const std::string& url);

/// The viewer's end, once it has answered the request.
Socket socketOfProgram(Descriptor connection);

}  // namespace cuscope::live
