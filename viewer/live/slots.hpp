#pragma once

#include "viewer/live/inspector.hpp"
#include "viewer/live/scheduler.hpp"

namespace cuscope::live {

/// The writer's side of a Table. It never waits. One thread uses it at a time.
class Slots {
public:
    using Clock = std::chrono::steady_clock;

    /// `budget` is the bytes of frames that may wait in each memory: the host's, and each GPU's. Three frames of any
    /// size may exceed it.
    explicit Slots(std::int64_t budget, int rank = 0, std::function<Clock::time_point()> now = Clock::now);

    Table& table() const { return *static_cast<Table*>(table_.data.get()); }
    const Descriptor& tableDescriptor() const { return table_.descriptor; }

    /// False if this frame, or the newest of another name, had to be given up.
    bool write(const Frame& frame, Lane& lane);

    /// Counts a call that there is no viewer for, and lets it spring the trap.
    void writeToNobody(const Frame& frame, Lane& lane);

    /// Gives a name its place in the list before its first call.
    void list(const std::string& name) { names_.list(nameOf(name), ++calls_); }

    Inspector& inspector() { return inspector_; }

    Stamp nextStamp(const Frame& frame) { return stampNow(frame, nameOf(frame).steps, rank_); }

    /// Offers each block that the reader has not been sent, until `send` declines one.
    void announce(const std::function<bool(const BlockOffer&, const Descriptor&)>& send);

    /// The last call, and whether the reader has taken all that it can have of the calls up to one.
    std::uint64_t lastFrame() const { return calls_; }
    bool hasDelivered(std::uint64_t frame) const;

    /// True if the reader has taken any frame or summary since it came.
    bool hasReader() const { return table().takes != takesBeforeReader_; }

    /// True if the newest frame of some name was given up, skipped or dropped, and this has not said so before.
    bool takeLoss();

    /// For a reader in this process. Null if the block has gone.
    const Region* regionOf(const Slot::Contents& contents) const;

    /// The reader has gone, and the next one will know neither these blocks nor these names.
    void abandon();

    [[nodiscard]] std::vector<Block> trim();

    /// Of all blocks, also those that only the reader still has.
    std::int64_t bytes() const;

private:
    Name& nameOf(const std::string& sourceName);
    Name& nameOf(const Frame& frame) { return frame.key.empty() ? nameOf(frame.name) : nameOf(frame.sourceName()); }
    void fill(Entry& entry, const Frame& frame, std::int64_t bytes, const Stamp& stamp, bool isSummarized, Lane& lane);

    int rank_;
    std::function<Clock::time_point()> now_;
    Block table_;
    NameList names_{table()};
    Arena arena_{table()};
    Budget budget_;
    Scheduler scheduler_{table(), arena_, budget_, names_};
    Inspector inspector_{table()};
    std::uint64_t calls_ = 0;
    std::uint64_t takesBeforeReader_ = 0;
    bool hasForgottenLoss_ = false;  ///< Of a name that has made way for another.
};

}  // namespace cuscope::live
