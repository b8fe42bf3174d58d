#pragma once

#include <filesystem>
#include <optional>

#include "viewer/live/socket.hpp"

namespace cuscope::live {

/// A viewer that a program starts finds what `Address::listen` gave at the descriptors that this variable lists.
constexpr const char* inheritedListener = "CUSCOPE_LISTENER";

/// The same for the socket that browsers connect to, if it is to be served.
constexpr const char* inheritedWebListener = "CUSCOPE_WEB_LISTENER";

/// And the CUDA device of the program's first frame.
constexpr const char* inheritedDevice = "CUSCOPE_PROGRAM_DEVICE";

/// Where programs and the viewer meet: CUSCOPE_SOCKET, or else a folder that is the user's alone.
class Address {
public:
    /// A path that is given takes the place of both.
    explicit Address(const std::filesystem::path& path = {});

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path beside(const std::string& suffix) const { return std::filesystem::path(path_) += suffix; }

    /// Never on Windows, where the path only gives a pipe its name.
    bool hasSocketFile() const;

    /// What a viewer that a program started has written to standard error.
    std::filesystem::path log() const { return beside(".log"); }

    /// Holds the address and the token of a viewer that is served. Only this user can read it.
    std::filesystem::path urlFile() const { return beside(".url"); }
    void publish(const std::string& url) const;
    std::optional<std::string> url() const;

    /// What to say on standard error. If others can read that, as they often can a batch job's, it names `urlFile`.
    std::string directions(const std::string& url) const;

    /// Nothing if nobody listens. Throws a MachineError if another user does.
    std::optional<Socket> connect() const;

    /// Empty if somebody listens already. Of several who try at once, one succeeds.
    std::vector<Descriptor> listen() const;

private:
    void withdrawUrl() const;

    std::filesystem::path path_;
};

}  // namespace cuscope::live
