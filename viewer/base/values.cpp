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
    return value == std::trunc(value) && std::abs(value) < 1e7 ? fmt::format("{:.0f}", value + 0.0)
                                                               : fmt::format("{:.{}g}", value, digitsFor(within));
}

}  // namespace cuscope::viewer
