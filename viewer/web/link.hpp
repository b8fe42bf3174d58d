#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>

namespace cuscope::web {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Seconds = std::chrono::duration<double>;

/// A model of the way to one browser, learnt from how long its frames take to be drawn. Frames are sent just fast
/// enough to keep the way full, so that none waits behind another.
class Link {
public:
    /// Gives the frame's serial number.
    std::uint64_t sent(std::size_t bytes, Time now);
    std::uint64_t nextSerial() const { return lastSerial_ + 1; }

    /// The browser has drawn every frame up to this one.
    void drawn(std::uint64_t serial, Time now);

    /// No answer will come for the frames that are on their way.
    void forget() { inFlight_.clear(); }

    /// When the next frame may go. `Time::max()` if that must wait for an answer.
    Time freeAt() const;

    /// How long so many bytes take to send and to draw, without the round trip.
    Seconds timeFor(std::size_t bytes) const { return recentTime_ * (static_cast<double>(bytes) / recentBytes_); }

private:
    struct Frame {
        std::uint64_t serial;
        std::size_t bytes;
        Time sent;
    };

    std::deque<Frame> inFlight_;
    std::uint64_t lastSerial_ = 0;
    std::optional<Clock::duration> roundTrip_;  ///< The shortest so far.
    Time lastDone_;                             ///< When the last frame that was drawn made way for the next.

    // Sums that fade. They begin at 20 Mbit/s.
    double recentBytes_ = 2500;
    Seconds recentTime_{0.001};
};

}  // namespace cuscope::web
