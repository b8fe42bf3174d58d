#include "viewer/sources/history.hpp"

#include <algorithm>

#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {
namespace {

/// Enough for a million frames.
constexpr std::int64_t mostFigureBytes = 64 << 20;

/// Frames up to this size are always worth copying from a GPU. The sources of larger ones share an eighth of the time.
constexpr std::int64_t smallFrame = 1 << 20;
constexpr int timeForEachCopy = 8;

bool isSlowToCopy(const Part& part) { return part.tensor.memory == Memory::device && packedBytes(part) > smallFrame; }

std::optional<KeptFrame> copyOf(const KeptFrame* frame) {
    return frame != nullptr ? std::optional(*frame) : std::nullopt;
}

}  // namespace

const Track* History::find(const std::string& name) const {
    const auto found = tracks_.find(name);
    return found != tracks_.end() ? &found->second : nullptr;
}

template <class Change>
void History::change(Track& track, const Change& work) {
    frameBytes_ -= track.frameBytes();
    figureBytes_ -= track.figureBytes();
    work(track);
    frameBytes_ += track.frameBytes();
    figureBytes_ += track.figureBytes();
}

bool History::shouldKeep(const std::string& name, const Part& part, const Stamp& stamp, bool hasNonFinite) const {
    const std::lock_guard lock(mutex_);
    if (budget_ == 0 || packedBytes(part) > budget_ / 2) return false;
    const Track* track = find(name);
    const bool isFirstBadOne =
        hasNonFinite && (track == nullptr || track->firstNonFinite().value_or(stamp.step) == stamp.step);
    const auto next = nextCopies_.find(name);
    return !isSlowToCopy(part) || isFirstBadOne || next == nextCopies_.end() || Clock::now() >= next->second;
}

void History::add(const std::string& name, const Frame& frame, const Part& gave, cudaStream_t stream,
                  bool isSummarized) {
    // The points of a depth image are NaN wherever there is no depth.
    const Frame& values = frame.depthImage ? *frame.depthImage : frame;
    const live::Figures figures = live::figuresOf(values.tensor, values.statistics, values.histogram);
    const Stamp& stamp = frame.stamp.value();
    if (!shouldKeep(name, gave, stamp, figures.hasNonFinite))
        return add(name, stamp, figures, std::nullopt, isSummarized);

    const Clock::time_point start = Clock::now();
    add(name, stamp, figures,
        KeptFrame{stamp, std::max<std::int64_t>(packedBytes(gave), 1),
                  [part = downloaded(gave, stream)] { return part; }, !figures.hasNonFinite},
        isSummarized);
    const std::lock_guard lock(mutex_);
    if (!isSlowToCopy(gave)) return;
    Clock::time_point& next = nextCopies_[name];
    next = start + timeForEachCopy * std::ssize(nextCopies_) * (Clock::now() - start);
}

void History::add(const std::string& name, const Stamp& stamp, const live::Figures& figures,
                  std::optional<KeptFrame> frame, bool isSummarized) {
    const std::lock_guard lock(mutex_);
    change(tracks_[name], [&](Track& track) {
        if (isSummarized) return track.complete(stamp, figures, std::move(frame));
        track.add(stamp, figures, std::move(frame));
    });

    const auto largest = [this](auto size) -> Track& {
        return std::ranges::max_element(tracks_, {}, [&](const auto& entry) { return (entry.second.*size)(); })->second;
    };
    while (frameBytes_ > budget_) change(largest(&Track::frameBytes), std::mem_fn(&Track::dropFrame));
    if (figureBytes_ > mostFigureBytes) change(largest(&Track::figureBytes), std::mem_fn(&Track::halveFigures));
}

void History::forget(const std::string& name) {
    const std::lock_guard lock(mutex_);
    change(tracks_[name], [](Track& track) { track = {}; });
    tracks_.erase(name);
    nextCopies_.erase(name);
}

std::optional<KeptFrame> History::at(const std::string& name, std::int64_t step) const {
    const std::lock_guard lock(mutex_);
    const Track* track = find(name);
    return track != nullptr ? copyOf(track->at(step)) : std::nullopt;
}

std::optional<KeptFrame> History::beside(const std::string& name, std::int64_t step, int direction) const {
    const std::lock_guard lock(mutex_);
    const Track* track = find(name);
    return track != nullptr ? copyOf(track->beside(step, direction)) : std::nullopt;
}

std::optional<Overview> History::overview(const std::string& name, int columns) const {
    const std::lock_guard lock(mutex_);
    const Track* track = find(name);
    return track != nullptr ? std::optional(track->overview(columns)) : std::nullopt;
}

std::int64_t History::keptCount(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    const Track* track = find(name);
    return track != nullptr ? track->keptCount() : 0;
}

bool History::hasSeveralSteps(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    const Track* track = find(name);
    return track != nullptr && track->hasSeveralSteps();
}

std::int64_t History::frameBytes() const {
    const std::lock_guard lock(mutex_);
    return frameBytes_;
}

}  // namespace cuscope::viewer
