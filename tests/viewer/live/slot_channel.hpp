#pragma once

#include <cuscope/error.hpp>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>

#include "tests/support/catch.hpp"
#include "viewer/live/frame_codec.hpp"
#include "viewer/live/slots.hpp"
#include "viewer/live/table_reader.hpp"

// The writer and the reader of a table, with a stream and a clock that the test runs by hand.
namespace cuscope::test {

/// Like a stream: nothing happens until `run`. A copy takes two steps, so a reader can find it half done.
class SlowLane final : public live::Lane {
public:
    explicit SlowLane(std::uint64_t number) { stream = number; }

    live::Block allocate(std::int64_t bytes) override {
        if (bytes > memoryLeft) throw MachineError("out of memory");
        memoryLeft -= bytes;
        ++allocations;
        live::Block block = live::allocateHostBlock(bytes);
        if (device && bytes <= roomLeft) block.gpu.fill(1);
        return block;
    }
    std::int64_t room() const override { return roomLeft; }
    void pack(void*, const Tensor&) override { FAIL("the frames have no gaps"); }
    void inspect(const Tensor& tensor, const Inspection& inspection) override {
        const auto all = std::make_shared<std::string>(static_cast<const char*>(tensor.data), packedBytes(tensor));
        queue_.emplace_back(
            [=] { cuscope::inspect(packedTensor(all->data(), tensor.type, tensor.shape, Memory::host), inspection); });
    }
    void signal(std::atomic<std::uint32_t>& word, std::uint32_t value) override {
        queue_.emplace_back([&word, value] { word = value; });
    }
    void copy(void* to, const void* from, std::int64_t bytes) override {
        ++copies;
        const std::string all(static_cast<const char*>(from), bytes);
        for (const std::int64_t part : {bytes / 2, bytes})
            queue_.emplace_back([=] { std::memcpy(to, all.data(), part); });
    }

    void run(std::size_t steps = ~std::size_t{0}) {
        for (; steps > 0 && !queue_.empty(); --steps, queue_.pop_front()) queue_.front()();
    }
    std::size_t queued() const { return queue_.size(); }

    int allocations = 0;
    int copies = 0;
    std::int64_t memoryLeft = std::int64_t{1} << 40;
    std::int64_t roomLeft = std::int64_t{1} << 40;  ///< On its GPU, if it is given one.

private:
    std::deque<std::function<void()>> queue_;
};

using Taken = std::map<std::string, std::int32_t>;
constexpr std::int64_t kilobyte = 1024;
constexpr std::int64_t page = 4 * kilobyte;

struct SlotChannel {
    explicit SlotChannel(std::int64_t budget = 1 << 20) : slots(budget, 0, [this] { return now; }) {}

    /// A frame that is `stamp` throughout.
    bool write(const std::string& name, std::int32_t stamp, live::Lane& to, std::int64_t bytes = page) {
        const std::vector<std::int32_t> samples(bytes / 4, stamp);
        const Tensor tensor{samples.data(), Type::i32, {bytes / 4}, {}, Memory::host};
        return slots.write(live::readFrame(name, tensor, {}), to);
    }
    bool write(const std::string& name, std::int32_t stamp, std::int64_t bytes = page) {
        return write(name, stamp, lane, bytes);
    }

    /// Of the name that was the `index`th to be called.
    std::optional<live::Claim> claim(std::size_t index = 0) const {
        return live::Claim::newest(slots.table(), index, slots.table().names[index].firstCall);
    }

    live::Frame frameOf(const live::Claim& claim) const {
        const std::shared_ptr<void>& block = slots.regionOf(claim.contents())->block.data;
        const std::shared_ptr<void> data(block, static_cast<char*>(block.get()) + claim.contents().offset);
        return live::frameOf(claim.description(), {data, claim.contents().bytes}, 1 << 30);
    }

    /// The frame's stamp, or -1 if it is torn.
    std::int32_t stampOf(const live::Claim& claim) const {
        const Tensor tensor = frameOf(claim).part.tensor;
        const auto* first = static_cast<const std::int32_t*>(tensor.data);
        return std::memcmp(first, first + 1, packedBytes(tensor) - 4) == 0 ? *first : -1;
    }

    /// One round of a reader that has time for only so many frames.
    Taken take(std::size_t most = live::nameCount) {
        Taken taken;
        ++slots.table().rounds;
        reader.round([&](const std::string& name) { announced.push_back(name); },
                     [&](const live::Claim& next) {
                         if (taken.size() == most) return;
                         taken[frameOf(next).name] = stampOf(next);
                         next.finish();
                     });
        return taken;
    }

    void prefer(const std::vector<std::string>& names) {
        std::vector<std::uint64_t> hashes;
        for (const std::string& name : names) hashes.push_back(live::hashOf(name));
        reader.prefer(hashes);
    }

    /// Lets time pass as the program's thread sees it. Gives the count of blocks that it frees.
    std::size_t wait(std::chrono::milliseconds time, bool readerRuns) {
        std::size_t freed = 0;
        for (const auto end = now + time; now < end; now += std::chrono::milliseconds(100)) {
            if (readerRuns) ++slots.table().rounds;
            freed += slots.trim().size();
        }
        return freed;
    }

    live::Slots::Clock::time_point now{std::chrono::hours(1)};
    live::Slots slots;
    live::TableReader reader{slots.table()};
    SlowLane lane{1};
    std::vector<std::string> announced;
};

}  // namespace cuscope::test
