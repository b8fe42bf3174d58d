#include "viewer/io/formats/dicom_segment_grid.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "viewer/io/formats/dicom_stack.hpp"

namespace cuscope::io::dicom {
namespace {

/// How many times finer than the expected gap a grid may be.
constexpr int finestDivision = 4;

/// With no positions, every segment must have a frame for every slice.
SegmentGrid gridByOrder(const std::vector<Frame>& frames) {
    SegmentGrid grid{.gap = frames.front().nominalGap.value_or(1)};
    std::map<int, std::int64_t> counts;
    for (const Frame& frame : frames) {
        const std::int64_t slice = counts[frame.segment]++;
        grid.runs.push_back({slice, slice});
    }
    grid.slices = counts.begin()->second;
    if (std::ranges::any_of(counts, [&](const auto& count) { return count.second != grid.slices; })) {
        throwNoVolume("its frames have no positions, and its segments have different numbers of them");
    }
    return grid;
}

/// The number of gaps of about this length from the first level to the last, if every level lies at the end of one.
std::optional<double> gapsThrough(const Levels& levels, double roughGap) {
    const double lowest = levels.begin()->first;
    double gaps = 0;
    for (auto below = levels.begin(), above = std::next(below); above != levels.end(); below = above++) {
        gaps += std::max(std::round((above->first - below->first) / roughGap), 1.0);
    }
    const double gap = (levels.rbegin()->first - lowest) / gaps;
    double previous = -1;
    for (const auto& [height, level] : levels) {
        const double slice = std::round((height - lowest) / gap);
        if (!(slice > previous && std::abs((height - lowest) / gap - slice) <= gapTolerance)) return std::nullopt;
        previous = slice;
    }
    return gaps;
}

/// The gap that the scan most likely had. The closest two frames need not be neighbours, and the nominal gap may be
/// only a slice's thickness.
double expectedGap(const Levels& levels, std::optional<double> nominal) {
    double narrowest = HUGE_VAL;
    for (auto below = levels.begin(), above = std::next(below); above != levels.end(); below = above++) {
        narrowest = std::min(narrowest, above->first - below->first);
    }
    if (!nominal) return narrowest;
    const double steps = std::max(std::round(narrowest / *nominal), 1.0);
    return std::abs(narrowest / *nominal - steps) <= gapTolerance ? *nominal : narrowest / steps;
}

/// Under a tilted gantry the frames move along a line that is not their normal.
void orientAlongFrames(SegmentGrid& grid, const Levels& levels, const std::vector<Frame>& frames) {
    const Frame& first = frames[levels.begin()->second.front()];
    const Orientation& plane = *first.plane;
    const double pixel = std::min(first.spacing[0], first.spacing[1]);
    const Frame& last = frames[levels.rbegin()->second.front()];
    const Vector travel = difference(last.plane->origin, plane.origin);
    const bool tilted = levels.size() > 1 && liesBeside(last, first);
    const Vector step = tilted ? scaled(travel, 1 / dot(travel, plane.axes[2])) : plane.axes[2];
    for (const Frame& frame : frames) {
        const Vector offset = difference(frame.plane->origin, plane.origin);
        const double aside = norm(difference(offset, scaled(step, dot(offset, plane.axes[2]))));
        if (!(aside <= 0.5 * pixel + 0.002 * norm(offset))) throwNoVolume("its frames do not lie above each other");
    }
    grid.gap *= norm(step);
    grid.orientation = orient({plane.axes[0], plane.axes[1], step}, plane.origin);
}

}  // namespace

SegmentGrid SegmentGrid::of(const std::vector<Frame>& frames) {
    const Frame& first = frames.front();
    if (!std::ranges::all_of(frames, [&](const Frame& frame) { return areParallel(frame, first); })) {
        throwNoVolume("its frames are not parallel");
    }
    if (!first.plane) return gridByOrder(frames);

    std::vector<std::int64_t> indices(frames.size());
    std::iota(indices.begin(), indices.end(), 0);
    const Levels levels = levelsOf(frames, indices);
    const double lowest = levels.begin()->first;
    SegmentGrid grid{.runs = std::vector<Run>(frames.size()), .gap = first.nominalGap.value_or(1)};
    double reach = 0;  // How many slices a frame fills on either side.
    if (levels.size() > 1) {
        const double span = levels.rbegin()->first - lowest;
        const double expected = expectedGap(levels, first.nominalGap);
        std::optional<double> even = gapsThrough(levels, expected);
        // Unless the nominal gap bears it out, the expected one may be a multiple of the scan's.
        for (int division = 2; !even && first.nominalGap != expected && division <= finestDivision; ++division) {
            even = gapsThrough(levels, expected / division);
        }
        const double gaps = even.value_or(std::round(finestDivision * span / expected));
        if (!(gaps >= 1 && gaps < mostFrames)) throwNoVolume("its frames lie too far apart for their gaps");
        grid.slices = std::llround(gaps) + 1;
        grid.gap = span / gaps;
        grid.approximate = !even;
        if (!even)
            reach = std::min(std::max(expected, first.nominalGap.value_or(0)) / 2 / grid.gap, 4.0 * finestDivision);
    }
    for (auto level = levels.begin(); level != levels.end(); ++level) {
        // A frame reaches no further than halfway to the next.
        const auto sliceOf = [&](auto entry) { return (entry->first - lowest) / grid.gap; };
        const double slice = sliceOf(level);
        const double below = level == levels.begin() ? slice : (slice + sliceOf(std::prev(level))) / 2;
        const double above = std::next(level) == levels.end() ? slice : (slice + sliceOf(std::next(level))) / 2;
        const Run run{std::llround(std::min(std::round(slice), std::floor(std::max(slice - reach, below)) + 1)),
                      std::llround(std::max(std::round(slice), std::floor(std::min(slice + reach, above))))};
        for (const std::int64_t frame : level->second) grid.runs[frame] = run;
    }
    orientAlongFrames(grid, levels, frames);
    return grid;
}

}  // namespace cuscope::io::dicom
