#include "viewer/layers/range_smoother.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cuscope::viewer {

Range RangeSmoother::follow(const std::string& quantity, Time arrival, Range fitted) {
    const double span = fitted.hi - fitted.lo;
    due_.reset();
    if (!std::isfinite(4 * span)) return fitted;
    if (std::exchange(quantity_, quantity) != quantity) {
        range_ = fitted;
        lastFilled_ = arrival;
    }

    const auto isFilled = [&] { return 2 * span >= range_.hi - range_.lo; };
    const Time expiry = lastFilled_ + std::chrono::seconds(1);
    if (arrival >= expiry || (!isFilled() && std::chrono::steady_clock::now() >= expiry)) range_ = fitted;
    // The room never crosses zero, so that positive values can still have a log scale.
    const auto roomBelow = [&](double end) { return end < 0 ? span / 8 : std::min(span / 8, end / 2); };
    if (fitted.lo < range_.lo) range_.lo = fitted.lo - roomBelow(fitted.lo);
    if (fitted.hi > range_.hi) range_.hi = fitted.hi + roomBelow(-fitted.hi);
    if (isFilled()) {
        lastFilled_ = arrival;
    } else {
        due_ = expiry;
    }
    return range_;
}

}  // namespace cuscope::viewer
