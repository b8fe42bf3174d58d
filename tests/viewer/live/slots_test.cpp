// Frames are whole, and memory is bounded, however the stream, the writer and the reader run.
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#include "tests/viewer/live/slot_channel.hpp"

namespace cuscope::test {
namespace {

using namespace live;
using namespace std::chrono_literals;

TEST_CASE("a frame is delivered once its stream has run, and the newest of each name wins") {
    SlotChannel channel;
    channel.write("a", 1);
    channel.write("b", 2);
    channel.write("a", 3);
    CHECK(channel.take().empty());
    channel.lane.run();
    CHECK(channel.frameOf(channel.claim().value()).stamp.step == 1);
    CHECK(!channel.slots.hasDelivered(3));
    CHECK(channel.take() == Taken{{"a", 3}, {"b", 2}});
    CHECK(channel.slots.hasDelivered(3));
    CHECK(channel.take().empty());
}

TEST_CASE("a program far ahead of its stream needs few slots, and is still seen to move") {
    SlotChannel channel(3 * page);
    std::size_t seen = 0;
    for (std::int32_t stamp = 1; stamp <= 1000; ++stamp) {
        channel.write("a", stamp);
        if (stamp > 50) channel.lane.run(3);
        seen += channel.take().size();
    }
    CHECK(seen >= 1000 / 51);
    CHECK(channel.slots.bytes() <= 3 * page);
    channel.lane.run();
    CHECK(channel.take() == Taken{{"a", 1000}});
    CHECK(!channel.slots.takeLoss());
}

TEST_CASE("a writer that laps the reader leaves the held slot alone, even past its budget") {
    SlotChannel channel(page);
    channel.write("a", 1);
    channel.lane.run();
    const Claim held = channel.claim().value();
    for (std::int32_t stamp = 2; stamp < 100; ++stamp) {
        REQUIRE(channel.write("a", stamp));
        channel.lane.run();
    }
    CHECK((channel.stampOf(held) == 1 && held.isIntact()));
    CHECK(channel.slots.bytes() == 3 * page);
}

TEST_CASE("a claim that the writer has passed by is no longer intact") {
    SlotChannel channel;
    channel.write("a", 1);
    channel.lane.run();
    const Claim passed = channel.claim().value();
    channel.slots.table().slots[0].held = 0;  // As if the writer had looked just before the hold.
    for (const std::int32_t stamp : {2, 3}) {
        channel.write("a", stamp);
        channel.lane.run(stamp == 2 ? 3 : 1);
    }
    CHECK(channel.stampOf(passed) == -1);
    CHECK(!passed.isIntact());
}

TEST_CASE("frames from several streams, in any order, are never torn and never go back") {
    std::mt19937 random(GENERATE(1, 2));
    const std::size_t names = GENERATE(3, 20);
    SlotChannel channel(GENERATE(4 * page, 16 * page, 256 * page));
    std::array lanes{SlowLane(1), SlowLane(2), SlowLane(3)};
    Taken newest;
    Taken written;
    std::optional<Claim> claim;
    int delivered = 0;
    for (std::int32_t stamp = 1; stamp < 3000; ++stamp) {
        const std::string name = std::to_string(random() % names);
        channel.write(name, written[name] = stamp, lanes[random() % 3], 400 + random() % 3000 * 4);
        lanes[random() % 3].run(random() % 9);
        if (stamp % 300 == 0) channel.prefer({name});
        if (stamp % 10 == 0) channel.wait(100ms, true);
        if (claim) {
            REQUIRE(claim->isIntact());
            const std::int32_t seen = channel.stampOf(*claim);
            REQUIRE(seen > std::exchange(newest[channel.frameOf(*claim).name], seen));
            claim->finish();
            ++delivered;
        }
        claim.reset();
        claim = channel.claim(random() % names);
    }
    CHECK(delivered > 100);

    claim.reset();
    for (SlowLane& lane : lanes) lane.run();
    for (const auto& [name, stamp] : channel.take()) newest[name] = stamp;
    CHECK(channel.slots.takeLoss() == (newest != written));
}

TEST_CASE("no frame is lost to a stream that finishes others while a slot is chosen") {
    /// Its frames are complete when another thread gets to them.
    struct RacingLane final : Lane {
        Block allocate(std::int64_t bytes) override { return allocateHostBlock(bytes); }
        void pack(void*, const Tensor&) override {}
        void inspect(const Tensor&, const Inspection&) override {}
        void copy(void*, const void*, std::int64_t) override {}
        void signal(std::atomic<std::uint32_t>& word, std::uint32_t value) override {
            const std::lock_guard lock(mutex);
            due[&word] = value;
        }
        void run() {
            const std::lock_guard lock(mutex);
            for (const auto& [word, value] : due) *word = value;
        }
        std::mutex mutex;
        std::map<std::atomic<std::uint32_t>*, std::uint32_t> due;
    } lane;
    SlotChannel channel;
    const std::jthread stream([&lane](const std::stop_token& stop) {
        for (int pause = 0; !stop.stop_requested(); pause = (pause + 1) % 20) {
            const auto until = Slots::Clock::now() + std::chrono::microseconds(pause);
            while (Slots::Clock::now() < until) {
            }
            lane.run();
        }
    });
    int losses = 0;
    for (std::int32_t stamp = 0; stamp < 100'000; ++stamp) losses += channel.write("a", stamp, lane, 4) ? 0 : 1;
    CHECK(losses == 0);
}

TEST_CASE("a new name on every step goes on for ever") {
    SlotChannel channel(10 * page);
    for (std::int32_t step = 0; step < 3 * static_cast<std::int32_t>(nameCount); ++step) {
        channel.write(std::to_string(step), step);
        channel.lane.run();
        if (step % 8 == 7) REQUIRE(channel.take().size() == 8);
    }
    CHECK(channel.announced.size() == 3 * nameCount);
    CHECK(channel.slots.bytes() <= 10 * page);
    CHECK(!channel.slots.takeLoss());
}

TEST_CASE("memory is given back once it is idle, but not while a copy or a frame waits in it") {
    SlotChannel channel;
    channel.write("a", 1);
    CHECK(channel.wait(4s, true) == 0);
    channel.lane.run();
    CHECK(channel.wait(4s, true) == 0);
    channel.take();
    CHECK((channel.wait(1s, true) == 1 && channel.slots.bytes() == 0));

    channel.write("a", 2);
    channel.slots.abandon();
    CHECK(channel.wait(1s, false) == 0);
    channel.lane.run();
    CHECK((channel.wait(100ms, false) == 1 && channel.slots.bytes() == 0));
}

TEST_CASE("a stopped reader pins no more memory as the steps go by, and then gets every newest frame") {
    const int names = GENERATE(1, 20, 1000);
    SlotChannel channel(64 << 20);
    channel.write("before", 0);
    channel.lane.run();
    channel.take();
    Taken newest;
    int allocationsEarly = 0;
    for (std::int32_t step = 1; step <= 20; ++step) {
        for (int i = 0; i < names; ++i) {
            const std::int64_t bytes = names == 1 ? 1 << 20 : names == 20 ? page + i * 31 * kilobyte : 4 + 8 * i;
            REQUIRE(channel.write(std::to_string(i), newest[std::to_string(i)] = step, bytes));
        }
        channel.lane.run();
        channel.wait(3300ms, false);
        if (step == 4) allocationsEarly = channel.lane.allocations;
    }
    CHECK(channel.lane.allocations == allocationsEarly);
    CHECK(channel.take() == newest);
    CHECK(!channel.slots.takeLoss());
}

TEST_CASE("shapes that keep changing cannot take a stopped reader's program past its budget") {
    SlotChannel channel(256 * page);
    for (std::int32_t step = 1; step <= 50; ++step) {
        for (int i = 0; i < 10; ++i) channel.write(std::to_string(i), step, step * page);
        channel.lane.run();
        channel.wait(3300ms, false);
    }
    CHECK((std::int64_t{1} << 40) - channel.lane.memoryLeft <= 256 * page);
}

}  // namespace
}  // namespace cuscope::test
