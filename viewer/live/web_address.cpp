#include "viewer/live/web_address.hpp"

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <sys/socket.h>
#endif
#include <cuscope/error.hpp>

#include <array>
#include <cstdlib>
#include <memory>
#include <random>

#include "interop/src/text.hpp"
#include "viewer/live/system.hpp"

namespace cuscope::live {
namespace {

constexpr std::string_view scheme = "http://";
constexpr std::string_view query = "/?token=";

#ifdef _WIN32
constexpr const char* userVariable = "USERNAME";
constexpr int socketType = SOCK_STREAM;

/// SO_REUSEADDR would let another program take the port here.
constexpr int portOption = SO_EXCLUSIVEADDRUSE;
constexpr const char* systemEntropy = "rand_s";

void startSockets() {
    WSADATA ignored;
    WSAStartup(MAKEWORD(2, 2), &ignored);
}
#else
constexpr const char* userVariable = "USER";
constexpr int socketType = SOCK_STREAM | SOCK_CLOEXEC;
constexpr int portOption = SO_REUSEADDR;
constexpr const char* systemEntropy = "/dev/urandom";

void startSockets() {}
#endif

std::string newToken() {
    std::random_device entropy(systemEntropy);  // The default trusts the processor alone.
    std::string token(32, '0');
    for (char& digit : token) digit = "0123456789abcdef"[entropy() % 16];
    return token;
}

}  // namespace

Descriptor listenOnTcp(const std::string& host, int port) {
    startSockets();
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &found))
        throw InputError(concat("cannot listen at \"", host, "\": ", gai_strerror(error)));
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);

    const std::string action = concat("listen at ", host, ", port ", port);
    Descriptor listener(checkCall(static_cast<Descriptor::Number>(socket(found->ai_family, socketType, 0)), action));
    const int on = 1;
    checkCall(setsockopt(listener.get(), SOL_SOCKET, portOption, reinterpret_cast<const char*>(&on), sizeof on),
              action);
    checkCall(bind(listener.get(), found->ai_addr, found->ai_addrlen), action);
    checkCall(listen(listener.get(), SOMAXCONN), action);
    return listener;
}

Endpoint::Endpoint(const Descriptor& socket) {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;
    auto* address = reinterpret_cast<sockaddr*>(&storage);
    checkCall(getsockname(socket.get(), address, &size), "find the viewer's port");
    std::array<char, NI_MAXHOST> hostText{};
    std::array<char, NI_MAXSERV> portText{};
    getnameinfo(address, size, hostText.data(), hostText.size(), portText.data(), portText.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
    host = hostText.data();
    port = portText.data();
}

std::string newUrl(const Descriptor& socket) {
    Endpoint at(socket);
    if (at.host == "0.0.0.0") at.host = "127.0.0.1";
    if (at.host == "::") at.host = "::1";
    return concat(scheme, at.isIpv6() ? '[' + at.host + ']' : at.host, ':', at.port, query, newToken());
}

std::string tokenOf(const std::string& url) { return url.substr(url.find(query) + query.size()); }

std::string directionsTo(const std::string& url) {
    const std::string place = url.substr(scheme.size(), url.find(query) - scheme.size());
    const char* user = std::getenv(userVariable);
    return concat("open ", url, " in a browser. From another machine, first: ssh -N -L ",
                  place.substr(place.rfind(':') + 1), ':', place, ' ', user != nullptr ? concat(user, '@') : "",
                  hostName());
}

}  // namespace cuscope::live
