#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include "viewer/live/claim.hpp"
#include "viewer/live/summary.hpp"
#include "viewer/live/trapped_frame.hpp"

namespace cuscope::live {

/// The reader's side of a Table: the viewer's, or that of the thread that relays frames through the socket.
class TableReader {
public:
    using Clock = std::chrono::steady_clock;

    /// One that `isSparing` offers only the frames of the preferred names, unless the program is in `flush`.
    explicit TableReader(Table& table, bool isSparing = false) : table_(table), isSparing_(isSparing) {}

    /// True if a name is new, or has a frame on its way and has yet to be given one.
    bool awaitsFirstFrame() const;

    /// Announces the new names in the order of their first calls, and then offers the newest frame of each name once:
    /// the preferred names, those that have had no frame, and then the rest, from the one that has waited longest.
    /// The rest get one frame and what is left until `deadline`, unless the program is in `flush`.
    void round(const std::function<void(const std::string&)>& announce, const std::function<void(const Claim&)>& take,
               Clock::time_point deadline = Clock::time_point::max());

    const std::string& nameOf(const Claim& offered) const { return names_[offered.id().name].text; }

    /// Offers the summaries that are ready, in order, and then any trapped frame that has not been taken. That counts
    /// as taken if `take` gives true. Summaries that are not ready are waited for, unless the program `hasEnded`.
    void offerInspections(const std::function<void(const std::vector<Summary>&)>& summarize,
                          const std::function<bool(const TrappedFrame&)>& take, bool hasEnded = false);

    /// Hashes of the names that go first, for the writer too.
    void prefer(std::span<const std::uint64_t> hashes);

private:
    struct Known {
        std::uint64_t firstCall = 0;
        std::string text;
        std::uint64_t hash = 0;
        std::uint64_t lastTurn = 0;  ///< Zero until a frame is taken.
    };

    void findNames(const std::function<void(const std::string&)>& announce);

    Table& table_;
    bool isSparing_;
    std::vector<Known> names_;  ///< For each record.
    std::vector<std::uint64_t> preferred_;
    std::uint64_t newestName_ = 0;
    std::uint64_t turns_ = 0;
};

/// Tells the writer that the viewer has skipped or dropped a frame. Any thread may call it.
void markLost(Table& table, const FrameId& frame);

}  // namespace cuscope::live
