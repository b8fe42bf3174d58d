// Tensors of any shape in a pane: first views, axes, tiles and the probe.
#include <numeric>

#include "kernels/src/label_shader.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "tests/support/pixels.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

/// Each element is `first` plus its position.
std::string saveCounting(const ScratchFolder& folder, const Index& shape, float first = 0) {
    const Tensor tensor{nullptr, Type::f32, shape};
    std::vector<float> samples(elementCount(tensor));
    std::iota(samples.begin(), samples.end(), first);
    return saveNpy(folder, "a.npy", "<f4", shapeText(tensor), samples);
}

TEST_CASE("a window's first view follows the shape, and an output keeps the reading") {
    using Tiled = std::vector<std::size_t>;
    const auto [shape, axes, tiled, asRead] = GENERATE(table<Index, std::string, Tiled, std::string>({
        {{8, 64, 14, 14}, "n channel h w", {1}, "ndhw"},
        {{1, 64, 14, 14}, "n channel h w", {1}, "ndhw"},
        {{2, 4, 16, 16}, "n channel h w", {1}, "nchw"},
        {{64, 64, 3, 3}, "out in h w", {0, 1}, "nhwc"},
        {{2, 512, 5, 5}, "n channel h w", {1}, "ndhw"},
        {{64, 3, 3, 3}, "nchw", {0}, "nhwc"},
        {{8, 3, 16, 16}, "nchw", {0}, "nchw"},
        {{64, 256, 1, 1}, "hwjk", {}, "nhwc"},
        {{1, 197, 768}, "nhw", {}, "nhw"},
        {{1, 1000}, "nw", {}, "nw"},
        {{32, 32, 32}, "dhw", {}, "dhw"},
        {{2, 3, 3, 8, 10}, "mnchw", {1}, "mnchw"},
        {{100, 3}, "pc", {}, "pc"},
    }));
    const ScratchFolder folder;
    Opened opened({{saveCounting(folder, shape)}});
    CHECK(opened.frame().axes.text() == asRead);
    const Reading& reading = opened.asInWindow().play().subject().reading;
    CHECK(reading.axes.text() == axes);
    CHECK(reading.tiled == tiled);
    CHECK(opened.frame().tensor.data == opened.session.currentSource()->frame->tensor.data);
}

TEST_CASE("--index holds in a first view") {
    const ScratchFolder folder;
    Opened opened(Opened::flags({saveCounting(folder, {4, 9, 6, 6}), "--index", "3"}));
    const Reading& reading = opened.asInWindow().play().subject().reading;
    CHECK((reading.position[0] == 3 && reading.isTiled(1)));
}

TEST_CASE("rows that sum to one are attention, as a grid of heads") {
    const ScratchFolder folder;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(1, 3, 8, 8)", std::vector(192, 0.125f))}});
    CHECK(opened.asInWindow().play().subject().reading.axes.text() == "n head h w");
    CHECK(opened.labelText(",") == "0,1,2,");
}

TEST_CASE("the probe gives the index as Python does, under any tiles and axes") {
    const ScratchFolder folder;
    Opened opened({{saveCounting(folder, {2, 9, 6, 6})}});
    opened.asInWindow().session.canvas = {288, 288};

    // Three tiles of six texels and two gaps make 20 texels, of 10 pixels each, within margins of 44.
    CHECK(opened.probeAt({139, 199}) == "[0, 7, 1, 2] 260");
    CHECK(opened.probeAt({109, 199}).empty());
    opened.play("pagedown");
    CHECK(opened.probeAt({139, 199}) == "[1, 7, 1, 2] 584");

    // Two rows of nine tiles are 62 by 13 texels.
    opened.act("tile", "n", true);
    opened.session.canvas = {708, 218};
    CHECK(opened.probeAt({629, 119}) == "[1, 8, 0, 2] 614");

    opened.act("tile", "n", false), opened.act("tile", "channel", false), opened.act("indices", 0, 4);
    opened.session.canvas = {60, 60};
    CHECK(opened.probeAt({15, 25}) == "[0, 4, 2, 1] 157");
    opened.act("role", 2, "w");
    CHECK(opened.probeAt({15, 25}) == "[0, 4, 1, 2] 152");
    opened.act("role", 1, "h");
    CHECK(opened.play().subject().reading.axes.text() == "nhwi");
    CHECK_THROWS_WITH(opened.act("axes", "hw"), mentions("has 4 axes"));
    CHECK_THROWS_WITH(opened.act("indices", 2), mentions("outside the axis n"));
}

TEST_CASE("tiles have one range, or one each") {
    const ScratchFolder folder;
    Opened opened(Opened::flags({saveNpy(folder, "a.npy", "<f4", "(2, 1, 2)", std::vector{10.f, 11.f, 12.f, 20.f}),
                                 "--axes", "nhw", "--mode", "grid"}));
    opened.session.canvas = {2, 3};
    const auto greys = [&] {
        const Picture picture = opened.picture();
        return std::vector{byteOf(picture.at(0, 0), 0), byteOf(picture.at(1, 0), 0), byteOf(picture.at(0, 2), 0),
                           byteOf(picture.at(1, 2), 0)};
    };
    CHECK(greys() == std::vector{0, 26, 51, 255});
    opened.act("range-per-tile", true);
    CHECK(greys() == std::vector{0, 255, 0, 255});
}

TEST_CASE("--channels and the arrow keys choose among many channels") {
    const ScratchFolder folder;
    Opened opened(
        Opened::flags({saveCounting(folder, {7, 1, 2}), "--axes", "chw", "--range", "0,255", "--channels", "6,0,2"}));
    opened.session.canvas = {2, 1};
    CHECK(opened.picture().pixels == std::vector{rgba8(12, 0, 4), rgba8(13, 1, 5)});
    CHECK(opened.probeAt({1, 0}) == "[:, 0, 1] 6: 13 0: 1 2: 5");
    opened.play("right right right right right right");
    CHECK(opened.picture().at(1, 0) == rgba8(11, 11, 11));
}

TEST_CASE("one axis is a plot that loses no spike, and the probe finds it") {
    const ScratchFolder folder;
    std::vector<float> samples(200'000);
    samples[123'457] = 8;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(200000,)", samples)}});
    opened.asInWindow().session.canvas = {800, 400};
    const Picture picture = opened.picture();
    int column = 0;
    while (column < 800 && picture.at(column, 100) != accentColour) ++column;
    CHECK(opened.probeAt({column, 100}) == "[123457] 8");
    CHECK_THAT(opened.labelText(","), mentions("0,50000,100000,150000,0,2,4,6,8,"));
}

TEST_CASE("axes that cannot be shown are taken back") {
    const ScratchFolder folder;
    Opened opened({{saveNpy(folder, "a.npy", "|u1", "(1100000,)", std::vector<char>(1'100'000))}});
    opened.act("role", 0, "c");
    CHECK(opened.frame().axes.text() == "w");
    CHECK_THAT(opened.session.notice.value().text, mentions("channels"));
}

TEST_CASE("a scalar is a number") {
    const ScratchFolder folder;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "()", std::vector{2.625f})}});
    CHECK(opened.asInWindow().labelText() == "2.625");
}

TEST_CASE("a number is large only in a pane that has room for all its digits") {
    using Style = viewer::Overlay::Label::Style;
    const auto [width, style] = GENERATE(table<int, Style>({{800, Style::large}, {250, Style::bare}}));
    const ScratchFolder folder;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "()", std::vector{1.2345678e-20f})}});
    opened.asInWindow().session.canvas = {width, 400};
    CHECK(opened.labelText() == "1.2345678e-20");
    CHECK(opened.session.pane().overlay().labels.at(0).style == style);
}

TEST_CASE("a plot's ticks tell a narrow range apart, also on a log scale") {
    const ScratchFolder folder;
    const std::string path = saveNpy(folder, "a.npy", "<f8", "(3,)", std::vector{1000.0, 1000.005, 1000.01});
    Opened opened(Opened::flags(GENERATE(false, true) ? std::vector<std::string>{path, "--log"} : std::vector{path}));
    CHECK_THAT(opened.asInWindow().labelText(), mentions("1000.00"));
}

TEST_CASE("a region's mean has the digits for its own range, whatever lies outside it") {
    const ScratchFolder folder;
    const std::vector values{1000.0, 1000.002, 0.0, 1000.004, 1000.01, 0.0};
    Opened opened(Opened::flags({saveNpy(folder, "a.npy", "<f8", "(2, 3)", values), "--region", "0,0,2,2"}));
    CHECK_THAT(opened.asInWindow().labelText(), mentions("mean 1000.004"));
}

TEST_CASE("signed data is centred on zero, and one outlier does not blank it") {
    const ScratchFolder folder;
    std::vector<float> samples(100 * 100);
    for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] = 1e-4f * static_cast<float>(static_cast<int>(i % 3) - 1);
    samples.back() = 50;
    Opened opened({{saveNpy(folder, "a.npy", "<f4", "(100, 100)", samples)}});
    opened.asInWindow().session.canvas = {100, 100};
    const Picture picture = opened.picture();
    CHECK(std::vector{picture.at(0, 0), picture.at(1, 0), picture.at(2, 0)} ==
          std::vector{rgba8(0x12, 0x3f, 0x8c), rgba8(0xf5, 0xf5, 0xf5), rgba8(0x8f, 0x10, 0x20)});
}

TEST_CASE("a mask of small ids has a colour for each") {
    const ScratchFolder folder;
    Opened opened({{saveNpy(folder, "a.npy", "<i8", "(2, 2)", std::vector<std::int64_t>{0, 1, 2, 7})}});
    opened.asInWindow().session.canvas = {2, 2};
    CHECK(opened.picture().pixels == std::vector{rgba8(0, 0, 0), labelColour(1), labelColour(2), labelColour(7)});
    opened.play("n");
    CHECK(opened.picture().at(1, 1) == rgba8(255, 255, 255));
}

TEST_CASE("a very thin matrix is stretched, until zooming has made its texels square") {
    const ScratchFolder folder;
    Opened opened({{saveCounting(folder, {5, 1200})}});
    CHECK(opened.probeAt({200, 100}).empty());
    CHECK_THAT(opened.asInWindow().probeAt({200, 80}), mentions("[0, 601]"));
    CHECK_THAT(opened.probeAt({200, 220}), mentions("[4, 601]"));
    opened.session.cursor.reset();
    opened.act("zoom-to", 50);
    CHECK_THAT(opened.probeAt({260, 90}), mentions("[1, 601]"));
}

TEST_CASE("a complex number is probed whole, beside the part that is shown") {
    const ScratchFolder folder;
    Opened opened({{saveNpy(folder, "a.npy", "<c8", "(1, 2)", std::vector{3.f, -4.f, 0.f, 2.f})}});
    opened.session.canvas = {2, 1};
    CHECK(opened.probeAt({0, 0}) == "[0, 0] 3-4j | magnitude 5");
    opened.act("complex", "imaginary");
    CHECK(opened.probeAt({0, 0}) == "[0, 0] 3-4j | imaginary -4");
    opened.act("complex", "phase");
    CHECK(opened.probeAt({1, 0}) == "[0, 1] 0+2j | phase 1.5707964");
    CHECK(opened.play().display().colormap == Colormap::twilight);
}

TEST_CASE("side by side, the source's labels are not on the reference") {
    const ScratchFolder folder;
    const std::string image = savePlainPng(folder / "a.png", {2, 1}, rgba8(9, 9, 9));
    const std::string mask = saveNpy(folder, "mask.npy", "|u1", "(1, 2)", std::vector<char>{0, 1});
    Opened opened(Opened::flags({image, "--reference", image, "--labels", mask, "--compare", "side-by-side"}));
    opened.session.canvas = {4, 1};
    const std::vector expected{rgba8(9, 9, 9), labelColour(1), rgba8(9, 9, 9), rgba8(9, 9, 9)};
    CHECK(opened.picture().pixels == expected);
    CHECK(opened.picture(false).pixels == expected);
}

}  // namespace
}  // namespace cuscope::test
