#pragma once

#include <string>

#include "viewer/live/descriptor.hpp"

// Where a browser finds a served viewer. A program that starts one makes these itself, so it can say them at once.
namespace cuscope::live {

/// Port 0 takes a free one. Throws an InputError if there is no such host, and a MachineError if it cannot listen.
Descriptor listenOnTcp(const std::string& host, int port);

bool isLoopback(const Descriptor& socket);

/// For a socket that listens, with a new random token.
std::string newUrl(const Descriptor& socket);

std::string tokenOf(const std::string& url);

/// The line that tells the user how to get there.
std::string directionsTo(const std::string& url);

std::string hostName();

/// True if standard error is a file that another user can open.
bool othersCanReadErrors();

}  // namespace cuscope::live
