// Earlier frames of live sources.
#include <numeric>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "viewer/layers/value_scale.hpp"
#include "viewer/live/frame.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

struct Program : Opened {
    explicit Program(std::int64_t historyBytes = 1 << 30) : Opened({.historyBytes = historyBytes}) {}

    /// As the thread that receives a frame does.
    void show(const std::string& name, const Stamp& stamp, std::vector<float> values) {
        const auto samples = std::make_shared<std::vector<float>>(std::move(values));
        const Tensor tensor{samples->data(), Type::f32, {std::ssize(*samples)}, {}, Memory::host};
        Part part = live::readFrame(name, tensor, {}).part;
        part.storage = samples;
        const FramePtr frame = arrived(prepare(part, backend()), stamp);
        session.inbox.post(name, frame);
        session.library.history().add(name, *frame, *frame, session.stream);
        session.receive();
        settle();
    }

    /// Frames whose largest value is the square of their step.
    void showSquares(const std::string& name, std::initializer_list<std::int64_t> steps) {
        for (const std::int64_t step : steps)
            show(name, {.step = step, .call = step}, {0, static_cast<float>(step * step)});
    }

    double largest(std::string_view keys = "") { return play(keys), session.currentSource()->frame->statistics[0].max; }
    double change(std::string_view keys = "") { return play(keys), session.comparison->difference().maxAbs; }

    std::vector<std::int64_t> keptSteps(const std::string& name) {
        std::vector<std::int64_t> steps;
        while (const auto next = session.library.history().beside(name, steps.empty() ? -1 : steps.back(), 1))
            steps.push_back(next->stamp.step);
        return steps;
    }
};

TEST_CASE("keys step through the history, while the program goes on") {
    Program program;
    program.showSquares("a", {1, 2, 3, 4});
    CHECK(program.largest("shift+left shift+left") == 4);
    program.showSquares("a", {5});
    CHECK(program.largest() == 4);
    CHECK(program.largest("shift+right") == 9);
    CHECK(program.largest("home shift+left") == 1);
    CHECK(program.largest("end") == 25);
    program.showSquares("a", {6});
    CHECK(program.largest() == 36);
}

TEST_CASE("all sources stand at one step, each with its last frame up to it") {
    Program program;
    program.showSquares("often", {10, 11, 12, 13, 20});
    program.showSquares("seldom", {5, 10, 15});
    program.act("seek", 13);
    CHECK(program.largest("1") == 169);
    CHECK(program.largest("2") == 100);
    program.act("seek", 17);
    CHECK((program.largest() == 225 && program.largest("1") == 169));
}

TEST_CASE("playing the history ends by following the program") {
    Program program;
    program.showSquares("a", {1, 2, 3});
    program.play("home space");
    std::vector<double> seen;
    while (program.session.playing && seen.size() < 9) program.act("advance", 0.04), seen.push_back(program.largest());
    CHECK(seen == std::vector<double>{4, 9, 9});
    program.showSquares("a", {4});
    CHECK(program.largest() == 16);
}

TEST_CASE("the reference can be the frame before, or any earlier one") {
    Program program;
    program.showSquares("a", {1, 2, 3});
    CHECK(program.change("b") == 9 - 4);
    program.showSquares("a", {4});
    CHECK(program.change() == 16 - 9);
    CHECK(program.change("shift+left shift+left") == 4 - 1);
    CHECK(program.change("end") == 16 - 9);
    program.play("home");
    CHECK_THAT(program.session.problem.value().message, mentions("no earlier frame"));
    CHECK(program.change("b shift+right k end") == 16 - 4);
}

TEST_CASE("a full history keeps the newest frames, and spaces the others evenly") {
    constexpr std::int64_t budget = 1 << 20;
    Program program(budget);
    for (std::int64_t step = 0; step < 1000; ++step) {
        program.show("a", {.step = step, .call = step}, std::vector<float>(4000));
        REQUIRE(program.session.library.history().frameBytes() <= budget);
    }
    const std::vector<std::int64_t> steps = program.keptSteps("a");
    REQUIRE(steps.size() >= 60);
    CHECK((steps.front() == 0 && steps[steps.size() - 15] == 985));
    std::vector<std::int64_t> gaps(steps.size());
    std::adjacent_difference(steps.begin(), steps.end(), gaps.begin());
    CHECK(std::ranges::max(gaps) <= 2 * 1000 / 45);
}

TEST_CASE("the first frame that is not finite outlasts the others, with the one before it") {
    Program program(100'000);
    for (std::int64_t step = 0; step < 300; ++step)
        program.show("a", {.step = step, .call = step}, std::vector<float>(4000, step >= 37 ? NAN : 1));
    const std::vector<std::int64_t> steps = program.keptSteps("a");
    CHECK((std::ranges::count(steps, 36) == 1 && std::ranges::count(steps, 37) == 1 && steps.back() == 299));
    CHECK(program.session.library.history().overview("a", 10).value().firstNonFinite == 37);
}

TEST_CASE("a large source does not push out the frames of a small one") {
    Program program(1 << 20);
    for (std::int64_t step = 0; step < 100; ++step) {
        program.show("large", {.step = step, .call = step}, std::vector<float>(20'000));
        program.show("small", {.step = step, .call = step}, {1});
    }
    CHECK(program.keptSteps("small").size() == 100);
}

TEST_CASE("the figures of integers count each in the bin of its own value") {
    const std::vector<std::int32_t> labels{0, 0, 0, 1, 4};
    const live::Figures figures = live::figuresOf(packedTensor(labels.data(), Type::i32, {5}, Memory::host));
    CHECK(figures.histogram == std::array<std::uint8_t, 16>{255, 0, 0, 0, 85, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 85});
}

TEST_CASE("the figures of evenly spread floats are flat, and those of a narrow range are not") {
    const auto histogramOf = [](const std::vector<float>& values) {
        return live::figuresOf(packedTensor(values.data(), Type::f32, {std::ssize(values)}, Memory::host)).histogram;
    };
    std::vector<float> even(100'000);
    for (std::size_t i = 0; i < even.size(); ++i) even[i] = 0.1f + 5.2e-5f * static_cast<float>(i);
    CHECK(std::ranges::min(histogramOf(even)) >= 254);
    CHECK(histogramOf({1, 1, 1, 1.0000002f}) ==
          std::array<std::uint8_t, 16>{255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 85});
}

TEST_CASE("the fullest bin of a frame's figures is 255") {
    std::mt19937 random(GENERATE(range(0U, 60U)));
    std::normal_distribution<double> normal;
    std::vector<double> values(6000);
    for (double& value : values) value = normal(random);
    const Tensor tensor = packedTensor(values.data(), Type::f64, {std::ssize(values)}, Memory::host);
    const auto histogram = live::figuresOf(tensor).histogram;
    CHECK((std::ranges::max(histogram) == 255 && histogram[7] > 100 && histogram[8] > 100));
}

TEST_CASE("the overview has the figures of every frame, and counts the calls that were skipped") {
    Program program(0);
    program.show("a", {.step = 100, .call = 0}, {1, 1, 1, 9});
    program.show("a", {.step = 110, .call = 1}, {-2, INFINITY, 4});
    program.show("a", {.step = 139, .call = 4}, {7});
    const Overview overview = program.session.library.history().overview("a", 4).value();
    CHECK((overview.kept == 0 && overview.skipped == 2 && overview.columns.at(3).skipped == 2));
    const live::Figures first = overview.columns[0].last;
    const live::Figures second = overview.columns[1].figures;
    CHECK((first.min == 1 && first.mean == 3 && first.max == 9 && !first.hasNonFinite));
    CHECK((first.histogram.front() == 255 && first.histogram[7] == 0 && first.histogram.back() == 85));
    CHECK((second.min == -2 && second.mean == 1 && second.max == 4 && second.hasNonFinite));
    CHECK(overview.columns[2].frames == 0);
    CHECK(describeColumn(overview, overview.placeOf(125)).front() == "step 110");
}

TEST_CASE("a window saves its history as a recording, and a browser cannot") {
    const ScratchFolder folder;
    const std::shared_ptr<void> goBack(
        nullptr, [before = std::filesystem::current_path()](void*) { std::filesystem::current_path(before); });
    std::filesystem::current_path(folder.path());
    Program program;
    program.showSquares("a", {1, 2, 5});
    program.show(nameOfRank("a", 1), {.step = 0, .rank = 1}, {7});
    program.play("ctrl+shift+s");
    CHECK(std::filesystem::is_empty(folder.path()));
    program.session.mayWriteFiles = true;
    program.play("ctrl+shift+s");

    Opened recording({.paths = {folder.path() / "history"}});
    CHECK(recording.frame().statistics[0].max == 25);
    recording.play("shift+left");
    CHECK(recording.frame().statistics[0].max == 4);
    recording.play("i");
    CHECK((recording.session.currentSource()->rank == 1 && recording.frame().statistics[0].max == 7));
}

TEST_CASE("of several calls for one step, the last is kept unless an earlier one is not finite") {
    Program program;
    std::int64_t call = 0;
    for (const auto& [step, value] : {std::pair(0, 1.f), {0, 2.f}, {1, INFINITY}, {1, 3.f}, {2, 4.f}})
        program.show("a", {.step = step, .call = call++}, {value});
    CHECK(program.largest("home") == 2);
    program.play("shift+right");
    CHECK(program.frame().infCount() == 1);
}

TEST_CASE("an earlier step replaces those from there on, and another program all unless it resumes") {
    using Steps = std::vector<std::int64_t>;
    Program program;
    program.showSquares("a", {1, 2, 3, 4, 5});
    program.show("a", {.step = 3, .call = 6}, {0});
    CHECK(program.keptSteps("a") == Steps{1, 2, 3});
    program.show("a", {.step = 4, .call = 0, .program = 1}, {0});
    CHECK(program.keptSteps("a") == Steps{1, 2, 3, 4});
    program.show("a", {.step = 68, .call = 68, .program = 2}, {0});
    CHECK(program.keptSteps("a") == Steps{68});
}

TEST_CASE("going to another step thaws a source, and closing a source frees its history") {
    Program program;
    program.showSquares("a", {1, 2});
    program.play("space");
    program.showSquares("a", {3});
    CHECK(program.largest("home") == 1);
    CHECK(program.largest("end") == 9);
    program.act("close");
    CHECK(program.session.library.history().frameBytes() == 0);
}

}  // namespace
}  // namespace cuscope::test
