// Which of a library's files are in memory.
#include <algorithm>

#include "viewer/base/details.hpp"
#include "viewer/sources/library.hpp"

namespace cuscope::viewer {
namespace {

/// With the current source, all that the keys 1 to 9 reach.
constexpr int lookAhead = 8;
constexpr std::size_t mostEarlyLoads = 2;

/// Holding a key down in a folder of slow files must not start a thread for each.
constexpr std::size_t mostLoads = 4;

}  // namespace

void Library::setFrame(Source& source, FramePtr frame) {
    if (resident_.erase({source.lastWanted, source.id}) > 0) residentBytes_ -= source.bytes;
    source.frame = std::move(frame);
    if (!source.frame) return;
    source.shape = describeShape(source.frame->tensor);
    source.bytes = source.frame->bytes();
    if (!source.frame->container.empty() && source.origin == Origin::live) source.container = source.frame->container;
    source.together =
        detailsOf(*source.frame).together && source.origin != Origin::pinned && source.origin != Origin::previous;
    // The points of a depth image are NaN wherever there is no depth.
    source.hasNan = (source.frame->depthImage ? source.frame->depthImage : source.frame)->nanCount() > 0;
    if (source.origin != Origin::file) return;
    resident_.emplace(source.lastWanted, source.id);
    residentBytes_ += source.bytes;
}

void Library::want(Source& source) {
    if (resident_.erase({source.lastWanted, source.id}) > 0) resident_.emplace(clock_, source.id);
    source.lastWanted = clock_;
}

void Library::load(Source& source) {
    source.stale = false;
    source.loading = true;
    if (source.isParked() && !source.file.kept) {
        return loader_.start(source.id, source.subject(),
                             [frame = source.frame, opener = opener_] { return opener->unpark(frame); });
    }
    if (watching_ && !source.file.kept) source.dependencies = opener_->filesOf(source.file);
    source.loaded = source.lastSeen = FileVersion::of(source.dependencies);
    loader_.start(source.id, source.subject(), [file = source.file, opener = opener_] {
        return file.path.empty() ? opener->recall(file.kept.value()) : opener->open(file);
    });
}

std::vector<SourceId> Library::collect() {
    std::vector<SourceId> ended;
    for (Loader::Result& result : loader_.take()) {
        const auto id = static_cast<SourceId>(result.job);
        if (!contains(id)) continue;
        Source& source = change(id);
        source.loading = false;
        if (const auto* frame = std::get_if<FramePtr>(&result.outcome); frame != nullptr && (*frame)->hostCopy) {
            if ((*frame)->hostCopy == source.frame) source.frame = *frame;
            unparked_.insert(id);
            ended.push_back(id);
            continue;
        }
        if (source.origin != Origin::file && !source.file.kept) continue;  // It has gone back to its newest frame.
        source.failure.reset();
        if (auto* failure = std::get_if<Failure>(&result.outcome)) {
            source.failure = std::move(*failure);
            if (source.file.kept) setFrame(source, nullptr);  // It is of another step.
        } else {
            setFrame(source, std::get<FramePtr>(std::move(result.outcome)));
        }
        ended.push_back(id);
    }
    return ended;
}

/// Unloads the files that were wanted longest ago, but none that is wanted now.
void Library::evict() {
    while (residentBytes_ > budget_ && resident_.begin()->first < clock_)
        setFrame(change(resident_.begin()->second), nullptr);
}

/// Only those that have come back from the host, whose copy there is still at hand.
void Library::parkAllBut(const std::vector<SourceId>& needed) {
    std::erase_if(unparked_, [&](SourceId id) {
        if (std::ranges::count(needed, id) > 0) return false;
        FramePtr& frame = change(id).frame;
        if (frame && frame->hostCopy) frame = FramePtr(frame->hostCopy);
        return true;
    });
}

std::vector<SourceId> Library::update(const std::vector<SourceId>& needed) {
    std::vector<SourceId> ended = collect();
    aim(needed);
    parkAllBut(needed);
    if (needed.empty()) return ended;

    ++clock_;
    std::int64_t wantedBytes = 0;
    for (const SourceId id : needed) {
        Source& source = change(id);
        want(source);
        wantedBytes += source.bytes;
        if (source.needsLoad() && loader_.pending() < mostLoads) load(source);
    }

    // The neighbours wait their turn, and one that was never loaded is taken to be as large as the current source.
    const Source& current = (*this)[needed.front()];
    SourceId next = current.id;
    for (int step = 0; current.isSettled() && step < lookAhead; ++step) {
        Source& source = change(next = neighbour(next, 1));
        if (source.lastWanted == clock_ || source.file.entry || !source.track.empty() || source.isParked()) continue;
        wantedBytes += source.bytes != 0 ? source.bytes : current.bytes;
        if (wantedBytes > budget_) break;
        want(source);
        if (source.needsLoad() && loader_.pending() < mostEarlyLoads) load(source);
    }
    evict();
    return ended;
}

void Library::prefetch(const std::vector<SourceId>& needed) {
    aim(needed);
    ++clock_;
    for (const SourceId id : needed) {
        want(change(id));
        if ((*this)[id].needsLoad()) load(change(id));
    }
}

void Library::settle(const std::vector<SourceId>& needed) {
    const auto isSettled = [this](SourceId id) { return (*this)[id].isSettled(); };
    for (prefetch(needed); !std::ranges::all_of(needed, isSettled); prefetch(needed)) {
        loader_.waitForResult();
        collect();
    }
    evict();
}

}  // namespace cuscope::viewer
