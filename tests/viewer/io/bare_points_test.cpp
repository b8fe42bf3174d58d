#include <fmt/format.h>

#include <cmath>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;

Part readText(std::string_view text) { return readBytes(text, "cloud.txt"); }

/// A turn of a lidar: x, y, z, intensity, ring and time, of which each point has the first `width`.
std::vector<float> sweep(int width, int points = 120) {
    std::vector<float> values;
    for (int i = 0; i < points; ++i) {
        const auto f = static_cast<float>(i);
        const std::vector<float> point{20 * std::cos(f),      20 * std::sin(f),   f / 200 - 2,
                                       std::fmod(f, 7.f) / 8, std::fmod(f, 32.f), -1};
        values.insert(values.end(), point.begin(), point.begin() + width);
    }
    return values;
}

}  // namespace

TEST_CASE("text points are the same however they are written") {
    const std::string text =
        GENERATE("5000000.01 2 -3\n4 5.5 6", "  5000000.01   2\t-3 \r\n\r\n4\t\t5.5 +6\r\n",
                 "5000000.01 2 -3\r4 5.5 6\r", "5000000.01, 2, -3,\n,,,\n4, 5.5, 6,\n", "5000000,01;2;-3\n4;5,5;6\n",
                 "5000000,01 2 -3\n4 5,5 6\n", "\xef\xbb\xbf\"X\",\"Y\",\"Z\"\n\"5000000.01\",\"2\",\"-3\"\n4,5.5,6\n",
                 "# x y z in metres\n5000000.01 2 -3 # first\n// second\n4 5.5 6\n", "2\n5000000.01 2 -3\n4 5.5 6\n",
                 "1\n5000000.01 2 -3\n1\n4 5.5 6\n", "Survey of 2024\na b c\n5000000.01 2 -3\n4 5.5 6\n",
                 "id,Z (m),note,y,x\n1,-3,\"a, b\",2,5000000.01\n2,6,,5.5,4\n", "//Z Y X\n-3 2 5000000.01\n6 5.5 4\n",
                 "point name\tx\ty\tz\nold oak\t5000000.01\t2\t-3\ngate\t4\t5.5\t6\n");
    CAPTURE(text);
    CHECK(samplesOf(readText(text).view()) == Samples{5000000.01, 2, -3, 4, 5.5, 6});
}

TEST_CASE("text columns after z are intensity and colour by name, or else by custom") {
    CHECK(samplesOf(readText("1 2 3 0.5").view()) == Samples{1, 2, 3, 0.5});
    CHECK(coloursOf(readText("1 2 3 10 20 30")) == Samples{10, 20, 30});
    CHECK(coloursOf(readText("x y z b g r\n1 2 3 0 0.2 1")) == Samples{255, 51, 0});
    const Part pts = readText("1\n1 2 3 -900 10 20 30");
    CHECK(samplesOf(pts.view()) == Samples{1, 2, 3, -900});
    CHECK(coloursOf(pts) == Samples{10, 20, 30});
    const Part normals = readText("1 2 3 0 0.6 -0.8");
    CHECK(normals.channels() == 3);
    CHECK_FALSE(normals.colours);
}

TEST_CASE("a bad row of text is refused with its line") {
    CHECK_THROWS_WITH(readText("# c\n1 2 3\n\n4 five 6\n"), mentions("line 4") && mentions("'five' in column 2"));
    CHECK_THROWS_WITH(readText("1 2 oops\n4 5 6\n"), mentions("line 1"));
    CHECK_THROWS_WITH(readText("1 2\n4 5\n"), mentions("line 1"));
    CHECK_THROWS_WITH(readText("oops,2,3,4\n5,6,7,8\n"), mentions("line 1"));
    CHECK_THROWS_WITH(readText("1,2,3\n4,5\n"), mentions("line 2"));
    CHECK_THROWS_WITH(readText("x,y,z\n1,5,2,5,3,5\n"), mentions("line 2"));
    CHECK_THROWS_WITH(readText("3\n1 2 3\n"), mentions("point 2 of the 3"));
}

TEST_CASE("a long cloud keeps its order, and its line numbers, across the reader's blocks") {
    std::string text;
    std::vector<float> values;
    for (int i = 0; i < 9000; ++i) {
        text += fmt::format("{} 1 2 3\r\n", i);
        values.insert(values.end(), {static_cast<float>(i), 1, 2, 3});
    }
    const Samples expected(values.begin(), values.end());
    CHECK(samplesOf(readText(text).view()) == expected);
    CHECK(samplesOf(readBytes(bytesOf(values), "a.bin").view()) == expected);
    CHECK_THROWS_WITH(readText(text + "1 2\r\n"), mentions("line 9001"));
}

TEST_CASE("a .bin is four floats a point, whatever its first two bytes") {
    std::string file = bytesOf<float>({1, 2, 3, 4});
    file.replace(0, 2, "BM");
    CHECK(samplesOf(readBytes(file, "a.bin").view()) == Samples{1 + 0x4d42 * 0x1p-23, 2, 3, 4});
    CHECK_THROWS_WITH(readBytes(std::string(60, 0), "a.bin"), mentions("--as points --raw 5x3:f32"));
    CHECK(readBytes(std::string(80, 0), "sweep.pcd.bin").view().size.x == 4);
}

TEST_CASE("a .bin whose size fits several widths is read at the one that its values show") {
    const int width = GENERATE(4, 5, 6);
    const Part cloud = readBytes(bytesOf(sweep(width)), "a.bin");
    const std::vector<float> expected = sweep(4);
    CHECK(elementsOf(cloud) == Samples(expected.begin(), expected.end()));
    CHECK(cloud.note.empty() == (width == 4));
}

TEST_CASE("a .bin of six floats may end in colours") {
    std::vector<float> values;
    Samples colours;
    for (int i = 0; i < 60; ++i) {
        values.insert(values.end(), {-1, 2, 0.5f, 200, 100, static_cast<float>(50 + i)});
        colours.insert(colours.end(), {200, 100, 50. + i});
    }
    const Part cloud = readBytes(bytesOf(values), "a.bin");
    CHECK(cloud.channels() == 3);
    CHECK(coloursOf(cloud) == colours);
}

TEST_CASE("a .bin of a doubtful width names --raw") {
    CHECK_THAT(readBytes(std::string(800, 0), "a.bin").note, mentions("--as points --raw 5x40:f32"));
    CHECK_THROWS_WITH(readBytes(bytesOf(sweep(3)), "a.bin"), mentions("--as points --raw 3x120:f32"));
    CHECK_THROWS_WITH(readBytes(bytesOf(sweep(5)).substr(0, 2384), "a.bin"), mentions("points of 5 floats"));
}

TEST_CASE("unnamed values from 0 to 1 are colours, unless they could all be normals") {
    CHECK(coloursOf(readText("1 2 3 0 0.2 1\n1 2 3 0.2 0.2 0.2")) == Samples{0, 51, 255, 51, 51, 51});
    CHECK_FALSE(readText("1 2 3 0 0.6 0.8").colours);
    CHECK(coloursOf(readBytes("1 2 3 0 0.6 0.8\n1 2 3 1 0 0", "a.xyzrgb")) == Samples{0, 153, 204, 255, 0, 0});
    CHECK_FALSE(readBytes("1 2 3 0.2 0.2 0.2", "a.xyzn").colours);
}

TEST_CASE("a Gaussian splat has the colour of its constant harmonic") {
    const std::string header =
        "ply\nformat ascii 1.0\nelement vertex 2\nproperty float height\nproperty float x\nproperty float y\n"
        "property float z\nproperty float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\nend_header\n";
    // A level of 0.2 is (0.2 - 0.5) * 2 sqrt(pi).
    const Part splats = readBytes(header + "9 1 2 3 1.772454 -1.063472 -1.772454\n9 4 5 6 20 -20 1.063472\n");
    CHECK(elementsOf(splats) == Samples{1, 2, 3, 4, 5, 6});
    CHECK(coloursOf(splats) == Samples{255, 51, 0, 255, 0, 204});
}

TEST_CASE("a raw dump's rows are points of any record size") {
    const std::string file = bytesOf<std::int16_t>({1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
    const auto read = [&](std::string_view shape, std::int64_t pitch) {
        return samplesOf(
            readBytes(file, {}, {.kind = Kind::points, .raw = io::parseRawShape(shape), .pitch = pitch}).view());
    };
    CHECK(read("5x3:i16", 0) == Samples{1, 2, 3, 4, 6, 7, 8, 9, 11, 12, 13, 14});
    CHECK(read("3x3:i16", 12) == Samples{1, 2, 3, 7, 8, 9, 13, 14, 15});
}

TEST_CASE("text or a .bin with no points opens as empty") {
    for (const char* text : {"", "x,y,z\n", "0\n", "# nothing seen\n"}) CHECK(readText(text).view().size.x == 0);
    CHECK(readBytes("", "a.bin").view().size.x == 0);
}

TEST_CASE("a folder's clouds are picked, but not its notes") {
    for (const char* name : {"a.ply", "a.pcd", "a.xyz", "a.pts", "000001.bin"}) CHECK(io::hasKnownExtension(name));
    for (const char* name : {"times.txt", "labels.CSV"}) CHECK_FALSE(io::hasKnownExtension(name));
}

}  // namespace cuscope::test
