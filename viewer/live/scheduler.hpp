#pragma once

#include "viewer/live/budget.hpp"
#include "viewer/live/turns.hpp"

namespace cuscope::live {

/// Chooses where a call's frame goes, and what makes way for it. It never waits.
///
/// While there is room, every call is copied, since any may be the last. When there is not, a name whose frame has yet
/// to be taken keeps that one, and the others leave room for the names that have waited longer.
class Scheduler {
public:
    Scheduler(Table& table, Arena& arena, Budget& budget, const NameList& names)
        : table_(table), arena_(arena), budget_(budget), names_(names) {}

    /// The entry for the frame of a name's last call, or null if that has to be skipped.
    Entry* place(Name& name, std::int64_t bytes, Lane& lane, Budget::Clock::time_point now);

    /// How many calls have been skipped, or had their frames given up while they were the newest.
    std::uint64_t losses() const { return losses_; }

    /// For each pool, the bytes of one frame of each name that keeps being called.
    std::map<int, std::int64_t> demands(Budget::Clock::time_point now) const;

    /// Takes all its frames from a name, and its place in line.
    void release(Name& name);

private:
    /// The frames in a pool that cannot make way at no loss.
    struct Load {
        std::int64_t bytes = 0;           ///< The newest that wait, and all of the names that go first.
        std::int64_t preferredBytes = 0;  ///< Only the newest that wait, of the names that go first.
        std::uint64_t lastServed = 0;
    };

    struct Pool {
        Turns turns;
        Load load;
        std::optional<std::uint64_t> measuredAt;  ///< The reader's progress when `load` was last summed.
    };

    struct Request {
        Name& name;
        std::int64_t bytes;
        bool hasGrown;
        Lane& lane;
        Budget::Clock::time_point now;
        int pool;
        bool isPending;
    };

    Entry* choose(const Request& request, Pool& pool);
    Entry* reuse(const Request& request) const;
    Entry* overwrite(const Request& request) const;
    std::optional<Place> findSpace(const Request& request);
    std::optional<Place> findVictims(const Request& request, Pool& pool);
    Entry* occupy(const Request& request, const Place& place, Pool& pool);

    std::uint64_t progress() const { return table_.rounds + table_.takes; }
    bool canDoWithout(const Request& request) const;
    bool canWrite(const Request& request, const Entry& entry) const;
    bool fits(const Request& request, const Entry* entry) const;
    bool isFree(const Request& request, const Entry& entry) const;
    bool hasRoom(const Request& request, Pool& pool, std::int64_t reserved);

    Table& table_;
    Arena& arena_;
    Budget& budget_;
    const NameList& names_;
    std::map<int, Pool> pools_;
    std::uint64_t losses_ = 0;
};

}  // namespace cuscope::live
