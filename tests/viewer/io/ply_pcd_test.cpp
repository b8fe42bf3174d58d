#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <string>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;

const std::string floatXyz = "property float x\nproperty float y\nproperty float z\n";

std::string ply(std::string_view format, std::string_view elements, const std::string& body) {
    return fmt::format("ply\nformat {} 1.0\ncomment a test\n{}end_header\n", format, elements) + body;
}

std::string pcd(std::string_view fields, std::int64_t points, std::string_view encoding, const std::string& body) {
    return fmt::format("# .PCD v0.7\nVERSION 0.7\n{}WIDTH 1\nHEIGHT {}\nDATA {}\n", fields, points, encoding) + body;
}

/// As LZF's literal runs, which hold up to 32 bytes each.
std::string compressed(const std::string& data) {
    std::string runs;
    for (std::size_t at = 0; at < data.size(); at += 32) {
        const std::string run = data.substr(at, 32);
        runs += static_cast<char>(run.size() - 1) + run;
    }
    return littleEndian(4, {std::ssize(runs), std::ssize(data)}) + runs;
}

}  // namespace

TEST_CASE("a text PLY's properties are found in any order, among lists and other elements") {
    const Part cloud = readBytes(
        "ply\r\nformat ascii 1.0\r\nelement camera 1\r\nproperty float x\r\nelement vertex 2\r\n"
        "property uchar intensity\r\nproperty float z\r\nproperty list uchar int seen\r\nproperty short y\r\n"
        "property float32 x\r\nelement face 1\r\nproperty list uchar int vertex_indices\r\nend_header\r\n"
        "99\r\n7 3.5 2 8 9 -2 1\r\n\r\n8\t6 0 5 4e0 \r\n3 0 1 1");
    CHECK(cloud.kind() == Kind::points);
    CHECK(cloud.tensor.type == Type::f32);
    CHECK(cloud.view().size == Extent{2});
    CHECK(samplesOf(cloud.view()) == Samples{1, -2, 3.5, 7, 4, 5, 6, 8});
    CHECK_FALSE(cloud.colours);
}

TEST_CASE("a binary PLY is read in either byte order, as f64 where f32 would round") {
    const bool big = GENERATE(false, true);
    const bool list = GENERATE(false, true);
    const auto stored = big ? bigEndian : littleEndian;
    const std::string extra = list ? stored(2, {2, 7, 7}) : stored(2, {7});
    const std::string file = ply(
        big ? "binary_big_endian" : "binary_little_endian",
        fmt::format("element edge 1\nproperty list uchar short ends\nelement vertex 2\nproperty uchar blue\n"
                    "property int x\nproperty {}short extra\nproperty float y\nproperty char z\nproperty uchar red\n"
                    "property uchar green\nelement face 1\nproperty list uchar int vertex_indices\n",
                    list ? "list ushort " : ""),
        bytes({1, 9, 9, 30}) + stored(4, {16777217}) + extra + stored(4, {0x3fc00000}) + bytes({0xff, 10, 20, 60}) +
            stored(4, {-5}) + extra + stored(4, {0x40000000}) + bytes({3, 40, 50, 3}) + stored(4, {0, 1, 1}));
    const Part cloud = readBytes(file);
    CHECK(cloud.tensor.type == Type::f64);
    CHECK(samplesOf(cloud.view()) == Samples{16777217, 1.5, -1, -5, 2, 3});
    CHECK(coloursOf(cloud) == Samples{10, 20, 30, 40, 50, 60});
    requireRobustReading(file, "a.ply");
}

TEST_CASE("a PLY's colours become bytes whether white is 1, 255 or 65535") {
    const auto read = [](std::string_view type, const std::string& colour) {
        const std::string properties = fmt::format("property {0} red\nproperty {0} green\nproperty {0} blue\n", type);
        return coloursOf(readBytes(ply("ascii", "element vertex 1\n" + floatXyz + properties, "0 0 0 " + colour)));
    };
    CHECK(read("float", "1 0.2 0") == Samples{255, 51, 0});
    CHECK(read("float", "255 51 0") == Samples{255, 51, 0});
    CHECK(read("ushort", "65535 13107 0") == Samples{255, 51, 0});
    CHECK(read("int", "1 1 0") == Samples{1, 1, 0});
}

TEST_CASE("a faulty PLY is refused with the line or the record") {
    const std::string two = "element vertex 2\n" + floatXyz;
    CHECK_THROWS_WITH(readBytes(ply("ascii", two, "1 2 3\n4 five 6\n")), mentions("line 10") && mentions("'five'"));
    CHECK_THROWS_WITH(readBytes(ply("ascii", two, "1 2\n4 5 6\n")), mentions("line 9") && mentions("fewer"));
    CHECK_THROWS_WITH(readBytes(ply("ascii", two, "1 2 3\n3 0 1 2\n")), mentions("line 10") && mentions("more"));
    CHECK_THROWS_WITH(readBytes(ply("ascii", two, "1 2 3\n")), mentions("point 2 of the 2"));
    CHECK_THROWS_WITH(readBytes(ply("binary_big_endian", two, std::string(23, 0))), mentions("point 2 of the 2"));
    CHECK_THROWS_WITH(readBytes(ply("ascii", "element vertex 9000000000000000000\n" + floatXyz, "1 2 3\n")),
                      mentions("truncated"));
    CHECK_THROWS_WITH(readBytes(ply("ascii", "element vertex 1\nproperty float x\n", "1\n")), mentions("x, y and z"));
    CHECK_THROWS_WITH(readBytes(ply("ascii", "element vertex 1\nproperty real x\n", "")), mentions("line 5"));
}

TEST_CASE("a PCD's three encodings give the same points, NaN ones too") {
    const std::string fields = "FIELDS x hist y z rgb\nSIZE 4 1 4 4 4\nTYPE F U F F F\nCOUNT 1 2 1 1 1\n";
    const auto floats = [](const std::vector<float>& values) { return bytesOf(values); };
    // The first colour's bits are those of a signalling NaN, and the second's those of 4.2108e+06.
    const std::string first = littleEndian(4, {0xff810203});
    const std::string second = littleEndian(4, {0x4a8080e0});
    const std::string text = pcd(fields, 2, "ascii", "1 9 9 2 3 4286644739\n4 9 9 5 nan 4.2108e+06\n");
    const std::string binary =
        pcd(fields, 2, "binary",
            floats({1}) + "hh" + floats({2, 3}) + first + floats({4}) + "hh" + floats({5, NAN}) + second);
    const std::string packed = pcd(fields, 2, "binary_compressed",
                                   compressed(floats({1, 4}) + "hhhh" + floats({2, 5, 3, NAN}) + first + second));
    for (const std::string& file : {text, binary, packed}) {
        const Part cloud = readBytes(file);
        CHECK(cloud.tensor.type == Type::f32);
        Samples samples = samplesOf(cloud.view());
        CHECK(std::isnan(samples.back()));
        samples.pop_back();
        CHECK(samples == Samples{1, 2, 3, 4, 5});
        CHECK(coloursOf(cloud) == Samples{0x81, 2, 3, 0x80, 0x80, 0xe0});
    }
}

TEST_CASE("a compressed PCD's runs may overlap themselves, reach back 8 KiB, and cross from one field to the next") {
    // 2048 different floats, and copies of them from 8192 bytes back, fill x and y. Then z repeats the last float.
    constexpr int points = 11 * 2048;
    std::vector<float> period(2048);
    std::iota(period.begin(), period.end(), 0.F);
    const std::string runs = compressed(bytesOf(period)).substr(8) +
                             repeated(bytes({0xff, 224 - 9, 0xff}), (8 * points - 8192) / 224) +
                             repeated(bytes({0xc0, 3}), 4 * points / 8);
    const std::string sizes = littleEndian(4, {std::ssize(runs), 12 * points});
    Samples expected;
    for (int i = 0; i < points; ++i) expected.insert(expected.end(), {i % 2048 * 1., i % 2048 * 1., 2047});
    CHECK((samplesOf(readBytes(pcd("FIELDS x y z\n", points, "binary_compressed", sizes + runs)).view()) == expected));

    const std::string tooFar = littleEndian(4, {4, 12}) + bytes({0, 7, 0xc0, 1});
    CHECK_THROWS_WITH(readBytes(pcd("FIELDS x y z\n", 1, "binary_compressed", tooFar)), mentions("before their start"));
}

TEST_CASE("a cut or damaged PCD is refused") {
    const std::string fields = "FIELDS x y z intensity\nSIZE 8 8 8 2\nTYPE F F F U\n";
    const std::string point = bytesOf<double>({5e6 + 0.01, 2, 3}) + littleEndian(2, {700});
    for (const std::string& file :
         {pcd(fields, 1, "binary", point), pcd(fields, 1, "binary_compressed", compressed(point))}) {
        CHECK(samplesOf(readBytes(file).view()) == Samples{5e6 + 0.01, 2, 3, 700});
        requireRobustReading(file, "a.pcd");
    }
    CHECK_THROWS_WITH(readBytes(pcd(fields, 3, "binary", point)), mentions("point 2 of the 3"));
    CHECK_THROWS_WITH(readBytes(pcd(fields, 3, "binary_compressed", compressed(point))), mentions("3 points"));
    CHECK_THROWS_WITH(readBytes(pcd(fields, 1, "ascii", "1 2 ? 4\n")), mentions("line 9"));
    CHECK_THROWS_WITH(readBytes(pcd("FIELDS x y z\nSIZE 4 4\n", 1, "binary", point)), mentions("'SIZE' has 2"));
}

TEST_CASE("a PLY or PCD with no points opens as empty") {
    CHECK(readBytes(ply("ascii", "element vertex 0\n" + floatXyz, "")).view().size.x == 0);
    CHECK(readBytes(pcd("FIELDS x y z\n", 0, "binary_compressed", "")).view().size.x == 0);
}

}  // namespace cuscope::test
