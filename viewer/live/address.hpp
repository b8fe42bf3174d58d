#pragma once

#include <filesystem>
#include <optional>

#include "viewer/live/socket.hpp"

namespace cuscope::live {

/// A viewer that a program starts finds its listening socket at the descriptor that this variable names.
constexpr const char* inheritedListener = "CUSCOPE_LISTENER";

/// The same for the socket that browsers connect to, if it is to be served.
constexpr const char* inheritedWebListener = "CUSCOPE_WEB_LISTENER";

/// Where programs and the viewer meet: CUSCOPE_SOCKET, or else a folder that is the user's alone.
class Address {
public:
    /// A path that is given takes the place of both.
    explicit Address(const std::filesystem::path& path = {});

    const std::filesystem::path& path() const { return path_; }

    /// What a viewer that a program started has written to standard error.
    std::filesystem::path log() const { return path_.string() + ".log"; }

    /// Holds the address and the token of a viewer that is served. Only this user can read it.
    std::filesystem::path urlFile() const { return path_.string() + ".url"; }
    void publish(const std::string& url) const;
    std::optional<std::string> url() const;

    /// Nothing if nobody listens. Throws a MachineError if another user does.
    std::optional<Socket> connect() const;

    /// Empty if somebody listens already. Of several who try at once, one succeeds.
    Descriptor listen() const;

private:
    std::filesystem::path path_;
};

}  // namespace cuscope::live
