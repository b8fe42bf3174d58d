// What is shown when a step's frames exceed the budget.
#include "tests/viewer/live/slot_channel.hpp"

namespace cuscope::test {
namespace {

using namespace std::chrono_literals;
using Sizes = std::vector<std::int64_t>;

/// The outputs of ResNet-50's 53 convolutions, where the budget is `resNetBudget`. They come to 1.3 times that.
Sizes resNet() {
    Sizes sizes{64};
    std::int64_t wide = 64;
    for (const int blocks : {3, 4, 6, 3}) {
        for (int block = 0; block < blocks; ++block) {
            sizes.insert(sizes.end(), {block == 0 && wide < 64 ? wide / 2 : wide / 4, wide / 4, wide});
            if (block == 0) sizes.push_back(wide);
        }
        wide /= 2;
    }
    for (std::int64_t& size : sizes) size *= 256;
    return sizes;
}
constexpr std::int64_t resNetBudget = 668 * 256;

void writeStep(SlotChannel& channel, const Sizes& sizes, std::int32_t step) {
    for (std::size_t i = 0; i < sizes.size(); ++i) channel.write(std::to_string(i), step, sizes[i]);
}

struct Run {
    Taken counts;        ///< Of each name's frames.
    int longestGap = 0;  ///< In steps, between two frames of a name.
    int delivered = 0;
};

/// The reader takes a round after each step, and the stream is `lag` steps behind.
Run train(SlotChannel& channel, const Sizes& sizes, int steps, std::size_t framesPerRound, std::size_t lag = 0) {
    Run run;
    Taken lastSeen;
    std::deque<std::size_t> queued;
    for (std::int32_t step = 1; step <= steps; ++step) {
        const std::size_t before = channel.lane.queued();
        writeStep(channel, sizes, step);
        queued.push_back(channel.lane.queued() - before);
        for (; queued.size() > lag; queued.pop_front()) channel.lane.run(queued.front());
        for (const auto& [name, stamp] : channel.take(framesPerRound)) {
            REQUIRE(stamp > 0);
            lastSeen[name] = step;
            ++run.counts[name];
            ++run.delivered;
        }
        channel.wait(100ms, false);
        for (std::size_t i = 0; i < sizes.size(); ++i)
            run.longestGap = std::max(run.longestGap, step - lastSeen[std::to_string(i)]);
    }
    channel.lane.run();
    return run;
}

TEST_CASE("every name is listed in the order of its first call, though most have no room") {
    SlotChannel channel(10 * page);
    std::vector<std::string> names;
    for (int i = 0; i < 1000; ++i) names.push_back(std::to_string(i * 7919 % 1000));
    for (int step = 0; step < 2; ++step) {
        for (const std::string& name : names) channel.write(name, step);
        channel.take();
    }
    CHECK(channel.announced == names);
}

TEST_CASE("names take turns, with few copies wasted and few blocks replaced") {
    const bool isResNet = GENERATE(true, false);
    const std::size_t framesPerRound = GENERATE(3, 100);
    const std::size_t lag = GENERATE(0, 2);
    CAPTURE(isResNet, framesPerRound, lag);
    const Sizes sizes = isResNet ? resNet() : Sizes(60, page);
    const std::int64_t budget = isResNet ? resNetBudget : 10 * page;
    SlotChannel channel(budget);
    train(channel, sizes, 60, framesPerRound, lag);
    const int allocations = channel.lane.allocations;
    const int copies = channel.lane.copies;

    const Run run = train(channel, sizes, 200, framesPerRound, lag);
    CHECK(run.longestGap <= 60);
    CHECK(channel.lane.copies - copies <= run.delivered * 5 / 4 + 60);
    CHECK(channel.lane.allocations - allocations <= 4);
    CHECK(channel.slots.bytes() <= budget);
}

TEST_CASE("the name on screen gets every step, and the others still get their turns") {
    const std::string preferred = GENERATE("0", "30", "52");
    SlotChannel channel(resNetBudget);
    train(channel, resNet(), 20, 4, 1);
    channel.prefer({preferred});
    train(channel, resNet(), 5, 4, 1);
    const Run run = train(channel, resNet(), 100, 4, 1);
    CHECK(run.counts.at(preferred) >= 99);
    CHECK(run.longestGap <= 60);
}

TEST_CASE("names on screen that fill the budget do not starve the rest") {
    SlotChannel channel(4 * page);
    channel.prefer({"0", "1", "2", "3"});
    const Run run = train(channel, Sizes(7, page), 100, 100);
    CHECK(run.counts.size() == 7);
    for (const char* name : {"0", "1", "2", "3"}) CHECK(run.counts.at(name) > 80);
}

TEST_CASE("a name that is seldom called, or larger than any block, gets its turn") {
    const std::int64_t bytes = GENERATE(1, 5) * page;
    SlotChannel channel(20 * page);
    const Sizes sizes(40, page);
    int seen = 0;
    for (std::int32_t step = 1; step <= 400; ++step) {
        writeStep(channel, sizes, step);
        if (step % 50 == 0 && step < 400) channel.write("seldom", step, bytes);
        channel.lane.run();
        seen += static_cast<int>(channel.take(2).count("seldom"));
        channel.wait(100ms, false);
    }
    CHECK(seen >= 5);
}

TEST_CASE("a single step past the budget loses a few large frames, and says so once") {
    const bool streamRuns = GENERATE(true, false);
    SlotChannel channel(resNetBudget);
    const Sizes sizes = resNet();
    REQUIRE(sizes.size() == 53);
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        channel.write(std::to_string(i), static_cast<std::int32_t>(i), sizes[i]);
        if (streamRuns) channel.lane.run();
    }
    channel.lane.run();
    const Taken taken = channel.take();
    CHECK(taken.size() == 50);  // The excess is 2.97 times the largest frame.
    for (const auto& [name, stamp] : taken) CHECK(name == std::to_string(stamp));
    CHECK(channel.slots.takeLoss());
    CHECK(!channel.slots.takeLoss());

    CHECK(channel.write("52", 1, sizes[52]));
}

TEST_CASE("a step that fits the budget only once loses no newest frame") {
    const std::size_t framesPerRound = GENERATE(0, 2, 100);
    SlotChannel channel(12 * page);
    train(channel, Sizes(10, page), 30, framesPerRound);
    channel.take();
    CHECK(!channel.slots.takeLoss());
}

TEST_CASE("a loss is made up for by a newer frame") {
    SlotChannel channel(4 * page);
    writeStep(channel, Sizes(5, page), 1);
    channel.lane.run();
    REQUIRE(!channel.take().contains("4"));
    channel.write("4", 2);
    channel.lane.run();
    channel.take();
    CHECK(!channel.slots.takeLoss());
}

TEST_CASE("a scalar never waits for room behind large frames") {
    SlotChannel channel(8 << 20);
    writeStep(channel, Sizes(10, 1 << 20), 1);
    CHECK(channel.write("loss", 7, 4));
    channel.lane.run();
    CHECK(channel.take().size() == 9);
}

TEST_CASE("names that have to take turns anyway do so in a part of a GPU's budget") {
    const bool fits = GENERATE(true, false);
    const std::int64_t budget = fits ? 2 * resNetBudget : resNetBudget;
    SlotChannel channel(budget);
    channel.lane.device = 0;
    train(channel, resNet(), 100, 4);
    CHECK(train(channel, resNet(), 200, 4).counts.size() == resNet().size());
    // The room is never less than three and a half times the largest frame. Here that comes to a third of the budget.
    CHECK((channel.slots.bytes() <= budget * 36 / 100) != fits);
}

TEST_CASE("the room shrinks before the waiting frames have had their turns, but a name's first frame stays") {
    constexpr std::int64_t budget = 48 * page;
    SlotChannel channel(budget);
    channel.lane.device = 0;
    const bool haveHadFrames = GENERATE(true, false);
    for (int name = 0; haveHadFrames && name < 48; ++name) channel.write(std::to_string(name), 1);
    channel.lane.run();
    channel.take();

    train(channel, Sizes(60, page), 10, 0);
    CHECK(channel.slots.bytes() == (haveHadFrames ? budget / 4 : budget));
    CHECK(train(channel, Sizes(60, page), 100, 1).counts.size() == 60);
}

TEST_CASE("many small frames take turns in a quarter of a GPU's budget") {
    constexpr std::int64_t budget = 48 * page;
    SlotChannel channel(budget);
    channel.lane.device = 0;
    train(channel, Sizes(60, page), 300, 4);
    CHECK(channel.slots.bytes() == budget / 4);
}

TEST_CASE("a reader awaits a name's first frame until its stream has written it, and no later one") {
    SlotChannel channel;
    channel.write("a", 1);
    CHECK(channel.reader.awaitsFirstFrame());
    CHECK(channel.take().empty());
    CHECK(channel.reader.awaitsFirstFrame());
    channel.lane.run();
    CHECK(channel.take() == Taken{{"a", 1}});
    channel.write("a", 2);
    CHECK_FALSE(channel.reader.awaitsFirstFrame());
}

TEST_CASE("frames leave a GPU that is nearly full and come back when it has room, and none is lost") {
    SlotChannel channel;
    channel.lane.device = 0;
    std::int32_t step = 0;
    const auto isOnHostAfterAWhile = [&] {
        for (int i = 0; i < 40; ++i) {
            REQUIRE(channel.write("a", ++step));
            channel.lane.run();
            REQUIRE(channel.take() == Taken{{"a", step}});
            channel.wait(100ms, true);
        }
        channel.write("a", ++step);
        channel.lane.run();
        return channel.slots.regionOf(channel.claim().value().contents())->block.isOnHost();
    };
    CHECK_FALSE(isOnHostAfterAWhile());
    const std::int64_t bytes = channel.slots.bytes();
    channel.lane.roomLeft = -1;
    CHECK(isOnHostAfterAWhile());
    CHECK(channel.slots.bytes() == bytes);
    channel.lane.roomLeft = 1 << 30;
    CHECK_FALSE(isOnHostAfterAWhile());
}

TEST_CASE("when memory runs out below the budget, names take turns in what there is") {
    SlotChannel channel(16 * page);
    channel.lane.memoryLeft = 4 * page;
    CHECK_THROWS_AS(writeStep(channel, Sizes(12, page), 1), MachineError);
    channel.lane.run();
    CHECK(train(channel, Sizes(12, page), 20, 100).counts.size() == 12);
}

TEST_CASE("a large frame arrives once there is memory again, though a small one keeps its block busy") {
    SlotChannel channel(16 * page);
    channel.lane.memoryLeft = 4 * page;
    CHECK_THROWS_AS(writeStep(channel, {page, 8 * page}, 1), MachineError);
    channel.lane.memoryLeft = 100 * page;
    CHECK(train(channel, {page, 8 * page}, 150, 100).counts.contains("1"));
}

}  // namespace
}  // namespace cuscope::test
