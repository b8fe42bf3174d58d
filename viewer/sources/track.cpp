#include "viewer/sources/track.hpp"

#include <algorithm>
#include <utility>

namespace cuscope::viewer {
namespace {

/// What keeping a frame takes besides its elements.
constexpr std::int64_t bytesForEachFrame = 1024;

std::int64_t costOf(const KeptFrame& frame) { return frame.bytes > 0 ? frame.bytes + bytesForEachFrame : 0; }

/// `count` frames are in `earlier` already.
live::Figures merged(const live::Figures& earlier, std::int64_t count, live::Figures later) {
    later.histogram = {};
    later.min = std::fmin(earlier.min, later.min);
    later.max = std::fmax(earlier.max, later.max);
    later.mean = std::isnan(earlier.mean) || std::isnan(later.mean)
                     ? std::fmin(earlier.mean, later.mean)
                     : std::lerp(earlier.mean, later.mean, 1 / static_cast<double>(count + 1));
    later.hasNonFinite |= earlier.hasNonFinite;
    return later;
}

}  // namespace

double Overview::placeOf(std::int64_t step) const {
    return (static_cast<double>(step - firstStep) + 0.5) / static_cast<double>(lastStep - firstStep + 1);
}

std::int64_t Overview::stepAt(double place) const {
    const double offset = std::clamp(place, 0.0, 1.0) * static_cast<double>(lastStep - firstStep + 1);
    return std::min(firstStep + static_cast<std::int64_t>(offset), lastStep);
}

std::size_t Overview::columnOf(std::int64_t step) const {
    return std::min(static_cast<std::size_t>(placeOf(step) * static_cast<double>(columns.size())), columns.size() - 1);
}

void Track::add(const Stamp& stamp, const live::Figures& figures, std::optional<KeptFrame> frame) {
    // Another program's first calls may have been skipped, so none of the old frames can stay beside its own.
    const bool isSameRun = std::exchange(program_, stamp.program) == stamp.program && stamp.call >= lastCall_;
    const bool resumes = !samples_.empty() && stamp.step > samples_.back().step && stamp.step != stamp.call;
    if (!isSameRun && !resumes) forgetFrom(0);
    if (!samples_.empty() && stamp.step <= samples_.back().step) {
        // Of several calls for one step, the first that is not finite is the one to look at.
        if (stamp.step == samples_.back().step && samples_.back().figures.hasNonFinite) {
            lastCall_ = stamp.call;
            return;
        }
        forgetFrom(stamp.step);
    }
    if (!isSameRun) lastCall_ = -1;
    const std::int64_t skipped = std::max<std::int64_t>(stamp.call - std::exchange(lastCall_, stamp.call) - 1, 0);
    samples_.push_back({stamp.step, skipped, figures});
    if (figures.hasNonFinite && !firstNonFinite_) firstNonFinite_ = stamp.step;
    if (frame) keep(std::move(*frame));
}

void Track::complete(const Stamp& stamp, const live::Figures& figures, std::optional<KeptFrame> frame) {
    if (stamp.program != program_) return add(stamp, figures, std::move(frame));
    const auto sample = std::ranges::lower_bound(samples_, stamp.step, {}, &Sample::step);
    if (sample != samples_.end() && sample->step == stamp.step) {
        live::Figures& known = sample->figures;
        if (known.hasNonFinite && kept_.contains(stamp.step) && stamp.call >= kept_.at(stamp.step).frame.stamp.call)
            return;
        if (known.min == figures.min && known.max == figures.max) known.histogram = figures.histogram;
    }
    if (frame) keep(std::move(*frame));
}

void Track::keep(KeptFrame frame) {
    const std::int64_t step = frame.stamp.step;
    if (const auto same = kept_.find(step); same != kept_.end()) erase(same);
    frameBytes_ += costOf(frame);
    const std::int64_t ordinal = kept_.empty() ? 0 : kept_.rbegin()->second.ordinal + 1;
    kept_.emplace(step, Entry{std::move(frame), ordinal});
}

void Track::forgetFrom(std::int64_t step) {
    samples_.erase(std::ranges::lower_bound(samples_, step, {}, &Sample::step), samples_.end());
    for (auto entry = kept_.lower_bound(step); entry != kept_.end();) entry = erase(entry);
    if (firstNonFinite_ >= step) firstNonFinite_.reset();
    if (kept_.empty()) spacing_ = 1;
    nextToThin_ = 0;
}

Track::Entries::iterator Track::erase(Entries::iterator entry) {
    frameBytes_ -= costOf(entry->second.frame);
    return kept_.erase(entry);
}

const KeptFrame* Track::at(std::int64_t step) const {
    const KeptFrame* earlier = beside(step + 1, -1);
    return earlier != nullptr ? earlier : beside(step, 1);
}

const KeptFrame* Track::beside(std::int64_t step, int direction) const {
    if (direction > 0) {
        const auto next = kept_.upper_bound(step);
        return next != kept_.end() ? &next->second.frame : nullptr;
    }
    const auto own = kept_.lower_bound(step);
    return own != kept_.begin() ? &std::prev(own)->second.frame : nullptr;
}

Overview Track::overview(int columns) const {
    Overview whole{.firstStep = samples_.front().step,
                   .lastStep = samples_.back().step,
                   .kept = keptCount(),
                   .firstNonFinite = firstNonFinite_};
    whole.columns.resize(std::min<std::int64_t>(columns, whole.lastStep - whole.firstStep + 1));
    for (const Sample& sample : samples_) {
        const std::size_t place = whole.columnOf(sample.step);
        Overview::Column& column = whole.columns[place];
        if (column.frames == 0) {
            const KeptFrame* next = beside(sample.step - 1, 1);
            column.isKept = next != nullptr && whole.columnOf(next->stamp.step) == place;
        }
        if (column.frames == 0) column.firstStep = sample.step;
        column.lastStep = sample.step;
        column.last = sample.figures;
        column.figures = merged(column.figures, column.frames++, sample.figures);
        column.skipped += sample.skippedBefore;
        whole.skipped += sample.skippedBefore;
    }
    return whole;
}

bool Track::isPrecious(Entries::const_iterator entry) const {
    if (!firstNonFinite_) return false;
    const auto next = std::next(entry);
    return entry->first == *firstNonFinite_ ||
           (entry->first < *firstNonFinite_ && (next == kept_.end() || next->first >= *firstNonFinite_));
}

void Track::dropFrame() {
    const std::int64_t newest = kept_.rbegin()->second.ordinal;
    const std::int64_t lastOld = newest - std::max<std::int64_t>(keptCount() / 4, 1);
    for (;; spacing_ *= 2, nextToThin_ = 0) {
        auto entry = kept_.lower_bound(nextToThin_);
        for (; entry != kept_.end() && entry->second.ordinal <= lastOld; ++entry) {
            if (entry->second.ordinal % spacing_ == 0 || isPrecious(entry)) continue;
            nextToThin_ = entry->first;
            erase(entry);
            return;
        }
        if (spacing_ > newest) break;
    }
    // Only the first, the newest and the precious ones are left.
    auto oldest = kept_.begin();
    while (oldest != kept_.end() && isPrecious(oldest)) ++oldest;
    erase(oldest != kept_.end() ? oldest : kept_.begin());
}

void Track::halveFigures() {
    std::vector<Sample> half{samples_.front()};
    for (std::size_t i = 1; i < samples_.size(); i += 2) {
        Sample& both = half.emplace_back(samples_[std::min(i + 1, samples_.size() - 1)]);
        if (i + 1 == samples_.size()) break;
        both.skippedBefore += samples_[i].skippedBefore;
        both.figures = merged(samples_[i].figures, 1, both.figures);
    }
    samples_ = std::move(half);
}

}  // namespace cuscope::viewer
