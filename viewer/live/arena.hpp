#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <map>

#include "viewer/live/lane.hpp"
#include "viewer/live/name_list.hpp"

namespace cuscope::live {

struct Region;

/// The writer's side of a slot: a frame, and the bytes of a block that it occupies. The reader can write to the table,
/// so what the writer relies on is kept here.
struct Entry {
    std::size_t slot = 0;
    Region* region = nullptr;
    std::int64_t offset = 0;
    std::int64_t bytes = 0;
    Name* name = nullptr;  ///< Null once the frame has been given up. Its stream may still be writing it.
    std::uint64_t frame = 0;
    std::uint64_t stream = 0;
    std::chrono::steady_clock::time_point used;

    std::int64_t end() const { return offset + bytes; }
};

/// A block, and the frames in it.
struct Region {
    enum class State {
        open,
        closed,    ///< It takes no new frames, and goes when it is empty.
        retired,   ///< The program has let go of it, and the reader has yet to.
        abandoned  ///< Closed, and its reader has gone.
    };

    Block block;
    std::size_t index = 0;
    std::uint64_t number = 0;
    int pool = 0;
    std::optional<int> device;
    std::int64_t frameBytes = 0;  ///< The size of frame that it was made for.
    std::map<std::int64_t, Entry*> entries;
    std::int64_t cursor = 0;  ///< The end of the last frame put here, where the next search starts.
    std::chrono::steady_clock::time_point used;
    State state = State::open;
    bool announced = false;
    std::uint64_t retiredInRound = 0;
};

/// A place for a frame, which may have others in it.
struct Place {
    Region* region;
    std::int64_t offset;
};

/// A program's blocks and slots. Many frames share a block, so there are few blocks, and they serve any smaller size.
/// It knows how to make room, and nothing of who deserves it.
class Arena {
public:
    explicit Arena(Table& table) : table_(table) {}

    bool isQueued(const Entry& entry) const { return !table_.hasFinished(entry.slot, entry.frame); }
    bool isHeld(const Entry& entry) const { return table_.slots[entry.slot].held != 0; }

    /// True if the reader has the frame, or can have a newer one of that name.
    bool isObsolete(const Entry& entry) const;
    bool isSpent(const Entry& entry) const { return !isQueued(entry) && !isHeld(entry) && isObsolete(entry); }

    /// What it costs to overwrite a frame. Nothing if it must stay.
    using Cost = std::function<std::optional<int>(const Entry&)>;

    /// The cheapest place in the open blocks of a pool that were made for frames of at most `largest` bytes.
    /// It looks at no more than `effort` frames.
    std::optional<Place> find(int pool, std::int64_t bytes, std::int64_t largest, const Cost& cost,
                              std::size_t effort = 2 * slotCount);

    /// True if `occupy` has a slot to give.
    bool hasFreeSlot();

    /// Gives up the frames at a place, calling `evicted` with the name of each after it has gone.
    Entry& occupy(const Place& place, std::int64_t bytes, Name& name, const std::function<void(Name&)>& evicted);

    /// Takes a frame from its name and from the reader. Its bytes stay in use until it is removed.
    void disown(Entry& entry);

    /// Disowns the frames whose names have been called again since. Those that the reader takes soon stay: a name's
    /// first, and any of a name that goes first.
    void disownOutdated(Region& region);

    /// Removes the spent frames that were last used before a time. True if the block is then empty.
    bool sweep(Region& region, std::chrono::steady_clock::time_point idleSince);

    /// Null if there are too many blocks. Throws a MachineError if there is no memory.
    Region* add(int pool, std::int64_t bytes, Lane& lane);

    std::list<Region>& regions() { return regions_; }
    const std::list<Region>& regions() const { return regions_; }

private:
    void remove(Entry& entry);

    Table& table_;
    std::list<Region> regions_;
    std::deque<Entry> entries_;  ///< Of the slots that have ever been used.
    std::deque<Entry*> free_;    ///< A stream may still be about to mark the slot of one as done.
    std::uint64_t blocks_ = 0;
    std::uint64_t lastBlockUsed_ = 0;
};

}  // namespace cuscope::live
