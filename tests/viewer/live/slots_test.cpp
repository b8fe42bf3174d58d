// The writer and the reader of the slots, with a lane whose queue the test runs by hand.
#include "viewer/live/slots.hpp"

#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#include "tests/support/catch.hpp"
#include "viewer/live/claim.hpp"

namespace cuscope::test {
namespace {

using namespace live;

/// Like a stream: nothing happens until `run`. A copy takes two steps, so a reader can find it half done.
class SlowLane final : public Lane {
public:
    explicit SlowLane(std::uint64_t number) { stream = number; }

    Block allocate(std::int64_t bytes) override { return allocateHostBlock(bytes); }
    void pack(void*, const TensorReading&) override { FAIL("the frames have no gaps"); }
    void signal(std::atomic<std::uint32_t>& word, std::uint32_t value) override {
        queue_.emplace_back([&word, value] { word = value; });
    }
    void copy(void* to, const void* from, std::int64_t bytes) override {
        const std::string all(static_cast<const char*>(from), bytes);
        for (const std::int64_t part : {bytes / 2, bytes})
            queue_.emplace_back([=] { std::memcpy(to, all.data(), part); });
    }

    void run(std::size_t steps = ~std::size_t{0}) {
        for (; steps > 0 && !queue_.empty(); --steps, queue_.pop_front()) queue_.front()();
    }

private:
    std::deque<std::function<void()>> queue_;
};

struct Channel {
    explicit Channel(std::int64_t budget = 1 << 20) : slots(budget) {}

    void write(const std::string& name, std::int32_t stamp, Lane& to, std::int64_t count = 1024) {
        const std::vector<std::int32_t> samples(count, stamp);
        slots.write(readFrame(name, Tensor{samples.data(), Type::i32, {count}, {}, Memory::host}, {}), to);
    }
    void write(const std::string& name, std::int32_t stamp) { write(name, stamp, lane); }

    std::optional<Claim> claim() {
        std::vector<std::uint64_t> served;
        return Claim::next(slots.table(), served);
    }

    /// The frame's stamp, or -1 if it is torn.
    std::int32_t stampOf(const Claim& claim) const {
        const auto* first = static_cast<const std::int32_t*>(slots.dataOf(claim.slot()).get());
        const std::int64_t count = claim.header().samples.lengths[0];
        return std::count(first, first + count, *first) == count ? *first : -1;
    }

    std::map<std::string, std::int32_t> takeAll() {
        std::map<std::string, std::int32_t> taken;
        for (std::vector<std::uint64_t> served; const std::optional<Claim> next = Claim::next(slots.table(), served);) {
            taken[next->header().name.data()] = stampOf(*next);
            next->finish();
        }
        return taken;
    }

    Slots slots;
    SlowLane lane{1};
};

using Taken = std::map<std::string, std::int32_t>;
constexpr std::int64_t frameBytes = 4096;

TEST_CASE("a frame is delivered once its stream has run, and the newest of each name wins") {
    Channel channel;
    channel.write("a", 1);
    channel.write("b", 2);
    channel.write("a", 3);
    CHECK(channel.takeAll().empty());
    channel.lane.run();
    CHECK(!channel.slots.hasDelivered(3));
    CHECK(channel.takeAll() == Taken{{"a", 3}, {"b", 2}});
    CHECK(channel.slots.hasDelivered(3));
    CHECK(channel.takeAll().empty());
}

TEST_CASE("names are delivered in the order of their first frames") {
    Channel channel;
    for (const char* name : {"c", "a", "b", "c", "a", "c"}) {
        channel.write(name, 1);
        channel.lane.run();
    }
    std::string order;
    for (std::vector<std::uint64_t> served;
         const std::optional<Claim> next = Claim::next(channel.slots.table(), served);)
        order += next->header().name.data();
    CHECK(order == "cab");
}

TEST_CASE("a round takes a name once, even if its slot has served another meanwhile") {
    Channel channel;
    std::vector<std::uint64_t> served;
    const auto isTaken = [&](const std::string& name) {
        channel.write(name, 1);
        channel.lane.run();
        const std::optional<Claim> next = Claim::next(channel.slots.table(), served);
        if (next) next->finish();
        return next.has_value();
    };
    CHECK(isTaken("a"));
    CHECK(isTaken("b"));
    CHECK_FALSE(isTaken("a"));
}

TEST_CASE("a program far ahead of its stream needs few slots, and is still seen to move") {
    Channel channel;
    std::vector<std::int32_t> seen;
    for (std::int32_t stamp = 1; stamp <= 1000; ++stamp) {
        channel.write("a", stamp);
        if (stamp > 50) channel.lane.run(3);
        for (const auto& [name, taken] : channel.takeAll()) seen.push_back(taken);
    }
    CHECK(seen.size() >= 1000 / 51);
    CHECK(channel.slots.bytes() <= 3 * frameBytes);
    channel.lane.run();
    CHECK(channel.takeAll() == Taken{{"a", 1000}});
    CHECK(!channel.slots.takeLoss());
}

TEST_CASE("a writer that laps the reader leaves the held slot alone") {
    Channel channel;
    channel.write("a", 1);
    channel.lane.run();
    const Claim held = channel.claim().value();
    for (std::int32_t stamp = 2; stamp < 100; ++stamp) {
        channel.write("a", stamp);
        channel.lane.run();
    }
    CHECK((channel.stampOf(held) == 1 && held.isIntact()));
    CHECK(channel.slots.bytes() == 3 * frameBytes);
}

TEST_CASE("a claim that the writer has passed by is no longer intact") {
    Channel channel;
    channel.write("a", 1);
    channel.lane.run();
    const Claim passed = channel.claim().value();
    channel.slots.table()[passed.slot()].held = 0;  // As if the writer had looked just before the hold.
    for (const std::int32_t stamp : {2, 3}) {
        channel.write("a", stamp);
        channel.lane.run(stamp == 2 ? 3 : 1);
    }
    CHECK(channel.stampOf(passed) == -1);
    CHECK(!passed.isIntact());
}

TEST_CASE("frames from several streams, in any order, are never torn and never go back") {
    std::mt19937 random(GENERATE(1, 2, 3));
    Channel channel(GENERATE(4 * frameBytes, 256 * frameBytes));
    std::array lanes{SlowLane(1), SlowLane(2), SlowLane(3)};
    Taken newest;
    std::optional<Claim> claim;
    int delivered = 0;
    for (std::int32_t stamp = 1; stamp < 5000; ++stamp) {
        channel.write(std::to_string(random() % 3), stamp, lanes[random() % 3], 100 + random() % 3000);
        lanes[random() % 3].run(random() % 9);
        if (claim) {
            REQUIRE(claim->isIntact());
            const std::int32_t seen = channel.stampOf(*claim);
            REQUIRE(seen > std::exchange(newest[claim->header().name.data()], seen));
            claim->finish();
            ++delivered;
        }
        claim.reset();
        claim = channel.claim();
    }
    CHECK(delivered > 200);
}

TEST_CASE("no frame is lost to a stream that finishes others while a slot is chosen") {
    /// Its frames are complete when another thread gets to them.
    struct RacingLane final : Lane {
        Block allocate(std::int64_t bytes) override { return allocateHostBlock(bytes); }
        void pack(void*, const TensorReading&) override {}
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
    Channel channel;
    const std::jthread stream([&lane](const std::stop_token& stop) {
        for (int pause = 0; !stop.stop_requested(); pause = (pause + 1) % 20) {
            const auto until = Slots::Clock::now() + std::chrono::microseconds(pause);
            while (Slots::Clock::now() < until) {
            }
            lane.run();
        }
    });
    for (std::int32_t stamp = 0; stamp < 100'000; ++stamp) channel.write("a", stamp, lane, 1);
    CHECK(!channel.slots.takeLoss());
}

TEST_CASE("a new name on every step stays within the budget, and the last is delivered") {
    const bool streamRuns = GENERATE(false, true);
    Channel channel(10 * frameBytes);
    for (std::int32_t step = 0; step < 1000; ++step) {
        channel.write(std::to_string(step), step);
        if (streamRuns) channel.lane.run();
        REQUIRE(channel.slots.bytes() <= 10 * frameBytes);
    }
    channel.lane.run();
    const Taken taken = channel.takeAll();
    CHECK(taken.size() == 10);
    CHECK(taken.at("999") == 999);
}

TEST_CASE("more names than slots lose the oldest") {
    Channel channel(std::int64_t{1} << 30);
    for (std::int32_t step = 0; step < 300; ++step) {
        channel.write(std::to_string(step), step);
        channel.lane.run();
    }
    const Taken taken = channel.takeAll();
    CHECK((taken.size() == 256 && taken.contains("44") && taken.contains("299")));
    CHECK(channel.slots.takeLoss());
    CHECK(!channel.slots.takeLoss());
}

TEST_CASE("memory is given back once it is idle, but not while a copy or a frame waits in it") {
    Channel channel;
    const auto trim = [&] { return channel.slots.trim(Slots::Clock::time_point::max()).size(); };
    channel.write("a", 1);
    CHECK(trim() == 0);
    channel.lane.run();
    CHECK(trim() == 0);
    channel.takeAll();
    CHECK(trim() == 1);

    channel.write("a", 2);
    channel.slots.abandon();
    CHECK(trim() == 0);
    channel.lane.run();
    CHECK((trim() == 1 && channel.slots.bytes() == 0));
}

}  // namespace
}  // namespace cuscope::test
