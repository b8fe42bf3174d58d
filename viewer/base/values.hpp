#pragma once

#include <cuscope/view.hpp>

#include <string>

// Placing a value in a range, and printing it.
namespace cuscope::viewer {

/// 0 at `range.lo` and 1 at `range.hi`. It takes halves, since a range of doubles may be wider than any double.
constexpr double shareOfRange(double value, Range range) {
    return (value / 2 - range.lo / 2) / (range.hi / 2 - range.lo / 2);
}

/// Five, or as many more as it takes to tell the tenths of a narrow range apart.
int digitsFor(Range range);

/// With the digits for a range that the value stands in. It has no exponent if it is whole and has up to seven digits,
/// or if it is no longer without one.
std::string brief(double value, Range within = {});

}  // namespace cuscope::viewer
