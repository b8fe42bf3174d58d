// Summaries and the trap, from the back end's memory to a listener.
#include "tests/kernels/random_tensor.hpp"
#include "tests/viewer/live/slot_channel.hpp"
#include "tests/viewer/live/watcher.hpp"
#include "viewer/live/sending.hpp"

namespace cuscope::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

/// Leaves the trap set for the next test.
struct TrapWatcher : Watcher {
    using Watcher::Watcher;
    ~TrapWatcher() { firstNonFinite(true); }
};

void showOnDemand(const std::string& name, const Tensor& tensor) {
    live::Frame frame = live::readFrame(name, tensor, {});
    frame.isOnDemand = true;
    live::show(frame, nullptr);
}

TEST_CASE("a summary has the figures of any type and strides") {
    const TrapWatcher viewer(EACH_WAY);
    std::vector<RandomTensor> tensors;
    unsigned seed = 0;
    for (const Type type : allTypes) {
        tensors.emplace_back(type, Index{131, 1001}, ++seed, std::vector<std::size_t>{0, 1});
        for (const unsigned rank : {1U, 3U, 8U}) tensors.emplace_back(type, randomShape(rank, 5000, seed), seed * rank);
    }
    for (const RandomTensor& each : tensors) showOnDemand("any", each.tensor);

    const Heard::Record heard = viewer.flushed();
    REQUIRE((heard.summaries.size() == tensors.size() && heard.values.empty()));
    for (std::size_t i = 0; i < tensors.size(); ++i) {
        const std::vector<double>& values = tensors[i].values;
        const Findings& found = heard.summaries[i].findings;
        CAPTURE(i);
        CHECK((found.min == std::ranges::min(values) && found.max == std::ranges::max(values)));
        const double sum = std::accumulate(values.begin(), values.end(), 0.0);
        CHECK(std::abs(found.mean - sum / static_cast<double>(values.size())) < 1e-9);
        CHECK((found.hasNan == 0 && found.hasInfinity == 0));
    }
}

TEST_CASE("every value of a scalar arrives, though few of its frames do") {
    const TrapWatcher viewer(EACH_WAY);
    std::vector<double> values(3000);
    std::iota(values.begin(), values.end(), 0.1);
    const PlacedTensor all(values, Type::f64);
    for (std::int64_t step = 0; step < std::ssize(values); ++step)
        show("curve", narrowed(all, 0, step), nullptr, {.step = step});

    std::vector<double> arrived;
    for (const live::Summary& summary : viewer.flushed().summaries) {
        REQUIRE((summary.name == "curve" && summary.stamp.step == std::ssize(arrived)));
        arrived.push_back(summary.findings.mean);
    }
    CHECK(arrived == values);
}

TEST_CASE("the trap keeps the first bad frame of any name, and finds its first bad element") {
    const TrapWatcher viewer(EACH_WAY);
    // One block catches a small tensor, and a second kernel a large one. Its columns lie together in memory.
    const std::int64_t rows = GENERATE(7, 1500);
    constexpr std::int64_t columns = 1003;
    std::vector<float> values(rows * columns);
    std::iota(values.begin(), values.end(), 0.f);
    const auto transposed = [&] {
        PlacedTensor tensor(values, Type::f32, {rows, columns});
        tensor.strides = {4, 4 * rows};
        return tensor;
    };
    const PlacedTensor good = transposed();
    values[2 * rows + 6] = NAN;
    values[900 * rows + 5] = -infinity;
    const PlacedTensor bad = transposed();
    const PlacedTensor worse(std::vector<float>(9, NAN), Type::f32);

    for (std::int64_t step = 0; step < 20; ++step) {
        show("early", step > 11 ? worse : good, nullptr, {.step = step, .trap = true});
        show("late", step == 11 ? bad : step > 11 ? worse : good, nullptr, {.step = step, .trap = true});
        if (step == 10) CHECK(!firstNonFinite());
    }
    const NonFinite first = firstNonFinite().value();
    CHECK((first.name == "late" && first.step == 11 && first.index == Index{5, 900}));

    const Heard::Record heard = viewer.flushed();
    REQUIRE(heard.trapped.size() == 1);
    const auto& [frame, kept] = heard.trapped.front();
    CHECK((frame.name == "late" && frame.stamp.step == 11 && frame.trappedAt == 5 * columns + 900));
    CHECK((kept == valuesOf(bad)));
    const Findings& found = heard.summaries.at(23).findings;
    CHECK((found.hasNan == 1 && found.hasInfinity == 1 && found.min == 0 && found.max == rows * columns - 1));
}

TEST_CASE("minus infinity can be let through, in each type of float") {
    const TrapWatcher viewer(Way::tunnel);
    const auto tryType = [](Type type, auto zero, auto plus, auto minus) {
        for (const std::int64_t place : {0, 40, 68}) {
            std::vector values(69, zero);
            values[50] = minus;
            const PlacedTensor masked(values, type);
            values[place] = plus;
            const PlacedTensor overflowed(values, type);

            show("mask", masked, nullptr, {.trap = true, .allowMinusInfinity = true});
            CHECK(!firstNonFinite());
            show("mask", overflowed, nullptr, {.trap = true, .allowMinusInfinity = true});
            CHECK(firstNonFinite(true).value().index == Index{place});
            show("mask", masked, nullptr, {.trap = true});
            CHECK(firstNonFinite(true).value().index == Index{50});
        }
    };
    tryType(Type::f32, 0.f, infinity, -infinity);
    tryType(Type::f64, 0.0, double{infinity}, -double{infinity});
    tryType(Type::f16, std::uint16_t{0}, std::uint16_t{0x7c00}, std::uint16_t{0xfc00});
    tryType(Type::bf16, std::uint16_t{0}, std::uint16_t{0x7f80}, std::uint16_t{0xff80});
    tryType(Type::f8e5m2, std::uint8_t{0}, std::uint8_t{0x7c}, std::uint8_t{0xfc});
}

TEST_CASE("either half of a complex number springs the trap, with no viewer too") {
    const ScratchFolder folder;
    const EnvironmentScope socket("CUSCOPE_SOCKET", folder / "socket");
    {
        // Only a program's first call starts a viewer.
        const TrapWatcher first(Way::tunnel);
        show("complex", PlacedTensor(std::vector<float>{1, 2}, Type::f32));
        first.flushed();
    }
    const PlacedTensor halves(std::vector<float>{1, 2, 3, 4, 5, NAN, 7, 8}, Type::f32);
    show("complex", Tensor{halves.data, Type::c64, {2, 2}, {}, halves.memory}, nullptr, {.trap = true});
    CHECK(firstNonFinite(true).value().index == Index{1, 0});
    CHECK(!firstNonFinite());
}

TEST_CASE("a frame on demand is copied only while the viewer shows its name") {
    TrapWatcher viewer(EACH_WAY);
    const PlacedTensor tensor(Values{1, 2, 3}, Type::i32);
    viewer.listener->prefer({"seen"});
    eventually([&] {
        for (const char* name : {"unseen", "seen"}) showOnDemand(name, tensor);
        return viewer.flushed().values.contains("seen");
    });
    const Heard::Record heard = viewer.flushed();
    CHECK((heard.announced == Names{"unseen", "seen"} && heard.values.size() == 1));
    CHECK(heard.values.at("seen").back() == Values{1, 2, 3});
}

TEST_CASE("a stream that stands still or a viewer that does costs summaries, and never a wrong one") {
    SlotChannel channel;
    std::vector<live::Summary> heard;
    const auto hear = [&] {
        channel.take();
        heard.clear();
        channel.reader.offerInspections([&](const std::vector<live::Summary>& all) { heard = all; }, nullptr);
        for (const live::Summary& each : heard) REQUIRE(each.findings.mean == static_cast<double>(each.stamp.step));
        return heard.size();
    };
    std::int32_t step = 0;
    while (step < std::int32_t{live::summaryCount} + 5) channel.write("a", step++, 4);
    CHECK(hear() == 0);
    channel.lane.run();
    CHECK((hear() == live::summaryCount && heard.front().stamp.step == 0));

    for (std::size_t i = 0; i < live::summaryCount + 5; ++i) {
        channel.write("a", step++, 4);
        channel.lane.run();
    }
    CHECK((hear() == live::summaryCount && heard.back().stamp.step == step - 1));
}

}  // namespace
}  // namespace cuscope::test
