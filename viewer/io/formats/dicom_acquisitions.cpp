#include "viewer/io/formats/dicom_acquisitions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>
#include <span>
#include <string_view>

#include "viewer/io/formats/dicom_stack.hpp"

namespace cuscope::io::dicom {
namespace {

/// An attribute by which a series may be divided.
struct Criterion {
    std::string_view name;
    double (*valueOf)(const Frame&);
    bool mayInterleave;  ///< Slices that differ in it may still make one evenly spaced volume.
};

constexpr std::array<Criterion, 4> criteria{{
    {" echo {}", [](const Frame& frame) { return frame.echo; }, false},
    {"", [](const Frame& frame) { return static_cast<double>(frame.imageType); }, true},
    {" acquisition {}", [](const Frame& frame) { return frame.acquisition; }, true},
    {" time {}", [](const Frame& frame) { return frame.timePoint; }, true},
}};

/// The slices with each value. Values whose slices lie at the same levels are put together, under the lowest.
std::vector<Acquisition> divided(const Acquisition& whole, const Levels& levels, const Criterion& criterion,
                                 const std::vector<Frame>& slices) {
    struct Share {
        std::vector<double> heights;
        std::vector<std::int64_t> slices;
    };
    std::map<double, Share> byValue;
    for (const auto& [height, level] : levels) {
        for (const std::int64_t slice : level) {
            Share& share = byValue[criterion.valueOf(slices[slice])];
            share.heights.push_back(height);
            share.slices.push_back(slice);
        }
    }
    std::vector<Acquisition> parts;
    std::map<std::vector<double>, std::size_t> partAt;
    for (const auto& [value, share] : byValue) {
        const auto [entry, isNew] = partAt.emplace(share.heights, parts.size());
        if (isNew) parts.push_back({whole.name + fmt::format(fmt::runtime(criterion.name), value)});
        std::vector<std::int64_t>& members = parts[entry->second].slices;
        members.insert(members.end(), share.slices.begin(), share.slices.end());
    }

    // Slabs that follow on from each other are one volume. So are slices that each have a value of their own.
    bool overlap = false;
    double top = -HUGE_VAL;
    for (const auto& [heights, part] : partAt) {
        overlap = overlap || heights.front() <= top;
        top = std::max(top, heights.back());
    }
    if (!overlap || 2 * parts.size() > whole.slices.size()) parts.clear();
    return parts;
}

void divide(const Acquisition& whole, std::span<const Criterion> left, const std::vector<Frame>& slices,
            std::vector<Acquisition>& found) {
    const Levels levels = levelsOf(slices, whole.slices);
    const bool regular = repeatEvenly(levels) && haveEvenGaps(levels);
    for (; !left.empty(); left = left.subspan(1)) {
        if (regular && left.front().mayInterleave) continue;
        const std::vector<Acquisition> parts = divided(whole, levels, left.front(), slices);
        for (const Acquisition& part : parts) divide(part, left.subspan(1), slices, found);
        if (!parts.empty()) return;
    }
    found.push_back(whole);
}

}  // namespace

std::vector<Acquisition> acquisitionsOf(const std::vector<Frame>& slices) {
    Acquisition whole{"", std::vector<std::int64_t>(slices.size())};
    std::iota(whole.slices.begin(), whole.slices.end(), 0);
    if (!slices.front().plane) return {whole};
    std::vector<Acquisition> found;
    divide(whole, criteria, slices, found);
    return found;
}

}  // namespace cuscope::io::dicom
