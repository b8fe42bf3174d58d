#pragma once

#include <cuscope/error.hpp>

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "viewer/live/descriptor.hpp"

namespace cuscope::live {

/// The other end has gone, or this one was shut down.
class Disconnected : public Error {
public:
    Disconnected() : Error("the connection has closed") {}
};

/// One end of a local connection. Only reads tell that it has closed, by throwing Disconnected, so the other end's
/// last words are never missed.
class Socket {
public:
    /// Nothing if nobody listens there.
    static std::optional<Socket> connect(const std::filesystem::path& path);

    /// Programs of this user's, and no others, can connect from now on. An Acceptor takes what this gives, in this
    /// process or in a child: one socket, or on Windows some instances of a named pipe.
    static std::vector<Descriptor> listen(const std::filesystem::path& path);

    explicit Socket(Descriptor open);
    Socket(Socket&& other) noexcept;
    Socket& operator=(Socket&& other) noexcept;
    ~Socket();

    /// True if the other end is this user's, or root's.
    bool isOwnUser() const;

    void write(const void* data, std::size_t bytes) const;
    void read(void* data, std::size_t bytes) const;

    /// Sends a few bytes and any descriptor, or nothing at all if that would mean waiting.
    bool offer(const void* data, std::size_t bytes, const Descriptor& attached) const;

    /// Reads, and gives the descriptor that came with the first byte. A forwarded socket brings none.
    Descriptor receive(void* data, std::size_t bytes) const;

    /// True if a read would not wait.
    bool waitUntil(std::chrono::steady_clock::time_point deadline) const;

    /// Ends the calls of other threads.
    void shutDown() const noexcept;

    Descriptor::Number number() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

class Acceptor {
public:
    Acceptor(const std::filesystem::path& path, std::vector<Descriptor> listening);
    Acceptor(const Acceptor&) = delete;
    Acceptor& operator=(const Acceptor&) = delete;
    ~Acceptor();

    /// Waits for a connection. Nothing once another thread has called `shutDown`.
    std::optional<Socket> accept();
    void shutDown() const noexcept;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace cuscope::live
