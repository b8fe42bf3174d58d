#include "viewer/web/link.hpp"

#include <algorithm>

namespace cuscope::web {
namespace {

using namespace std::chrono_literals;

/// The time of a smaller frame says more about jitter than about the link's rate.
constexpr std::size_t leastTimedBytes = 8000;

/// But jitter only delays. After a stall all frames are small, and only they can tell that the link is quick again.
constexpr std::size_t leastBytesOfGoodNews = 1000;

constexpr double fading = 0.7;
constexpr auto shortestFramePeriod = 16ms;
constexpr std::int64_t mostInFlight = 16;

}  // namespace

std::uint64_t Link::sent(std::size_t bytes, Time now) {
    inFlight_.push_back({++lastSerial_, bytes, now});
    return lastSerial_;
}

void Link::drawn(std::uint64_t serial, Time now) {
    for (; !inFlight_.empty() && inFlight_.front().serial <= serial; inFlight_.pop_front()) {
        const Frame& frame = inFlight_.front();
        roundTrip_ = std::min(roundTrip_.value_or(Clock::duration::max()), now - frame.sent);
        const Time begun = std::max(frame.sent, lastDone_);
        lastDone_ = now - *roundTrip_;
        const Seconds took = std::max<Seconds>(lastDone_ - begun, 0s);
        // The answer to a frame that waited behind a late one seems to come in no time.
        const bool isGoodNews = begun == frame.sent && took < timeFor(frame.bytes);
        if (frame.bytes < (isGoodNews ? leastBytesOfGoodNews : leastTimedBytes)) continue;
        recentBytes_ = fading * recentBytes_ + static_cast<double>(frame.bytes);
        recentTime_ = fading * recentTime_ + took;
    }
}

Time Link::freeAt() const {
    const std::int64_t room = roundTrip_ ? std::min(2 + *roundTrip_ / shortestFramePeriod, mostInFlight) : 1;
    if (std::ssize(inFlight_) >= room) return Time::max();
    Time free = lastDone_;
    for (const Frame& frame : inFlight_)
        free = std::max(free, frame.sent) + std::chrono::duration_cast<Clock::duration>(timeFor(frame.bytes));
    return free;
}

}  // namespace cuscope::web
