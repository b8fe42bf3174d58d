#pragma once

#include <memory>

#include "viewer/live/listener.hpp"
#include "viewer/web/access.hpp"

namespace cuscope::web {

class BrowserScreen;

/// Serves the page, and connects each page's WebSocket to a screen, on a thread of its own.
/// It serves the same at every path, so a proxy may keep its prefix or take it off.
class Server {
public:
    /// `socket` is a TCP socket that listens. A `listener` gets the programs of other machines, and may be null.
    Server(live::Descriptor socket, Access access, BrowserScreen& screen, live::Listener* listener = nullptr);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;

    /// The screen's loop has ended by now.
    ~Server();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace cuscope::web
