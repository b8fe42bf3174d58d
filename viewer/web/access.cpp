#include "viewer/web/access.hpp"

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

#include <algorithm>
#include <cctype>

namespace cuscope::web {
namespace {

/// How long it takes does not tell how much of a guess is right.
bool equalInConstantTime(std::string_view guess, std::string_view secret) {
    if (guess.size() != secret.size()) return false;
    volatile unsigned difference = 0;
    for (std::size_t i = 0; i < secret.size(); ++i) difference = difference | (guess[i] ^ secret[i]);
    return difference == 0;
}

std::string_view tokenIn(std::string_view target) {
    for (const std::string_view key : {"?token=", "&token="}) {
        if (const std::size_t at = target.find(key); at != std::string_view::npos)
            return target.substr(at + key.size(), target.find('&', at + 1) - at - key.size());
    }
    return {};
}

bool sameName(std::string_view a, std::string_view b) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return !a.empty() && std::ranges::equal(a, b, {}, lower, lower);
}

/// A foreign page that reaches this port by pointing its own name at this machine still has that name as its host.
/// A tunnel may change the port.
bool isOwnHost(std::string_view host, const std::vector<std::string>& names) {
    in6_addr address{};
    if (host.starts_with('['))
        return inet_pton(AF_INET6, std::string(host.substr(1, host.find(']') - 1)).c_str(), &address) == 1;
    const std::string name(host.substr(0, host.find(':')));
    return inet_pton(AF_INET, name.c_str(), &address) == 1 || sameName(name, "localhost") ||
           std::ranges::any_of(names, [&](const std::string& own) { return sameName(name, own); });
}

bool isOriginOf(std::string_view origin, std::string_view host) {
    return (origin.starts_with("http://") || origin.starts_with("https://")) &&
           sameName(origin.substr(origin.find("//") + 2), host);
}

}  // namespace

std::optional<std::string_view> Access::refusalOf(const Credentials& request) const {
    if (!request.isForwarded && !isOwnHost(request.host, names))
        return "The host in this address is not a name of the viewer's machine. Use localhost or a numeric address.";
    // Of several proxies, the first is the one that the browser named.
    const std::string_view named = request.forwardedHost.substr(0, request.forwardedHost.find(','));
    if (!request.origin.empty() && !isOriginOf(request.origin, request.host) && !isOriginOf(request.origin, named))
        return "The request comes from the page of another origin.";
    if (!equalInConstantTime(tokenIn(request.target), token))
        return "The token is missing or wrong. Open the whole address that cuscope printed.";
    return std::nullopt;
}

}  // namespace cuscope::web
