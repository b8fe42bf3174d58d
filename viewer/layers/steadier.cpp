#include "viewer/layers/steadier.hpp"

#include <cmath>

namespace cuscope::viewer {

Range Steadier::follow(const Content& frame, Subject subject, int index, Range fitted) {
    const double span = fitted.hi - fitted.lo;
    if (!frame.arrival || !std::isfinite(4 * span)) return fitted;
    const Followed fresh{fitted, *frame.arrival};
    auto& [range, lastFilled] =
        followed_.try_emplace({frame.kind, frame.view.type, subject, index}, fresh).first->second;
    const auto isFilled = [span](Range r) { return 2 * span >= r.hi - r.lo; };
    const auto expiry = lastFilled + std::chrono::seconds(1);
    if (*frame.arrival >= expiry || (!isFilled(range) && std::chrono::steady_clock::now() >= expiry)) range = fitted;
    if (fitted.lo < range.lo) range.lo = fitted.lo - span / 8;
    if (fitted.hi > range.hi) range.hi = fitted.hi + span / 8;
    if (isFilled(range)) {
        lastFilled = *frame.arrival;
    } else {
        due_ = std::min(expiry, due_.value_or(expiry));
    }
    return range;
}

}  // namespace cuscope::viewer
