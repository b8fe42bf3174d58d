#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "tests/viewer/io/tiff_files.hpp"
#include "tests/viewer/io/volume_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;

/// One row with its tags first, as ImageJ lays it out. libtiff would not write its colour map for 16 bits.
std::string imageJFile(int width, int bits, int photometric, const std::string& fields, const std::string& samples,
                       const Samples& colourMap = {}) {
    const std::string description = "ImageJ=1.54f\n" + fields + '\0';
    const std::int64_t entries = colourMap.empty() ? 7 : 8;
    const std::int64_t text = 10 + entries * 12 + 4;
    const std::int64_t map = text + std::ssize(description);
    const auto entry = [](int number, int type, std::int64_t count, std::int64_t value) {
        return bigEndian(2, {number, type}) + bigEndian(4, {count, value});
    };
    return "MM" + bigEndian(2, {42, 0, 8, entries}) + entry(TIFFTAG_IMAGEWIDTH, TIFF_LONG, 1, width) +
           entry(TIFFTAG_IMAGELENGTH, TIFF_LONG, 1, 1) + entry(TIFFTAG_BITSPERSAMPLE, TIFF_LONG, 1, bits) +
           entry(TIFFTAG_PHOTOMETRIC, TIFF_LONG, 1, photometric) +
           entry(TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII, std::ssize(description), text) +
           entry(TIFFTAG_STRIPOFFSETS, TIFF_LONG, 1, map + 2 * std::ssize(colourMap)) +
           entry(TIFFTAG_STRIPBYTECOUNTS, TIFF_LONG, 1, width * bits / 8) +
           (colourMap.empty() ? "" : entry(TIFFTAG_COLORMAP, TIFF_SHORT, std::ssize(colourMap), map)) +
           bigEndian(4, {0}) + description + words(colourMap, true) + samples;
}

/// From black to full red and half green.
Samples orangeMap() {
    Samples map(768);
    for (int i = 0; i < 256; ++i) {
        map[i] = i << 8;
        map[256 + i] = i >> 1 << 8;
    }
    return map;
}

void setNoData(TIFF* tiff, const char* value) {
    static std::string name = "GDALNoDataValue";
    const TIFFFieldInfo field{42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, name.data()};
    TIFFMergeFieldInfo(tiff, &field, 1);
    TIFFSetField(tiff, field.field_tag, value);
}

std::function<void(TIFF*)> noData(const char* value, int sampleFormat) {
    return [=](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, sampleFormat);
        setNoData(tiff, value);
    };
}

/// NaN equals nothing, so this stands for it.
constexpr double absent = 0.123;

Samples heightsOf(const Part& part) {
    Samples heights = elementsOf(part);
    for (double& height : heights) height = std::isnan(height) ? absent : height;
    return heights;
}

}  // namespace

TEST_CASE("ImageJ's lookup table and display range are how samples are shown, at any depth") {
    const int bits = GENERATE(8, 16);
    const std::string file = imageJFile(2, bits, bits == 8 ? PHOTOMETRIC_PALETTE : PHOTOMETRIC_MINISBLACK,
                                        "min=10.0\nmax=200.0\n", bigEndian(bits / 8, {57, 250}), orangeMap());
    const Part image = readBytes(file);
    CHECK(elementsOf(image) == Samples{57, 250});
    CHECK(image.range == Range{10, 200});
    REQUIRE(image.lookupTable.size() == 256);
    CHECK(image.lookupTable[200] == 0xff0064c8);
    requireRobustReading(file, "a.tif");
}

TEST_CASE("an ImageJ mask's objects are 255, and are shown black") {
    const Part mask = readBytes(imageJFile(2, 8, PHOTOMETRIC_MINISWHITE, "", bytes({0, 255})));
    CHECK(elementsOf(mask) == Samples{0, 255});
    CHECK(mask.inverted);
}

TEST_CASE("ImageJ's signed 16 bits are signed, and so is their display range") {
    const Part image =
        readBytes(imageJFile(3, 16, 1, "cf=0\nc0=-32768.0\nc1=1.0\nvunit=Gray Value\nmin=32000\nmax=33000\n",
                             words({0, 32451, 65535}, true)));
    CHECK(image.tensor.type == Type::i16);
    CHECK(elementsOf(image) == Samples{-32768, -317, 32767});
    CHECK(image.range == Range{-768, 232});
}

TEST_CASE("ImageJ's calibration functions give the values") {
    const auto file = [](int function, const std::string& more = "") {
        return imageJFile(1, 8, 1,
                          "cf=" + std::to_string(function) + "\n" + more + "c0=2\nc1=0.5\nc2=1\nc3=8\nc4=3\nvunit=OD\n",
                          bytes({4}));
    };
    const double e = std::numbers::e;
    const std::map<int, double> atFour{{0, 4},
                                       {1, 20},
                                       {2, 532},
                                       {3, 1300},
                                       {4, 2 * e * e},
                                       {5, 4},
                                       {6, std::log(4)},
                                       {7, 6},
                                       {8, std::exp(-0.25)},
                                       {9, 2 + std::log(3) / 2},
                                       {10, 0.25},
                                       {11, 2 / e / e + 1},
                                       {12, 2 - 1.5 * std::exp(-9. / 128)},
                                       {13, 3 - 2 / e / e},
                                       {21, std::log10(63.75)}};
    for (const auto& expected : atFour) {
        CAPTURE(expected.first);
        CHECK(elementsOf(readBytes(file(expected.first)))[0] == Approx(expected.second));
    }
    CHECK(elementsOf(readBytes(file(0, "c0=-9\nzeroclip=true\n"))) == Samples{0});
    CHECK(elementsOf(readBytes(file(1), {}, {.asLabels = true})) == Samples{4});
    CHECK_THAT(readBytes(file(22)).note, mentions("function 22 is not applied"));
    CHECK_THROWS_WITH(readBytes(file(0, "c1=NaN\n")), mentions("coefficient"));

    const Part falling = readBytes(file(0, "c0=255\nc1=-1\n"));
    CHECK(elementsOf(falling) == Samples{251});
    CHECK((falling.range == Range{0, 255} && falling.inverted));
}

TEST_CASE("a single image has its spacing too") {
    const auto spacingOf = [](const char* description) {
        const auto tags = [=](TIFF* tiff) {
            TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
            TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 2.0);
            TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 4.0);
        };
        const Part image = readBytes(tiffFile({{1, 1, 1, 8, 1, {"a"}, tags}}));
        return std::array{image.spacing[0], image.spacing[1]};
    };
    CHECK(spacingOf("ImageJ=1.53\nunit=cm\n") == std::array{5., 2.5});
    CHECK(spacingOf(R"(<OME PhysicalSizeX="2000" PhysicalSizeY="4000">)") == std::array{2., 4.});
    CHECK(spacingOf("a scan") == std::array{1., 1.});
}

TEST_CASE("a stack with one directory may have a lookup table, and says how much of it is cut off") {
    const std::string file =
        imageJFile(2, 8, PHOTOMETRIC_PALETTE, "images=3\n", bytes({0, 1, 2, 3, 4, 5}), orangeMap());
    CHECK(layoutOf(readBytes(file)) == "dhw (3, 1, 2)");
    CHECK(elementsOf(readBytes(file)) == ramp(6));
    CHECK_THROWS_WITH(readBytes(file.substr(0, file.size() - 1)), mentions("truncated: it holds 2 of its 3 images"));
}

TEST_CASE("a stack with fewer pages than it describes says so, and its tags are not read as slices") {
    const char* description = GENERATE("ImageJ=1.53\nimages=5\n", R"(<OME><Pixels DimensionOrder="XYZCT" SizeZ="5">)");
    const int count = GENERATE(1, 3);
    const Part stack = readBytes(
        tiffFile(std::vector<Page>(count, {2, 1, 1, 8, 1, {"ab"}, tag(TIFFTAG_IMAGEDESCRIPTION, description)})));
    CHECK(stack.length("d") == count);
    CHECK_THAT(stack.note, mentions("cut short: it holds " + std::to_string(count) + " of its 5 images"));
}

TEST_CASE("GDAL's no-data value is NaN") {
    const std::string file =
        tiffFile({{2, 1, 1, 16, 1, {bytesOf<std::int16_t>({-9999, 250})}, noData("-9999", SAMPLEFORMAT_INT)}},
                 GENERATE("wl", "wb8"));
    const Part terrain = readBytes(file);
    CHECK(terrain.tensor.type == Type::f32);
    CHECK(heightsOf(terrain) == Samples{absent, 250});
    CHECK_THAT(terrain.note, mentions("-9999 is read as NaN: 1 of 2"));
    CHECK_THROWS_WITH(readBytes(file, {}, {.sizeLimit = 7}), mentions("--size-limit"));
    CHECK(elementsOf(readBytes(file, {}, {.asLabels = true})) == Samples{-9999, 250});

    const auto heights = [](int bits, const std::string& samples, const char* value, int format) {
        return heightsOf(readBytes(tiffFile({{2, 1, 1, bits, 1, {samples}, noData(value, format)}})));
    };
    const float lowest = std::numeric_limits<float>::lowest();
    CHECK(heights(32, bytesOf<float>({lowest, 2}), "-3.40282e+38", SAMPLEFORMAT_IEEEFP) == Samples{absent, 2});
    CHECK(heights(32, bytesOf<float>({-0.1F, 2}), "-0.1", SAMPLEFORMAT_IEEEFP) == Samples{absent, 2});
    CHECK(heights(16, bytesOf<std::uint16_t>({0xf0e2, 0x4000}), "-9999", SAMPLEFORMAT_IEEEFP) == Samples{absent, 2});
    CHECK(heights(32, bytesOf<std::uint32_t>({0, 4000000001}), "0", SAMPLEFORMAT_UINT) == Samples{absent, 4000000001});
    CHECK(heights(8, bytes({241, 0}), "-9999", SAMPLEFORMAT_UINT) == Samples{241, 0});
}

TEST_CASE("a no-data value is a sample from before ImageJ's calibration") {
    const auto tags = [](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, "ImageJ=1.54f\ncf=0\nc0=-2\nc1=0.5\nvunit=m\n");
        setNoData(tiff, "0");
    };
    CHECK(heightsOf(readBytes(tiffFile({{2, 1, 1, 8, 1, {bytes({0, 4})}, tags}}))) == Samples{absent, 0});
}

TEST_CASE("a no-data value that does not occur, or is a colour's, changes nothing") {
    const auto zero = noData("0", SAMPLEFORMAT_UINT);
    CHECK(readBytes(tiffFile({{1, 1, 1, 8, 1, {"a"}, zero}})).tensor.type == Type::u8);
    CHECK(elementsOf(readBytes(tiffFile({{1, 1, 3, 8, PHOTOMETRIC_RGB, {bytes({9, 0, 0})}, zero}}))) ==
          Samples{9, 0, 0});
}

TEST_CASE("the tiles that a sparse TIFF leaves out are no data, or else zeros") {
    const bool named = GENERATE(false, true);
    const int compression = GENERATE(COMPRESSION_NONE, COMPRESSION_ADOBE_DEFLATE);
    const auto tags = [=](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
        if (named) setNoData(tiff, "255");
    };
    const Part terrain = readBytes(tiffFile({{48, 16, 1, 8, 1, {"", std::string(256, 7), ""}, tags}}));
    const Samples heights = heightsOf(terrain);
    const double empty = named ? absent : 0;
    CHECK(Samples{heights[15], heights[16], heights[31], heights.back()} == Samples{empty, 7, 7, empty});
    CHECK_THAT(terrain.note, mentions("leaves out 2 of its tiles"));
}

}  // namespace cuscope::test
