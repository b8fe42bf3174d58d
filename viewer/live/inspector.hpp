#pragma once

#include <deque>
#include <functional>
#include <map>

#include "viewer/live/lane.hpp"
#include "viewer/live/name_list.hpp"
#include "viewer/live/trapped_frame.hpp"

namespace cuscope::live {

/// The program's side of a table's summaries and traps. It never waits. One thread uses it at a time.
class Inspector {
public:
    /// Memory that only a trap writes. There is one for each size class, since a stream may yet fill an earlier one.
    struct TrapBlock {
        Block block;
        std::optional<int> device;
        bool announced = false;
    };

    explicit Inspector(Table& table) : table_(table) {}

    /// Every value of a scalar is wanted, for its curve.
    static bool wants(const Frame& frame) {
        const std::int64_t count = elementCount(frame.part.tensor);
        return count == 1 || (count > 0 && (frame.offence != Offence::none || frame.isOnDemand));
    }

    /// Inspects the frame of the call of this number. False if it gets no summary, because the ring is full.
    bool inspect(const Frame& frame, const Stamp& stamp, const Name& name, std::uint64_t call, Lane& lane);

    /// True once the streams have run all the inspections up to a summary, and have filled any trap.
    bool hasFinished(std::uint64_t summary);

    /// True if the reader has the summaries of the calls up to one, and any trapped frame.
    bool hasDelivered(std::uint64_t call) const;
    bool hasDeliveredTrap() const;

    /// True if no inspection that has yet to run can change which frame is trapped first.
    bool isDecided() const;

    /// The first trapped frame, unless this has given it before. Only the `lastChance` gives one that is not decided
    /// yet.
    std::optional<TrappedFrame> takeNews(bool lastChance);

    /// Sets the traps again.
    void reset();

    const TrapBlock& block(std::size_t index) const { return blocks_.at(index); }

    /// As `Slots::announce` and `Slots::abandon`.
    void announce(const std::function<bool(const BlockOffer&, const Descriptor&)>& send);
    void abandon();

private:
    std::uint64_t finished();
    void setTrap(const Frame& frame, const Stamp& stamp, Lane& lane, Inspection& inspection);
    std::optional<std::size_t> blockFor(std::int64_t bytes, Lane& lane);

    Table& table_;
    std::deque<TrapBlock> blocks_;
    std::map<std::optional<int>, std::int64_t> tooLarge_;  ///< For each memory, the least that it has had no room for.
    std::uint64_t finished_ = 0;
    std::uint64_t lastNews_ = 0;
};

}  // namespace cuscope::live
