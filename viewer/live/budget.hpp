#pragma once

#include <set>

#include "viewer/live/arena.hpp"

namespace cuscope::live {

/// Decides when an arena gets a block, and when it loses one.
///
/// Blocks are in pools: for each memory, one of tiny frames and one of the rest, so that a scalar never waits for
/// room or splits a large block. A block takes memory until the reader has let go of it too, so none is given up while
/// the reader stands still.
class Budget {
public:
    using Clock = std::chrono::steady_clock;

    Budget(Table& table, Arena& arena, std::int64_t bytes) : table_(table), arena_(arena), bytes_(bytes) {}

    int poolOf(std::optional<int> device, std::int64_t frameBytes) const;

    /// The most that a pool may hold when it takes such a frame. It has room for three of its largest.
    std::int64_t limit(int pool, std::int64_t frameBytes) const;

    bool canGrow(int pool, std::int64_t bytes, std::int64_t room) const {
        return usageOf(pool).open + bytes <= limit(pool, room);
    }

    /// A new block with at least `bytes`, and `room` if it can. Nothing if that would pass the limit.
    std::optional<Place> grow(int pool, std::int64_t bytes, std::int64_t room, Lane& lane, Clock::time_point now);

    /// A new block in place of some that are too small. They must be empty, unless the frame `isOverdue` and no block
    /// is large enough.
    std::optional<Place> replace(int pool, std::int64_t bytes, bool isOverdue, Lane& lane, Clock::time_point now);

    /// What one frame of each name would take. Past the budget the names take turns anyway, so a GPU gives them less.
    void setDemands(const std::map<int, std::int64_t>& bytesOfPools);

    /// Now and then, closes the lane's blocks that are on a GPU which is nearly full, or on the host though the GPU has
    /// room again.
    void relocate(const Lane& lane, Clock::time_point now);

    /// Gives up the blocks that are closed and empty, or have not been used for a while. Freeing them may wait for
    /// the GPU, so that is left to the caller.
    [[nodiscard]] std::vector<Block> trim(Clock::time_point now);

    /// The reader has gone, and the next one will not know these blocks.
    void abandon();

private:
    struct Usage {
        std::int64_t open = 0;
        std::int64_t leaving = 0;       ///< Closed or retired.
        std::int64_t largestBlock = 0;  ///< Of the open ones.
        std::int64_t largestFrame = 0;  ///< That any block was made for.
    };
    Usage usageOf(int pool) const;
    bool readerRuns(Clock::time_point now);
    bool mayClose(int pool, Clock::time_point now);
    void shrinkCrowded(Clock::time_point now);
    std::optional<Place> allocate(int pool, std::int64_t bytes, std::int64_t frameBytes, Lane& lane,
                                  Clock::time_point now);

    Table& table_;
    Arena& arena_;
    std::int64_t bytes_;
    std::map<int, std::int64_t> ceilings_;              ///< What a pool had when its memory ran out.
    Clock::time_point nextRetry_;                       ///< When the ceilings go, since there may be memory again.
    std::set<int> crowded_;                             ///< The pools that get less.
    std::map<int, Clock::time_point> nextRelocations_;  ///< For each GPU.
    std::uint64_t roundsSeen_ = 0;
    std::optional<Clock::time_point> readerSeen_;
};

}  // namespace cuscope::live
