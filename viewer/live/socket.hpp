#pragma once

#include <cuscope/error.hpp>

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>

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

    /// A socket that only its owner can connect to.
    static Descriptor listen(const std::filesystem::path& path);

    /// Waits for a connection. Nothing once the listener has been shut down.
    static std::optional<Socket> accept(const Descriptor& listener);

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

    int number() const;

private:
    struct State;
    explicit Socket(std::unique_ptr<State> state);
    std::unique_ptr<State> state_;
};

}  // namespace cuscope::live
