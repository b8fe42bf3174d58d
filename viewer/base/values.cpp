#include "viewer/base/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cuscope::viewer {

int digitsFor(Range range) {
    const auto exponentOf = [](double value) { return std::floor(std::log10(std::abs(value))); };
    const double shared = std::max(exponentOf(range.lo), exponentOf(range.hi)) - exponentOf(range.hi - range.lo);
    return std::isfinite(shared) ? std::clamp(static_cast<int>(shared) + 2, 5, 17) : 5;
}

std::string brief(double value, Range within) {
    if (std::isnan(value)) return "nan";
    const std::string rounded = fmt::format("{:.{}g}", value, digitsFor(within));
    const std::string whole = fmt::format("{:.0f}", value + 0.0);
    const bool isSmallAndWhole = value == std::trunc(value) && std::abs(value) < 1e7;
    const bool savesNothing = rounded.find("e+") != std::string::npos && whole.size() <= rounded.size();
    return isSmallAndWhole || savesNothing ? whole : rounded;
}

}  // namespace cuscope::viewer
