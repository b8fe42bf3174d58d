#pragma once

#include <chrono>
#include <functional>
#include <vector>

#include "viewer/live/lane.hpp"

namespace cuscope::live {

/// The writer's side of a Table. It never waits: it finds a slot that holds nothing the reader still needs, or else
/// gives up the frame that matters least. One thread uses it at a time.
class Slots {
public:
    using Clock = std::chrono::steady_clock;

    /// Past `budget` bytes, frames that wait for the reader make way for new ones. The three slots that a name needs
    /// to be shown without a pause may exceed it.
    explicit Slots(std::int64_t budget);

    Table& table() const { return *static_cast<Table*>(table_.data.get()); }
    const Descriptor& tableDescriptor() const { return table_.descriptor; }

    /// False if the newest frame of some name had to be given up.
    bool write(const Frame& frame, Lane& lane);

    /// Offers each block that the reader has not been sent, until `send` declines one.
    void announce(const std::function<bool(const Message&, const Descriptor&)>& send);

    /// The last frame written, and whether the reader is done with all up to one.
    std::uint64_t lastFrame() const { return frames_; }
    bool hasDelivered(std::uint64_t frame) const;

    /// True if the reader has been done with any frame since it came.
    bool hasReader() const;

    /// True if the newest frame of some name was given up or skipped, since the last call.
    bool takeLoss();

    /// For a reader in this process.
    std::shared_ptr<const void> dataOf(std::size_t slot) const { return entries_[slot].block.data; }
    std::optional<int> deviceOf(std::size_t slot) const { return entries_[slot].device; }

    /// The reader has gone, and the next one will not know these blocks.
    void abandon();

    /// Gives up the blocks that were replaced or abandoned, or last used before `idleSince`. Freeing them may wait
    /// for the GPU, so that is left to the caller.
    [[nodiscard]] std::vector<Block> trim(Clock::time_point idleSince);

    std::int64_t bytes() const;

private:
    /// The reader can write to the table, so what the writer relies on is kept here.
    struct Entry {
        Slot* slot = nullptr;
        Block block;
        std::uint64_t blockNumber = 0;
        std::uint64_t frame = 0;
        std::uint64_t key = 0;
        std::uint64_t firstFrame = 0;
        std::optional<int> device;
        std::uint64_t stream = 0;
        Clock::time_point used;
        bool announced = false;
        bool abandoned = false;

        /// As `observe` last found the slot. It changes all the time, and a choice needs one consistent picture.
        bool queued = false;
        bool taken = false;
        bool held = false;

        bool isIdle() const { return block.data && !queued && !held; }
    };

    void observe();
    bool isSpent(const Entry& entry) const;
    Entry* choose(std::uint64_t key, std::int64_t bytes, Lane& lane);
    Entry* allocate(std::int64_t bytes, Lane& lane);
    Entry* giveUp(Entry* entry);
    void retire(Entry& entry);

    std::int64_t budget_;
    Block table_;
    std::vector<Entry> entries_;  ///< Of the slots that have ever been used.
    std::vector<Block> retired_;
    std::uint64_t frames_ = 0;
    std::uint64_t abandonedAt_ = 0;
    std::uint64_t blocks_ = 0;
    std::uint64_t losses_ = 0;
    std::uint64_t lossesTaken_ = 0;
};

}  // namespace cuscope::live
