#pragma once

#include <cuscope/view.hpp>

#include <ostream>
#include <sstream>
#include <string>

namespace cuscope {

inline std::ostream& operator<<(std::ostream& out, const Extent& size) {
    out << size.x << 'x' << size.y;
    return size.z == 1 ? out : out << 'x' << size.z;
}

/// Builds a message. The libraries link no formatting library.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::ostringstream out;
    (out << ... << parts);
    return out.str();
}

}  // namespace cuscope
