#include "viewer/io/formats/dicom_stack.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <tuple>

namespace cuscope::io::dicom {
namespace {

/// Puts the frames of each position in time order. If that does not bring the echoes and image types in one order
/// everywhere, starting with the first echo, it sorts by those first: a scanner may number frames as they are finished.
void sortRepeats(Levels& levels, const std::vector<Frame>& frames) {
    const auto time = [&](std::int64_t i) {
        return std::tuple(frames[i].timePoint, frames[i].acquisition, frames[i].instance, i);
    };
    std::map<std::size_t, std::size_t> typeRanks;
    for (auto& [height, level] : levels) {
        std::ranges::sort(level, {}, time);
        for (const std::int64_t i : level) typeRanks.emplace(frames[i].imageType, typeRanks.size());
    }
    const auto contrast = [&](std::int64_t i) { return std::pair(frames[i].echo, typeRanks[frames[i].imageType]); };
    const std::vector<std::int64_t>& lowest = levels.begin()->second;
    const bool inStep = std::ranges::min_element(lowest, {}, contrast) == lowest.begin() &&
                        std::ranges::all_of(levels, [&](const auto& level) {
                            return std::ranges::equal(level.second, lowest, {}, contrast, contrast);
                        });
    if (inStep) return;
    for (auto& [height, level] : levels) {
        std::ranges::sort(level, {}, [&](std::int64_t i) { return std::pair(contrast(i), time(i)); });
    }
}

std::string describeGaps(const Levels& levels) {
    Range gaps{HUGE_VAL, 0};
    for (auto below = levels.begin(), above = std::next(below); above != levels.end(); below = above++) {
        gaps = {std::min(gaps.lo, above->first - below->first), std::max(gaps.hi, above->first - below->first)};
    }
    return fmt::format("the gaps between its slices are uneven, from {:.4g} to {:.4g} mm, so some may be missing",
                       gaps.lo, gaps.hi);
}

/// A position that comes several times is a sequence, if all come equally often.
void placeLevels(Stack& stack, Levels levels, const std::vector<Frame>& frames) {
    if (!repeatEvenly(levels)) {
        throwNoVolume(fmt::format("its {} slices repeat unevenly over {} positions", frames.size(), levels.size()));
    }
    sortRepeats(levels, frames);
    stack.slices = std::ssize(levels);
    stack.times = std::ssize(levels.begin()->second);
    stack.order.clear();
    for (std::int64_t time = 0; time < stack.times; ++time) {
        for (const auto& [height, level] : levels) stack.order.push_back(level[time]);
    }
    const Frame& first = frames[stack.order.front()];
    stack.orientation = first.plane;
    if (stack.slices == 1) return;

    double length = levels.rbegin()->first - levels.begin()->first;
    if (!haveEvenGaps(levels)) stack.irregularity = describeGaps(levels);
    if (std::ranges::any_of(levels, [&](const auto& level) { return liesBeside(frames[level.second[0]], first); })) {
        const Vector travel = difference(frames[stack.order[stack.slices - 1]].plane->origin, first.plane->origin);
        const double degrees = std::acos(std::min(length / norm(travel), 1.0)) * 180 / std::numbers::pi;
        stack.irregularity += stack.irregularity.empty() ? "" : ", and ";
        stack.irregularity += degrees < 0.1 ? "its slices are shifted against each other"
                                            : fmt::format("its slices have a gantry tilt of {:.1f} degrees", degrees);
        length = norm(travel);
        stack.orientation = orient({first.plane->axes[0], first.plane->axes[1], travel}, first.plane->origin);
    }
    if (!std::isfinite(length)) throwDamaged("DICOM", "its slices are no finite distance apart");
    stack.gap = length / static_cast<double>(stack.slices - 1);
}

}  // namespace

Levels levelsOf(const std::vector<Frame>& frames, const std::vector<std::int64_t>& indices) {
    Levels levels;
    for (const std::int64_t index : indices) {
        const double height = dot(frames[index].plane->origin, frames.front().plane->axes[2]);
        if (!std::isfinite(height)) throwDamaged("DICOM", "a slice has no finite position");
        const auto nearest = levels.lower_bound(height - samePosition);
        const bool known = nearest != levels.end() && nearest->first <= height + samePosition;
        (known ? nearest->second : levels[height]).push_back(index);
    }
    return levels;
}

bool haveEvenGaps(const Levels& levels) {
    if (levels.size() < 3) return true;
    double expected = levels.begin()->first;
    const double gap = (levels.rbegin()->first - expected) / static_cast<double>(levels.size() - 1);
    for (const auto& [height, level] : levels) {
        if (std::abs(height - expected) > gapTolerance * gap) return false;
        expected += gap;
    }
    return true;
}

bool repeatEvenly(const Levels& levels) {
    return std::ranges::all_of(levels,
                               [&](const auto& level) { return level.second.size() == levels.begin()->second.size(); });
}

bool liesBeside(const Frame& slice, const Frame& first) {
    const Vector travel = difference(slice.plane->origin, first.plane->origin);
    const double pixel = std::min(first.spacing[0], first.spacing[1]);
    return norm(cross(travel, first.plane->axes[2])) > 0.1 * pixel + 0.002 * norm(travel);
}

void throwNoVolume(std::string_view cause) {
    throw InputError(fmt::format("{}; --as image shows the slices one by one", cause));
}

Stack Stack::of(const std::vector<Frame>& frames, bool separateImages) {
    const Frame& first = frames.front();
    Stack stack{.order = std::vector<std::int64_t>(frames.size()),
                .slices = std::ssize(frames),
                .gap = first.nominalGap.value_or(1)};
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
