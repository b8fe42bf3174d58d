#include "viewer/live/web_address.hpp"

#include <netdb.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cuscope/error.hpp>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <memory>

#include "interop/src/text.hpp"

namespace cuscope::live {
namespace {

constexpr std::string_view scheme = "http://";
constexpr std::string_view query = "/?token=";

/// The numeric host and the port.
std::pair<std::string, std::string> endpointOf(const Descriptor& socket) {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;
    auto* address = reinterpret_cast<sockaddr*>(&storage);
    checkCall(getsockname(socket.get(), address, &size), "find the viewer's port");
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{};
    getnameinfo(address, size, host.data(), host.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
    return {host.data(), port.data()};
}

std::string newToken() {
    std::array<unsigned char, 16> bytes{};
    checkCall(getentropy(bytes.data(), bytes.size()), "make a token");
    std::string token;
    for (const unsigned char byte : bytes) token += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    return token;
}

}  // namespace

Descriptor listenOnTcp(const std::string& host, int port) {
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found))
        throw InputError(concat("cannot listen at \"", host, "\": ", gai_strerror(error)));
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);

    const std::string action = concat("listen at ", host, ", port ", port);
    Descriptor listener(checkCall(socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0), action));
    const int on = 1;
    checkCall(setsockopt(listener.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on), action);
    checkCall(bind(listener.get(), found->ai_addr, found->ai_addrlen), action);
    checkCall(listen(listener.get(), SOMAXCONN), action);
    return listener;
}

bool isLoopback(const Descriptor& socket) {
    const std::string host = endpointOf(socket).first;
    return host.starts_with("127.") || host == "::1";
}

std::string newUrl(const Descriptor& socket) {
    auto [host, port] = endpointOf(socket);
    if (host == "0.0.0.0") host = "127.0.0.1";
    if (host == "::") host = "::1";
    return concat(scheme, host.find(':') == std::string::npos ? host : '[' + host + ']', ':', port, query, newToken());
}

std::string tokenOf(const std::string& url) { return url.substr(url.find(query) + query.size()); }

std::string directionsTo(const std::string& url) {
    const std::string place = url.substr(scheme.size(), url.find(query) - scheme.size());
    const char* user = std::getenv("USER");
    return concat("open ", url, " in a browser. From another machine, first: ssh -N -L ",
                  place.substr(place.rfind(':') + 1), ':', place, ' ', user != nullptr ? concat(user, '@') : "",
                  hostName());
}

std::string hostName() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

bool othersCanReadErrors() {
    struct stat status {};
    if (fstat(STDERR_FILENO, &status) == -1 || !S_ISREG(status.st_mode) || (status.st_mode & (S_IRGRP | S_IROTH)) == 0)
        return false;
    std::error_code unknown;
    std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/fd/2", unknown);
    while ((folder = folder.parent_path()).has_relative_path()) {
        if (stat(folder.c_str(), &status) == 0 && (status.st_mode & (S_IXGRP | S_IXOTH)) == 0) return false;
    }
    return true;
}

}  // namespace cuscope::live
