#pragma once

#include <cuscope/view.hpp>

#include <chrono>
#include <optional>
#include <string>

namespace cuscope::viewer {

/// Keeps the range that is fitted to a live source from flickering. It widens at once, with room to spare, and is
/// fitted anew only when the frames have filled less than half of it for a second.
class RangeSmoother {
public:
    using Time = std::chrono::steady_clock::time_point;

    /// A range of another `quantity` than the last has nothing to do with it, and starts afresh.
    Range follow(const std::string& quantity, Time arrival, Range fitted);

    /// When the range will shrink, even if no frame comes.
    std::optional<Time> due() const { return due_; }

    void reset() { *this = {}; }

private:
    std::optional<std::string> quantity_;
    Range range_;
    Time lastFilled_;
    std::optional<Time> due_;
};

}  // namespace cuscope::viewer
