#include "viewer/io/formats/dicom_stack.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "viewer/io/geometry.hpp"

namespace cuscope::io::dicom {
namespace {

/// Millimetres within which two frames are at one position.
constexpr double samePosition = 1e-3;

/// How far a slice may lie from its even place, as a fraction of the gap. Positions are stored rounded.
constexpr double gapTolerance = 0.1;

/// The frames at each distance along the normal, in the order given.
using Levels = std::map<double, std::vector<std::int64_t>>;

Levels levelsOf(const std::vector<Frame>& frames, const std::vector<std::int64_t>& order) {
    Levels levels;
    for (const std::int64_t index : order) {
        const double height = dot(frames[index].plane->origin, frames.front().plane->axes[2]);
        if (!std::isfinite(height)) throwDamaged("DICOM", "a slice has no finite position");
        const auto nearest = levels.lower_bound(height - samePosition);
        const bool known = nearest != levels.end() && nearest->first <= height + samePosition;
        (known ? nearest->second : levels[height]).push_back(index);
    }
    return levels;
}

[[noreturn]] void throwNoVolume(std::string_view cause) {
    throw InputError(fmt::format("{}; --as image shows the slices one by one", cause));
}

double evenGap(const Levels& levels) {
    const double first = levels.begin()->first;
    const double gap = (levels.rbegin()->first - first) / static_cast<double>(levels.size() - 1);
    Range gaps{HUGE_VAL, 0};
    bool even = std::isfinite(gap);
    double expected = first;
    for (auto below = levels.begin(), above = std::next(below); above != levels.end(); below = above++) {
        gaps = {std::min(gaps.lo, above->first - below->first), std::max(gaps.hi, above->first - below->first)};
        expected += gap;
        even = even && std::abs(above->first - expected) <= gapTolerance * gap;
    }
    if (!even) {
        throwNoVolume(
            fmt::format("the gaps between its slices are uneven, from {:.4g} to {:.4g} mm, so some may be missing",
                        gaps.lo, gaps.hi));
    }
    return gap;
}

/// A position that comes several times is a sequence, if all come equally often.
void placeLevels(Stack& stack, const Levels& levels, const std::vector<Frame>& frames) {
    stack.slices = std::ssize(levels);
    stack.times = std::ssize(levels.begin()->second);
    for (const auto& [height, level] : levels) {
        if (std::ssize(level) != stack.times) {
            throwNoVolume(fmt::format("its {} slices repeat unevenly over {} positions", frames.size(), levels.size()));
        }
    }
    stack.order.clear();
    for (std::int64_t time = 0; time < stack.times; ++time) {
        for (const auto& [height, level] : levels) stack.order.push_back(level[time]);
    }
    const Orientation& first = *frames[stack.order.front()].plane;
    stack.orientation = first;
    if (stack.slices == 1) return;
    stack.gap = evenGap(levels);
    const Vector travel = sum(frames[stack.order[stack.slices - 1]].plane->origin, scaled(first.origin, -1));
    stack.tilted = norm(cross(travel, first.axes[2])) > 0.01 * norm(travel);
}

}  // namespace

Stack Stack::of(const std::vector<Frame>& frames, bool separateImages) {
    const Frame& first = frames.front();
    Stack stack{
        .order = std::vector<std::int64_t>(frames.size()), .slices = std::ssize(frames), .gap = first.spacing[2]};
    std::iota(stack.order.begin(), stack.order.end(), 0);
    std::sort(stack.order.begin(), stack.order.end(), [&](std::int64_t a, std::int64_t b) {
        return std::pair(frames[a].instance, a) < std::pair(frames[b].instance, b);
    });

    const bool parallel = std::ranges::all_of(frames, [&](const Frame& frame) { return areParallel(frame, first); });
    if (!parallel && !separateImages) throwNoVolume("its slices are not parallel");
    if (!parallel || !first.plane) {
        if (first.timed) std::swap(stack.slices, stack.times);
    } else if (separateImages && frames.size() > 1) {
        const Levels levels = levelsOf(frames, stack.order);
        stack.order.clear();
        for (const auto& [height, level] : levels) stack.order.insert(stack.order.end(), level.begin(), level.end());
    } else {
        placeLevels(stack, levelsOf(frames, stack.order), frames);
    }
    return stack;
}

}  // namespace cuscope::io::dicom
