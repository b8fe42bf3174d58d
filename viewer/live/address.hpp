#pragma once

#include <filesystem>
#include <optional>

#include "viewer/live/socket.hpp"

namespace cuscope::live {

/// A viewer that a program starts finds its listening socket at the descriptor that this variable names.
constexpr const char* inheritedListener = "CUSCOPE_LISTENER";

/// Where programs and the viewer meet: CUSCOPE_SOCKET, or else a folder that is the user's alone.
class Address {
public:
    Address();

    const std::filesystem::path& path() const { return path_; }

    /// What a viewer that a program started has written to standard error.
    std::filesystem::path log() const { return path_.string() + ".log"; }

    /// Nothing if nobody listens. Throws a MachineError if another user does.
    std::optional<Socket> connect() const;

    /// Empty if somebody listens already. Of several who try at once, one succeeds.
    Descriptor listen() const;

private:
    std::filesystem::path path_;
};

}  // namespace cuscope::live
