#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuscope::web {

/// The parts of an HTTP request that decide whether it is served. A header that is missing is empty.
struct Credentials {
    std::string_view target;
    std::string_view host;
    std::string_view origin;
    std::string_view forwardedHost;
    bool isForwarded = false;  ///< It has one of the headers that proxies add, and that a page's WebSocket cannot.
};

/// Who may see the viewer.
struct Access {
    std::string token;
    std::vector<std::string> names;  ///< Of this machine, besides "localhost" and numeric addresses.

    /// Why the request is refused, if it is.
    std::optional<std::string_view> refusalOf(const Credentials& request) const;
};

}  // namespace cuscope::web
