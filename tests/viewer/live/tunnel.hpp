#pragma once

#include <filesystem>

#ifdef _WIN32

namespace cuscope::test {

/// A named pipe carries no descriptors in the first place.
struct Tunnel {
    explicit Tunnel(const std::filesystem::path&) {}
};

}  // namespace cuscope::test

#else

#include <unistd.h>

#include <array>
#include <future>

#include "tests/support/process.hpp"
#include "viewer/live/socket.hpp"

namespace cuscope::test {

/// Passes on one connection's bytes and no descriptors, as ssh does.
class Tunnel {
public:
    explicit Tunnel(const std::filesystem::path& to)
        : entrance_(to.string() + "2"), acceptor_(entrance_, live::Socket::listen(entrance_)) {
        served_ = std::async(std::launch::async, [this, to] {
            const std::optional<live::Socket> program = acceptor_.accept();
            if (!program) return;
            const live::Socket viewer = live::Socket::connect(to).value();
            const std::jthread back([&] { pump(viewer, *program); });
            pump(*program, viewer);
        });
    }
    Tunnel(const Tunnel&) = delete;
    Tunnel& operator=(const Tunnel&) = delete;
    ~Tunnel() { acceptor_.shutDown(); }

private:
    static void pump(const live::Socket& from, const live::Socket& to) {
        std::array<char, 4096> bytes{};
        for (ssize_t count = 0; (count = read(from.number(), bytes.data(), bytes.size())) > 0;)
            to.write(bytes.data(), count);
        to.shutDown();
    }

    std::string entrance_;
    EnvironmentScope variable_{"CUSCOPE_SOCKET", entrance_};
    live::Acceptor acceptor_;
    std::future<void> served_;
};

}  // namespace cuscope::test

#endif
