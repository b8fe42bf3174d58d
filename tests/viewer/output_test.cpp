// The program with --output.
#include <cstring>

#include "kernels/src/tone.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_files.hpp"

namespace cuscope::test {
namespace {

constexpr Rgba8 red = rgba8(200, 10, 20);
constexpr Rgba8 green = rgba8(10, 100, 20);

Picture render(Arguments arguments) {
    const ScratchFolder folder;
    arguments.insert(arguments.end(), {"--output", folder / "out.png"});
    const Outcome outcome = runViewer(arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    return loadPng(folder / "out.png");
}

TEST_CASE("an 8-bit PNG comes back with every sample equal") {
    const auto [size, channels] =
        GENERATE(std::pair(Extent{1, 1}, 4), std::pair(Extent{37, 21}, 1), std::pair(Extent{37, 21}, 2),
                 std::pair(Extent{333, 7}, 3), std::pair(Extent{257, 129}, 4), std::pair(Extent{64, 64}, 3));
    const ScratchFolder folder;
    const FilePath input = folder / u8"a b \u65e5\u672c {}%s.png";
    savePng(input, size, channels, noise<std::uint8_t>(size.count() * channels).data());
    const Picture output = render({input});
    CHECK(output.size == size);
    CHECK(levelsApart(output.pixels, loadPng(input).pixels) == 0);
}

TEST_CASE("a reduced view is the mean of each block") {
    const ScratchFolder folder;
    const std::vector<std::uint8_t> samples = noise<std::uint8_t>(90 * 60);
    const std::string input = savePng(folder / "in.png", {90, 60}, 1, samples.data());
    std::vector<Rgba8> expected;
    for (int i = 0; i < 30 * 30; ++i) {
        const int row = i / 30 - 5;
        unsigned sum = 4;
        for (int k = 0; k < 9 && row >= 0 && row < 20; ++k)
            sum += samples[(3 * row + k / 3) * 90 + 3 * (i % 30) + k % 3];
        expected.push_back(row >= 0 && row < 20 ? rgba8(sum / 9, sum / 9, sum / 9) : 0);
    }
    CHECK(levelsApart(render({input, "--size", "30x30"}).pixels, expected) == 0);
}

TEST_CASE("an image wider than any GL texture displays, and is written 1:1") {
    constexpr Extent size{40000, 2000};
    const ScratchFolder folder;
    std::vector<std::uint8_t> samples(size.count());
    for (std::int64_t i = 0; i < size.count(); ++i)
        samples[i] = static_cast<std::uint8_t>(i % size.x / 200 + i / size.x % 2 * 10);
    const std::string input = savePng(folder / "wide.png", size, 1, samples.data());

    const Picture fitted = render({input, "--size", "1000x50"});
    CHECK(fitted.at(0, 0) == rgba8(5, 5, 5));
    CHECK(fitted.at(999, 49) == rgba8(204, 204, 204));

    const Picture whole = render({input});
    REQUIRE(whole.size == size);
    CHECK(std::equal(samples.begin(), samples.end(), whole.pixels.begin(),
                     [](unsigned v, Rgba8 p) { return p == rgba8(v, v, v); }));
}

TEST_CASE("keys and display flags change the output") {
    const ScratchFolder folder;
    const std::string first = savePlainPng(folder / "first.png", {4, 4}, red);
    const std::string second = savePlainPng(folder / "second.png", {3, 2}, green);
    CHECK(render({first, second, "--keys", "2 e E"}).pixels == std::vector(6, rgba8(20, 200, 40)));
    CHECK(render({first, second, "--keys", "down up right right", "--range", "-10,41"}).at(0, 0) ==
          rgba8(100, 100, 100));
    CHECK(render({second, "--exposure", "-1"}).at(0, 0) == rgba8(5, 50, 10));
    CHECK(render({first, "--keys", "d n", "--colormap", "viridis"}).at(0, 0) == rgba8(253, 231, 37));
}

TEST_CASE("the default range follows the type and the values, and non-finite values are marked") {
    const ScratchFolder folder;
    const auto greys = [&](const std::string& type, const auto& samples) {
        std::vector<int> levels;
        for (const Rgba8 pixel : render({saveNpy(folder, "a.npy", type, "(3,)", samples)}).pixels)
            levels.push_back(byteOf(pixel, 1));
        return levels;
    };
    CHECK(greys("<f4", std::vector{0.2f, 0.4f, 0.8f}) == std::vector{51, 102, 204});
    CHECK(greys("<i2", std::vector<std::int16_t>{-100, 0, 400}) == std::vector{0, 51, 255});
    CHECK(greys("<f8", std::vector{7.0, 7.0, 7.0}) == std::vector{255, 255, 255});
    CHECK(render({saveNpy(folder, "a.npy", "<f4", "(4,)", std::vector{10.f, NAN, 20.f, INFINITY})}).pixels ==
          std::vector{rgba8(0, 0, 0), nanColour, rgba8(255, 255, 255), infinityColour});
    CHECK(render({saveNpy(folder, "a.npy", "<f4", "(2,)", std::vector{NAN, NAN})}).pixels == std::vector(2, nanColour));
}

TEST_CASE("alpha that is zero everywhere is ignored") {
    const ScratchFolder folder;
    CHECK(render({savePlainPng(folder / "a.png", {2, 2}, red & 0xffffffU)}).at(1, 1) == red);
    const std::uint8_t greyAndAlpha[] = {77, 0};
    CHECK(render({savePng(folder / "b.png", {1, 1}, 2, greyAndAlpha)}).at(0, 0) == rgba8(77, 77, 77));
}

TEST_CASE("a batch shows one image, or all as a grid") {
    const ScratchFolder folder;
    std::vector<std::uint8_t> samples;
    for (int item = 1; item <= 3; ++item) samples.insert(samples.end(), 8 * 8 * 3, 10 * item);
    const std::string batch = saveNpy(folder, "batch.npy", "|u1", "(3, 8, 8, 3)", samples);
    CHECK(render({batch, "--keys", "pagedown"}).pixels == std::vector(64, rgba8(20, 20, 20)));
    const Picture grid = render({batch, "--mode", "grid"});
    REQUIRE(grid.size == Extent{17, 17});
    CHECK(std::vector{grid.at(0, 0), grid.at(8, 0), grid.at(9, 0), grid.at(0, 9), grid.at(9, 9)} ==
          std::vector{rgba8(10, 10, 10), 0U, rgba8(20, 20, 20), rgba8(30, 30, 30), 0U});
}

TEST_CASE("a comparison is shown as its error, or side by side") {
    const ScratchFolder folder;
    const std::string source = savePlainPng(folder / "source.png", {2, 1}, red);
    const std::string reference = savePlainPng(folder / "reference.png", {2, 1}, green);
    CHECK(render({source, "--reference", reference, "--range", "0,255"}).at(0, 0) == rgba8(190, 90, 0));
    CHECK(render({source, "--reference", reference, "--compare", "side-by-side"}).pixels ==
          std::vector{red, red, green, green});

    REQUIRE(runViewer({source, reference, "--keys", "shift+2 shift+m", "--output", folder / "error.npy"}).status == 0);
    const std::string file = contentsOf(folder / "error.npy");
    CHECK_THAT(file, mentions("(1, 2, 4)"));
    std::vector<float> errors(4);
    std::memcpy(errors.data(), file.data() + file.size() - 16, 16);
    CHECK(errors == std::vector<float>{190, -90, 0, 0});
}

TEST_CASE("a difference in alpha alone is visible") {
    const ScratchFolder folder;
    const std::string reference = savePlainPng(folder / "reference.png", {2, 1}, red);
    CHECK(render({savePlainPng(folder / "a.png", {2, 1}, red & 0x80ffffffU), "--reference", reference}).at(0, 0) ==
          rgba8(255, 255, 255));
}

TEST_CASE("a slice's values are written as they are, across any axis and whatever the spacing") {
    const ScratchFolder folder;
    const std::string volume = folder.write("a.nrrd",
                                            "NRRD0004\ntype: float\ndimension: 3\nsizes: 2 2 3\nspacings: 1 1.3 "
                                            "5\nencoding: ascii\n\n0 1 2 3 4 5 6 7 8 9 10 11\n");
    REQUIRE(runViewer({volume, "--keys", "x", "--slice", "0", "--output", folder / "a.npy"}).status == 0);
    const std::string file = contentsOf(folder / "a.npy");
    CHECK_THAT(file, mentions("(3, 2)"));
    std::vector<float> values(6);
    std::memcpy(values.data(), file.data() + file.size() - 24, 24);
    CHECK(values == std::vector<float>{0, 2, 4, 6, 8, 10});
    CHECK(runViewer({volume, "--slice", "3", "--output", folder / "a.npy"}).status == 2);
    CHECK(runViewer({volume, "--labels", folder / "absent.npy", "--info"}).status == 2);
}

TEST_CASE("a raw NV12 frame is shown in colour") {
    const ScratchFolder folder;
    // Red in BT.601 is Y 81, Cb 90, Cr 240.
    const std::string frame = folder.write("frame.yuv", "QQ..QQ..Z\xf0..");
    CHECK(levelsApart(render({frame, "--raw", "2x2:nv12", "--pitch", "4", "--ycbcr", "bt601"}).pixels,
                      std::vector(4, rgba8(255, 0, 0))) <= 1);
}

TEST_CASE("the demo draws a coloured surface, the same as on the CPU") {
    const Picture picture = render({"--demo", "--size", "320x200"});
    CHECK(picture.at(0, 0) == 0);
    CHECK(byteOf(picture.at(160, 100), 3) == 255);
    std::vector<Rgba8> colours = picture.pixels;
    std::sort(colours.begin(), colours.end());
    CHECK(std::unique(colours.begin(), colours.end()) - colours.begin() > 2000);

    // A vertex that differs in its last bit can move the edge of a crest by a pixel.
    const Picture onCpu = render({"--demo", "--size", "320x200", "--backend", "cpu"});
    int apart = 0;
    for (std::size_t i = 0; i < onCpu.pixels.size(); ++i)
        apart += levelsApart({picture.pixels[i]}, {onCpu.pixels[i]}) > 1 ? 1 : 0;
    CHECK(apart <= 20);
}

}  // namespace
}  // namespace cuscope::test
