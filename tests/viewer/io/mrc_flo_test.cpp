#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <string>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;

std::int64_t bits(float value) { return std::bit_cast<std::int32_t>(value); }

/// The header's words by the standard's numbers, which start at 1.
using Words = std::map<int, std::int64_t>;

/// A header from before 2000, with no signature, unless word 53 is given.
std::string mrcHeader(Extent size, int mode, Words words = {}, bool big = false) {
    words.insert({{1, size.x}, {2, size.y}, {3, size.z}, {4, mode}, {17, 1}, {18, 2}, {19, 3}, {23, 1}});
    std::string header(1024, '\0');
    for (const auto& [number, value] : words)
        header.replace(std::size_t{4} * (number - 1), 4, (big ? bigEndian : littleEndian)(4, {value}));
    return header;
}

Samples row(int columns, int mode, const std::string& samples, const Words& words = {}) {
    return elementsOf(readBytes(mrcHeader({columns}, mode, words) + samples));
}

}  // namespace

TEST_CASE("an MRC volume is read in either byte order, past its extended header, with its voxel size") {
    const bool big = GENERATE(false, true);
    const Words cell{{8, 6}, {9, 4}, {10, 2}, {11, bits(9)}, {12, bits(8)}, {13, bits(5)}, {24, 5}};
    const std::string file = mrcHeader({3, 2, 2}, 1, cell, big) + "extra" + words(ramp(12, -3, 100), big);
    const Part volume = readBytes(file);
    CHECK(layoutOf(volume) == "dhw (2, 2, 3)");
    CHECK(elementsOf(volume) == ramp(12, -3, 100));
    CHECK(volume.spacing[0] * 1e7 == Approx(1.5));
    CHECK(volume.spacing[1] * 1e7 == Approx(2));
    CHECK(volume.spacing[2] * 1e7 == Approx(2.5));
    CHECK(volume.note.empty());
    CHECK(elementsOf(readBytes(gzip(file))) == ramp(12, -3, 100));
    requireRobustReading(file, "a.mrc");
}

TEST_CASE("each MRC mode has its type") {
    CHECK(row(1, 2, littleEndian(4, {bits(-1.5)})) == Samples{-1.5});
    CHECK(row(2, 3, words({1, -2, 3, 4})) == Samples{1, -2, 3, 4});
    CHECK(row(1, 4, littleEndian(4, {bits(0.5), bits(2)})) == Samples{0.5, 2});
    CHECK(row(1, 6, words({65535})) == Samples{65535});
    CHECK(row(1, 12, words({0x3e00})) == Samples{1.5});
    CHECK(layoutOf(readBytes(mrcHeader({2}, 16) + "rgbrgb")) == "hwc (1, 2, 3)");
    CHECK(elementsOf(readBytes(mrcHeader({3, 2}, 101) + bytes({0x21, 0x03, 0x54, 0x0f}))) ==
          Samples{1, 2, 3, 4, 5, 15});
    CHECK_THROWS_WITH(row(1, 9, "abcd", {{53, 0x2050414d}}), mentions("mode 9"));
}

TEST_CASE("MRC bytes are signed unless IMOD's flag or the highest value says otherwise") {
    CHECK(row(1, 0, bytes({200})) == Samples{-56});
    CHECK(row(1, 0, bytes({200}), {{21, bits(200)}}) == Samples{200});
    CHECK(row(1, 0, bytes({200}), {{39, 1146047817}}) == Samples{200});
    CHECK(row(1, 0, bytes({200}), {{21, bits(200)}, {39, 1146047817}, {40, 1}}) == Samples{-56});
}

TEST_CASE("an MRC's X is across, whichever stored axis it is") {
    // Columns run along Z, rows along X and sections along Y.
    const Part map = readBytes(mrcHeader({2, 3, 2}, 1, {{17, 3}, {18, 1}, {19, 2}}) + words(ramp(12)));
    CHECK(layoutOf(map) == "hwd (2, 3, 2)");
    CHECK(samplesOf(map.view()) == Samples{0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11});
}

TEST_CASE("an MRC may be a stack of images or of volumes") {
    const auto file = [](const Words& header) { return mrcHeader({1, 1, 6}, 0, header) + "abcdef"; };
    CHECK(layoutOf(readBytes(file({{10, 1}, {23, 0}}))) == "nhw (6, 1, 1)");
    CHECK(layoutOf(readBytes(file({{10, 1}, {23, 0}}), {}, {.kind = Kind::volume})) == "dhw (6, 1, 1)");
    CHECK(layoutOf(readBytes(file({{10, 6}, {23, 0}}))) == "dhw (6, 1, 1)");
    CHECK(layoutOf(readBytes(file({{10, 6}, {23, 0}}), "particles.mrcs")) == "nhw (6, 1, 1)");
    CHECK(layoutOf(readBytes(file({{10, 3}, {23, 401}}))) == "tdhw (2, 3, 1, 1)");
}

TEST_CASE("an MRC as wide as a NIfTI header is long is still MRC, and an oblique cell is reported") {
    const Part map =
        readBytes(mrcHeader({348}, 0, {{14, bits(90)}, {15, bits(90)}, {16, bits(120)}}) + std::string(348, 'a'));
    CHECK(map.format == "MRC");
    CHECK_THAT(map.note, mentions("90, 90 and 120 degrees"));
}

TEST_CASE("an MRC that claims too much is refused") {
    CHECK_THROWS_WITH(readBytes(mrcHeader({4000, 4000, 4000}, 2)), mentions("--size-limit"));
    CHECK_THROWS_WITH(readBytes(gzip(mrcHeader({1000, 1000, 1000}, 2))), mentions("truncated"));
}

TEST_CASE("Middlebury flow has two channels, and its unknown vectors are NaN") {
    const std::string file = "PIEH" + littleEndian(4, {1, 2, bits(1.5), bits(-2), bits(3), bits(4)});
    const Part flow = readBytes(file);
    CHECK(layoutOf(flow) == "hwc (2, 1, 2)");
    CHECK(elementsOf(flow) == Samples{1.5, -2, 3, 4});
    CHECK_FALSE(flow.alpha);
    requireRobustReading(file, "a.flo");

    const Part unknown = readBytes("PIEH" + littleEndian(4, {1, 1, bits(1), bits(1e10F)}));
    CHECK((std::isnan(elementsOf(unknown)[0]) && std::isnan(elementsOf(unknown)[1])));
    CHECK_THAT(unknown.note, mentions("1 of 1 vectors"));
}

}  // namespace cuscope::test
