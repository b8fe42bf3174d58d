#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include "viewer/sources/frame.hpp"
#include "viewer/sources/track.hpp"

namespace cuscope::viewer {

constexpr std::int64_t usualHistoryBytes = std::int64_t{1} << 30;

/// The tracks of all the sources that change over steps, by name, within one budget of host memory. Any thread may
/// use it.
class History {
public:
    /// The frames may take `budget` bytes.
    explicit History(std::int64_t budget) : budget_(budget) {}

    /// Notes a frame that has just come. It keeps what the program `gave`, on the host, if there is room and time to.
    /// The figures of one that `isSummarized` are added by a call of their own.
    void add(const std::string& name, const Frame& frame, const Part& gave, cudaStream_t stream,
             bool isSummarized = false);

    void add(const std::string& name, const Stamp& stamp, const live::Figures& figures, std::optional<KeptFrame> frame,
             bool isSummarized = false);
    void forget(const std::string& name);

    /// These are `Track`'s, and give nothing if there is no such track.
    std::optional<KeptFrame> at(const std::string& name, std::int64_t step) const;
    std::optional<KeptFrame> beside(const std::string& name, std::int64_t step, int direction) const;
    std::optional<Overview> overview(const std::string& name, int columns) const;
    std::int64_t keptCount(const std::string& name) const;
    bool hasSeveralSteps(const std::string& name) const;

    std::int64_t frameBytes() const;

private:
    using Clock = std::chrono::steady_clock;

    bool shouldKeep(const std::string& name, const Part& part, const Stamp& stamp, bool hasNonFinite) const;
    const Track* find(const std::string& name) const;

    /// Makes a change to a track, and keeps the sums right.
    template <class Change>
    void change(Track& track, const Change& work);

    mutable std::mutex mutex_;
    std::int64_t budget_;
    std::map<std::string, Track> tracks_;
    std::int64_t frameBytes_ = 0;
    std::int64_t figureBytes_ = 0;
    std::map<std::string, Clock::time_point> nextCopies_;  ///< Of the sources with large frames on a GPU.
};

}  // namespace cuscope::viewer
