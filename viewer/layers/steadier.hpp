#pragma once

#include <chrono>
#include <map>
#include <tuple>
#include <utility>

#include "viewer/sources/content.hpp"

namespace cuscope::viewer {

/// Keeps the ranges that are fitted to a live source from flickering. A range widens at once, with room to spare,
/// and is fitted anew only when the frames have filled less than half of it for a second.
class Steadier {
public:
    enum class Subject { samples, solid, radiograph, pointColour, pointAxis };

    /// `index` is a channel, colouring or axis.
    Range follow(const Content& frame, Subject subject, int index, Range fitted);

    void reset() { followed_.clear(); }

    /// When a range that was followed since the last call will shrink, even if no frame comes.
    std::optional<std::chrono::steady_clock::time_point> takeDue() { return std::exchange(due_, std::nullopt); }

private:
    struct Followed {
        Range range;
        std::chrono::steady_clock::time_point lastFilled;
    };

    /// Frames of another kind or type have nothing to do with each other.
    std::map<std::tuple<Kind, Type, Subject, int>, Followed> followed_;
    std::optional<std::chrono::steady_clock::time_point> due_;
};

}  // namespace cuscope::viewer
