#pragma once

#include <string>

#include "viewer/live/descriptor.hpp"

// Where a browser finds a served viewer. A program that starts one makes these itself, so it can say them at once.
namespace cuscope::live {

/// Port 0 takes a free one. Throws an InputError if there is no such host, and a MachineError if it cannot listen.
Descriptor listenOnTcp(const std::string& host, int port);

/// Where a socket listens, in numbers.
struct Endpoint {
    explicit Endpoint(const Descriptor& socket);

    bool isLoopback() const { return host.starts_with("127.") || host == "::1"; }
    bool isIpv6() const { return host.find(':') != std::string::npos; }

    std::string host;
    std::string port;
};

/// For a socket that listens, with a new random token.
std::string newUrl(const Descriptor& socket);

std::string tokenOf(const std::string& url);

/// The line that tells the user how to get there.
std::string directionsTo(const std::string& url);

}  // namespace cuscope::live
