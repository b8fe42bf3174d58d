#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/container_files.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::parseRawShape;
using io::readBytes;

/// A NumPy file of zeros. `code` is its type, of one byte.
Part readShape(const std::vector<std::int64_t>& shape, const io::ReadOptions& options = {}, const char* code = "'i1'") {
    const Tensor array{.shape = shape};
    return readBytes(npyFile(code, shapeText(array), std::string(elementCount(array), '\0')), {}, options);
}

/// As "items kind WxHxD,C".
std::string summary(const std::vector<std::int64_t>& shape, const io::ReadOptions& options = {}) {
    const Part part = readShape(shape, options);
    const char* kind = part.kind() == Kind::image ? "image" : part.kind() == Kind::volume ? "volume" : "points";
    const Extent size = part.view().size;
    return fmt::format("{} {} {}x{}x{},{}", part.length("n"), kind, size.x, size.y, size.z, part.channels());
}

}  // namespace

TEST_CASE("an array's shape says what it is") {
    CHECK(summary({}) == "1 image 1x1x1,1");
    CHECK(summary({9}) == "1 image 9x1x1,1");
    CHECK(summary({9, 3}) == "1 points 9x1x1,3");
    CHECK(summary({1, 5, 4}) == "1 points 5x1x1,4");
    CHECK(summary({4, 4}) == "1 image 4x4x1,1");
    CHECK(summary({9, 2}) == "1 image 2x9x1,1");
    CHECK(summary({8, 9, 3}) == "1 image 9x8x1,3");
    CHECK(summary({3, 9, 4}) == "1 image 9x3x1,4");
    CHECK(summary({1, 1, 3, 8, 9}) == "1 image 9x8x1,3");
    CHECK(summary({7, 8, 9}) == "1 volume 9x8x7,1");
    CHECK(summary({6, 8, 9, 3}) == "6 image 9x8x1,3");
    CHECK(summary({6, 1, 8, 9}) == "6 image 9x8x1,1");
    CHECK(summary({2, 7, 8, 9}) == "2 volume 9x8x7,1");
    CHECK(layoutOf(readShape({3, 300, 451})) == "chw (3, 300, 451)");
    CHECK(readShape({8, 9}).guessed);
    CHECK_FALSE(readShape({8, 9}, {.kind = Kind::image}).guessed);
}

TEST_CASE("a kind or a layout changes how an array is read") {
    CHECK(summary({9, 3}, {.kind = Kind::image}) == "1 image 3x9x1,1");
    CHECK(summary({7, 8, 9}, {.kind = Kind::image}) == "7 image 9x8x1,1");
    CHECK(summary({3, 8, 9}, {.kind = Kind::volume}) == "1 volume 9x8x3,1");
    CHECK(summary({8, 9}, {.kind = Kind::volume}) == "1 volume 9x8x1,1");
    CHECK(summary({7, 8, 9, 3}, {.kind = Kind::volume}) == "1 volume 9x8x7,3");
    CHECK(summary({5, 2, 7, 8, 9}, {.kind = Kind::volume}) == "5 volume 9x8x7,2");
    CHECK(summary({2, 3}, {.kind = Kind::points}) == "1 points 2x1x1,3");
    CHECK(summary({3, 9}, {.kind = Kind::points}) == "1 points 9x1x1,3");
    CHECK(summary({6, 9, 3}, {.kind = Kind::points}) == "6 points 9x1x1,3");
    CHECK(summary({3, 9, 4}, {.layout = Layout::chw}) == "1 image 4x9x1,3");
    CHECK(summary({1, 9, 3}, {.layout = Layout::hwc}) == "1 image 9x1x1,3");
    CHECK(summary({8, 9}, {.layout = Layout::hwc}) == "1 image 9x8x1,1");
}

TEST_CASE("only an 8-bit array has alpha") {
    CHECK(readShape({8, 9, 4}, {}, "'u1'").alpha);
    CHECK_FALSE(readShape({8, 9, 4}, {}, "'i1'").alpha);
    CHECK_FALSE(readShape({9, 4}, {}, "'u1'").alpha);
}

TEST_CASE("an array has up to eight axes, not counting leading ones of length 1") {
    CHECK(shapeText(readShape({2, 1, 2, 1, 2, 1, 5, 6}).tensor) == "(2, 1, 2, 1, 2, 1, 5, 6)");
    CHECK(shapeText(readShape({1, 1, 1, 1, 1, 1, 1, 1, 5, 6}).tensor) == "(1, 1, 1, 1, 1, 1, 5, 6)");
    CHECK_THROWS_WITH(readShape({2, 1, 1, 1, 1, 1, 1, 5, 6}), mentions("at most 8 axes"));
    CHECK_THROWS_WITH(readShape({30, 2}, {.kind = Kind::points}), mentions("cannot be read as points"));
}

TEST_CASE("NumPy files of every type are read in either byte order") {
    const auto [code, type, stored, value] = GENERATE(table<std::string, Type, std::int64_t, double>({
        {"b1", Type::boolean, 1, 1},
        {"u1", Type::u8, 200, 200},
        {"i1", Type::i8, -3, -3},
        {"u2", Type::u16, 0xfe01, 0xfe01},
        {"i2", Type::i16, -300, -300},
        {"u4", Type::u32, 0xfe010203, 0xfe010203},
        {"i4", Type::i32, -70000, -70000},
        {"u8", Type::u64, std::int64_t{1} << 40, 0x1p40},
        {"i8", Type::i64, -5, -5},
        {"f1", Type::f8e5m2, 0x3e, 1.5},
        {"V2", Type::bf16, 0x3fc0, 1.5},
        {"f2", Type::f16, 0x3e00, 1.5},
        {"f4", Type::f32, std::bit_cast<std::int32_t>(-2.5F), -2.5},
        {"f8", Type::f64, std::bit_cast<std::int64_t>(0.1), 0.1},
    }));
    const bool big = GENERATE(false, true);
    const std::string data = (big ? bigEndian : littleEndian)(sizeOf(type), {0, stored});
    const Part array = readBytes(npyFile(fmt::format("'{}{}'", big ? '>' : '<', code), "(2,)", data));
    CHECK(array.tensor.type == type);
    CHECK(samplesOf(array.view()) == Samples{0, value});
}

TEST_CASE("each half of a complex number has its own byte order") {
    const Part narrow = readBytes(npyFile("'>c8'", "()", bigEndian(4, {0x3fc00000, 0xc0000000})));
    CHECK((narrow.tensor.type == Type::c64 && narrow.tensor.shape.empty()));
    CHECK(elementsOf(narrow) == Samples{1.5, -2});
    CHECK(elementsOf(readBytes(npyFile("'<c16'", "(2,)", bytesOf<double>({1, 2, 3, 4})))) == Samples{1, 2, 3, 4});
    CHECK_THROWS_WITH(readBytes(npyFile("'<c8'", "(1, 3)", std::string(24, 0)), {}, {.kind = Kind::points}),
                      mentions("real coordinates"));
}

TEST_CASE("a dump may have 8-bit floats, complex numbers and many channels") {
    CHECK(elementsOf(readBytes(bytes({0x3c, 0xfe}), {}, {.raw = parseRawShape("2x1:f8e4m3")})) == Samples{1.5, -448});
    CHECK(elementsOf(readBytes(bytesOf<float>({1, 2}), {}, {.raw = parseRawShape("1x1:c64")})) == Samples{1, 2});
    CHECK(layoutOf(readBytes(std::string(12, 0), {}, {.raw = parseRawShape("2x1,6:u8")})) == "hwc (1, 2, 6)");
}

TEST_CASE("NumPy files of every version are read in either order") {
    const bool fortran = GENERATE(false, true);
    const std::string file = npyFile("'|u1'", "(2L, 3L)", bytes({1, 2, 3, 4, 5, 6}), fortran, GENERATE(1, 2, 3));
    const Part array = readBytes(file);
    CHECK(layoutOf(array) == "hw (2, 3)");
    CHECK(samplesOf(array.view()) == (fortran ? Samples{1, 3, 5, 2, 4, 6} : Samples{1, 2, 3, 4, 5, 6}));
    requireRobustReading(file, "a.npy");
}

TEST_CASE("NumPy arrays that cannot be shown are refused by name") {
    CHECK_THROWS_WITH(readBytes(npyFile("'<U2'", "(1,)", "12345678")), mentions("strings"));
    CHECK_THROWS_WITH(readBytes(npyFile("'|V2'", "(1,)", "12")), mentions("untyped"));
    CHECK_THROWS_WITH(readBytes(npyFile("'|O'", "(1,)", "12345678")), mentions("objects"));
    CHECK_THROWS_WITH(readBytes(npyFile("[('x', '<f8')]", "(1,)", "12345678")), mentions("structured"));
    CHECK_THROWS_WITH(readBytes(npyFile("'<f4'", "(0, 5)", "")), mentions("empty"));
    CHECK_THROWS_WITH(readBytes(npyFile("'<f4'", "(4294967296, 4294967296)", "")), mentions("--size-limit"));
}

TEST_CASE("a NumPy array of no points opens as an empty cloud") {
    const Part cloud = readBytes(npyFile("'<f4'", "(0, 3)", ""));
    CHECK(cloud.kind() == Kind::points);
    CHECK(cloud.view().size == Extent{0});
    CHECK(cloud.channels() == 3);
}

TEST_CASE("a raw shape is parsed, or refused") {
    const io::RawShape shape = parseRawShape("5x6x7,3:bf16");
    CHECK(shape.size == Extent{5, 6, 7});
    CHECK(shape.channels == 3);
    CHECK(shape.type == Type::bf16);
    CHECK(parseRawShape("4x2:p010").video == VideoFrame::Encoding::p010);
    for (const char* text : {"", "5:u8", "5x6", "5x6:", "5x0:u8", "5x-6:u8", "5x6,4294967297:u8", "5x6,:u8",
                             "5x6x7x8:u8", "5x6:float", "5x6,3:nv12", "99999999999999999999x1:u8"}) {
        CAPTURE(text);
        CHECK_THROWS_AS(parseRawShape(text), InputError);
    }
}

TEST_CASE("a dump with an odd skip and pitch is read, with or without its last padding") {
    const std::string row0 = bytesOf<std::uint16_t>({1, 258});
    const std::string row1 = bytesOf<std::uint16_t>({3, 4});
    const std::string file = "abc" + row0 + "-" + row1 + GENERATE(as<std::string>{}, "", "-");
    const Part dump = readBytes(file, {}, {.raw = parseRawShape("2x2:u16"), .pitch = 5, .skip = 3});
    CHECK(samplesOf(dump.view()) == Samples{1, 258, 3, 4});
    const std::string cut = file.substr(0, GENERATE(range(1, 12)));
    CHECK_THROWS_WITH(readBytes(cut, {}, {.raw = parseRawShape("2x2:u16"), .pitch = 5, .skip = 3}),
                      mentions("truncated"));
}

TEST_CASE("a dump's stated shape outranks the array rules, but not a kind or a layout") {
    const std::string file = bytes({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14});
    CHECK(readBytes(file, {}, {.raw = parseRawShape("3x5:u8")}).kind() == Kind::image);
    CHECK(readBytes(file, {}, {.raw = parseRawShape("5x1,3:u8")}).view().size == Extent{5, 1});
    CHECK(readBytes(file, {}, {.raw = parseRawShape("1x5x3:u8")}).kind() == Kind::volume);
    CHECK(readBytes(file, {}, {.kind = Kind::image, .raw = parseRawShape("1x5x3:u8")}).length("n") == 3);
    CHECK(readBytes(file, {}, {.kind = Kind::points, .raw = parseRawShape("5x1,3:u8")}).view().size == Extent{5, 1});
    const Part planar = readBytes(file, {}, {.layout = Layout::chw, .raw = parseRawShape("5x1,3:u8")});
    CHECK(layoutOf(planar) == "chw (3, 1, 5)");
    CHECK(samplesOf(planar.view().crop(1, 0, 1, 1)) == Samples{1, 6, 11});
}

TEST_CASE("a dump of the wrong size is refused with both sizes") {
    const std::string file(GENERATE(47, 49), 'a');
    CHECK_THROWS_WITH(readBytes(file, {}, {.raw = parseRawShape("4x3:f32")}),
                      mentions("48 bytes") && mentions(std::to_string(file.size())));
    CHECK_THROWS_WITH(readBytes(file, {}, {.raw = parseRawShape("4x3:f32"), .pitch = 15}), mentions("--pitch"));
    CHECK_THROWS_WITH(readBytes(file, {}, {.raw = parseRawShape("4x3:f32"), .pitch = INT64_MAX, .skip = INT64_MAX}),
                      mentions("truncated"));
}

TEST_CASE("a pitch near 2^63 overflows nothing in a dump of points") {
    const std::string point = bytesOf<std::uint16_t>({1, 2, 3});
    const auto read = [&](const char* shape) {
        return readBytes(point, {}, {.kind = Kind::points, .raw = parseRawShape(shape), .pitch = INT64_MAX});
    };
    CHECK_THROWS_WITH(read("3x2:u16"), mentions("truncated"));
    CHECK(samplesOf(read("3x1:u16").view()) == Samples{1, 2, 3});
}

TEST_CASE("a video dump's chroma follows its luma, and an odd size rounds it up") {
    const auto [shape, pitch, file, luma, chroma] =
        GENERATE(table<std::string, int, std::string, std::string, std::string>({
            {"3x3:nv12", 0, "abcdefghiUVWXuvwx", "ghi", "uvwx"},
            {"3x3:nv12", 5, "abc--def--ghi--UVWX-uvwx-", "ghi", "uvwx"},
            {"1x3:p010", 6, "aa----bb----cc----UUVV--uuvv", "cc", "uuvv"},
        }));
    const Part dump = readBytes(
        file, {},
        {.raw = parseRawShape(shape), .pitch = pitch, .matrix = VideoFrame::Matrix::bt601, .fullRange = true});
    const VideoFrame frame = dump.video.value();
    CHECK(std::string(static_cast<const char*>(frame.luma) + 2 * frame.lumaPitch, luma.size()) == luma);
    CHECK(std::string(static_cast<const char*>(frame.chroma) + frame.chromaPitch, chroma.size()) == chroma);
    CHECK(frame.matrix == VideoFrame::Matrix::bt601);
    CHECK(frame.fullRange);
    CHECK(frame.memory == Memory::host);
}

}  // namespace cuscope::test
