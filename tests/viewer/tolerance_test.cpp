// Tolerances on the command line and in the viewer.
#include <nlohmann/json.hpp>

#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "tests/support/process.hpp"

namespace cuscope::test {
namespace {

constexpr Rgba8 wrongColour = rgba8(255, 64, 48);

/// A square of ones, and a result that differs from it at some positions.
struct Matrices {
    Matrices(int side, const std::map<int, float>& changes) {
        std::vector<float> values(static_cast<std::size_t>(side) * side, 1);
        const std::string shape = fmt::format("({0}, {0})", side);
        expected = saveNpy(folder, "expected.npy", "<f4", shape, values);
        for (const auto& [position, value] : changes) values[position] = value;
        actual = saveNpy(folder, "actual.npy", "<f4", shape, values);
    }

    Arguments with(Arguments flags) const {
        flags.insert(flags.begin(), {actual, "--reference", expected});
        return flags;
    }

    ScratchFolder folder;
    std::string actual;
    std::string expected;
};

TEST_CASE("a tolerance makes a test, which says where it fails") {
    const Matrices pair(8, {{9, 1.5f}, {20, 1.125f}});
    CHECK(runViewer(pair.with({"--rtol", "0.5"})).status == 0);
    CHECK(runViewer(pair.with({"--rtol", "0.25", "--atol", "0.25"})).status == 0);
    const Outcome failed = runViewer(pair.with({"--atol", "0.1", "--info"}));
    CHECK(failed.status == 1);
    CHECK(nlohmann::json::parse(failed.out)["difference"]["wrong"] == 2);
    CHECK_THAT(failed.err, mentions("actual.npy: 2 of 64 elements"));
    CHECK_THAT(failed.err, mentions("all within [1:3, 1:5]"));
    CHECK_THAT(failed.err, mentions("worst ULP error 4.1943e+06 at [1, 1]: 1.5, expected 1"));
    CHECK(runViewer(pair.with({"--atol", "-1"})).status == 2);
    CHECK(runViewer(pair.with({"--equal-nan"})).status == 2);

    const Matrices nan(2, {{0, NAN}});
    CHECK(runViewer({nan.actual, "--reference", nan.actual, "--atol", "1"}).status == 1);
    CHECK(runViewer({nan.actual, "--reference", nan.actual, "--atol", "1", "--equal-nan"}).status == 0);
}

TEST_CASE("one wrong element of a large matrix is a whole pixel, however far it is reduced") {
    const Matrices pair(2048, {{1000 * 2048 + 1500, 0.5f}, {5, 1.0625f}});
    Opened opened(Opened::flags(pair.with({"--atol", "0.1"})));
    opened.session.canvas = {256, 256};
    constexpr int pixel = 1000 / 8 * 256 + 1500 / 8;
    const std::vector<Rgba8> marked = opened.picture().pixels;
    CHECK(marked[pixel] == wrongColour);
    CHECK(std::ranges::count(marked, wrongColour) == 1);

    opened.act("compare", "absolute");
    const std::vector<Rgba8> error = opened.picture().pixels;
    CHECK(error[pixel] == rgba8(255, 255, 255));
    CHECK(error[0] == rgba8(32, 32, 32));

    // The error that is furthest from zero keeps its sign.
    opened.act("compare", "signed");
    const Rgba8 negative = opened.picture().pixels[pixel];
    CHECK((negative >> 16 & 255) > (negative & 255) + 64);
}

TEST_CASE("the picture of a failed test has its worst element, whatever the shape") {
    const auto [shape, count, position] =
        GENERATE(table<std::string, int, int>({{"(8, 64, 64)", 8 * 4096, 6 * 4096 + 9},
                                               {"(4, 8, 16, 16)", 8192, 8000},
                                               {"(60, 60, 8)", 28800, 1470},
                                               {"(50, 3)", 150, 70}}));
    const ScratchFolder folder;
    std::vector<float> values(count, 1);
    const std::string expected = saveNpy(folder, "expected.npy", "<f4", shape, values);
    values[position] = GENERATE(2.f, NAN);
    Opened opened(
        Opened::flags({saveNpy(folder, "actual.npy", "<f4", shape, values), "--reference", expected, "--atol", "0.1"}));
    CAPTURE(shape);
    CHECK(std::ranges::count(opened.picture().pixels, wrongColour) > 0);
}

TEST_CASE("a key goes from the worst element to the next, whose values can be read as they are stored") {
    const Matrices pair(64, {{64 * 10 + 3, 1.5f}, {64 * 50 + 40, -2.f}, {0, 1.0625f}});
    Opened opened(Opened::flags(pair.with({"--atol", "0.1"})));
    opened.asInWindow().play("shift+j");
    CHECK(opened.probeAt({200, 150}) == "[50, 40] | source -2 | reference 1 | wrong 1");
    opened.play("shift+j shift+h shift+t");
    CHECK(opened.probeAt({200, 150}) == "[10, 3] | source 0x3fc00000 | reference 0x3f800000 | error 4194304");
    CHECK_THAT(opened.labelText(" "), mentions("0x3fc00000"));
    opened.play("shift+h shift+j");
    CHECK_THAT(opened.probeAt({200, 150}), mentions("source 0 01111111 10000000000000000000000 |"));
    CHECK(opened.session.notice.value().text == "No other element is wrong");
}

TEST_CASE("a cell has enough digits to tell a value from its reference") {
    const Matrices pair(64, {{70, 1.0000001f}});
    Opened opened(Opened::flags(pair.with({"--atol", "0"})));
    opened.asInWindow().play("shift+j");
    CHECK_THAT(opened.labelText(" "), mentions("1.0000001"));
}

TEST_CASE("a grid has a line at each multiple of the user's tile, and a ring marks the worst element") {
    const Matrices pair(100, {{100 * 20 + 70, 2.f}});
    Opened opened(Opened::flags(pair.with({"--atol", "0", "--style", "grid.width=32", "--style", "grid.height=64"})));
    opened.session.canvas = {200, 200};
    opened.labelText();
    const viewer::Overlay& overlay = opened.session.pane().overlay();
    std::vector<std::array<double, 4>> lines;
    for (const auto& line : overlay.lines) lines.push_back({line.from.x, line.from.y, line.to.x, line.to.y});
    CHECK(lines == decltype(lines){{64, 0, 64, 200}, {128, 0, 128, 200}, {192, 0, 192, 200}, {0, 128, 200, 128}});
    CHECK(overlay.rings == std::vector{glm::dvec2(141, 41)});
}

}  // namespace
}  // namespace cuscope::test
