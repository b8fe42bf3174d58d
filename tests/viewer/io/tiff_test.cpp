#include <tiffio.h>

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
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

std::function<void(TIFF*)> extraSample(std::uint16_t meaning) {
    return [=](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &meaning); };
}

Samples decode(const Page& page) { return elementsOf(readBytes(tiffFile({page}))); }

Page greyTexel(int value, std::function<void(TIFF*)> moreTags = {}) {
    return {1, 1, 1, 8, PHOTOMETRIC_MINISBLACK, {bytes({value})}, std::move(moreTags)};
}

/// One deflated tile of grey that expands to 3 GiB, whatever the tags say.
std::string bombClaiming(int side, int tileSide) {
    const std::string stream = bytes({0x78, 0x9c}) + endlessDeflate();
    const auto entry = [](int number, std::int64_t value) {
        return littleEndian(2, {number, TIFF_LONG}) + littleEndian(4, {1, value});
    };
    return "II" + littleEndian(2, {42, 8, 0, 9}) + entry(TIFFTAG_IMAGEWIDTH, side) + entry(TIFFTAG_IMAGELENGTH, side) +
           entry(TIFFTAG_BITSPERSAMPLE, 8) + entry(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE) +
           entry(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) + entry(TIFFTAG_TILEWIDTH, tileSide) +
           entry(TIFFTAG_TILELENGTH, tileSide) + entry(TIFFTAG_TILEOFFSETS, 10 + 9 * 12 + 4) +
           entry(TIFFTAG_TILEBYTECOUNTS, std::ssize(stream)) + littleEndian(4, {0}) + stream;
}

}  // namespace

TEST_CASE("a TIFF that claims too much, in its picture or in its tiles, is refused") {
    CHECK_THROWS_WITH(readBytes(bombClaiming(100'000, 100'000)), mentions("--size-limit"));
    CHECK_THROWS_WITH(readBytes(bombClaiming(16, 56'000)), mentions("tiles of 56000x56000"));
}

TEST_CASE("YCbCr in several strips is put together, and turned upright") {
    const auto strips = [](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 2, 2);
        TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP, 2);
        TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT);
    };
    const Page page{2,     3, 3, 8, PHOTOMETRIC_YCBCR, {bytes({1, 2, 3, 4, 128, 128}), bytes({5, 6, 0, 0, 128, 128})},
                    strips};
    const std::string file = tiffFile({page});
    CHECK(samplesOf(readBytes(file).view().channel(1)) == Samples{5, 6, 3, 4, 1, 2});
    requireCutsSurvived(file, "a.tif");
}

TEST_CASE("16-bit TIFF is read in either byte order, compressed or not") {
    const int compression = GENERATE(COMPRESSION_NONE, COMPRESSION_LZW);
    const Page page{1,
                    2,
                    3,
                    16,
                    PHOTOMETRIC_RGB,
                    {bytesOf<std::uint16_t>({1, 258, 3, 4, 5, 65535})},
                    tag(TIFFTAG_COMPRESSION, compression)};
    const std::string file = tiffFile({page}, GENERATE("wl", "wb8"));
    const Part image = readBytes(file);
    CHECK(image.kind() == Kind::image);
    CHECK(samplesOf(image.view()) == Samples{1, 258, 3, 4, 5, 65535});
    CHECK(image.range.value().hi == 65535);
    requireRobustReading(file, "a.tif");
}

TEST_CASE("TIFF samples keep their type") {
    const auto isFloat = tag(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP);
    CHECK(decode({1, 1, 1, 16, 1, {bytesOf<std::uint16_t>({0x3e00})}, isFloat}) == Samples{1.5});
    CHECK(decode({1, 1, 1, 64, 1, {bytesOf<double>({0.1})}, isFloat}) == Samples{0.1});
    CHECK(decode({1, 1, 1, 32, 1, {bytesOf<std::int32_t>({-70000})}, tag(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_INT)}) ==
          Samples{-70000});
    const auto isComplex = tag(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXIEEEFP);
    CHECK(decode({1, 1, 1, 64, 1, {bytesOf<float>({1, 2})}, isComplex}) == Samples{1, 2});
    CHECK(decode({2, 1, 1, 128, 1, {bytesOf<double>({1, 2, 3, 4})}, isComplex}) == Samples{1, 2, 3, 4});
    CHECK_THROWS_WITH(decode({1, 1, 1, 64, 1, {"12345678"}, tag(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXINT)}),
                      mentions("complex"));
}

TEST_CASE("TIFF samples of under 8 bits are scaled, and those of 12 are not") {
    CHECK(decode({3, 2, 1, 1, PHOTOMETRIC_MINISWHITE, {bytes({0xa0, 0x40})}}) == Samples{0, 255, 0, 255, 0, 255});
    CHECK(decode({3, 1, 1, 4, PHOTOMETRIC_MINISBLACK, {bytes({0x1f, 0x20})}}) == Samples{17, 255, 34});
    CHECK(decode({2, 1, 1, 12, PHOTOMETRIC_MINISBLACK, {bytes({0x12, 0x3a, 0xbc})}}) == Samples{0x123, 0xabc});
}

TEST_CASE("TIFF tiles and planes are put together") {
    const auto tiledPlanes = [](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, 16);
        TIFFSetField(tiff, TIFFTAG_TILELENGTH, 16);
        TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE);
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_PACKBITS);
    };
    Page page{17, 18, 3, 8, PHOTOMETRIC_RGB, {}, tiledPlanes};
    for (char tile = 0; tile < 12; ++tile) page.blocks.emplace_back(256, tile);
    const std::string file = tiffFile({page});
    CHECK(samplesOf(readBytes(file).view().crop(15, 15, 2, 2)) == Samples{0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11});
    requireRobustReading(file, "a.tif");
}

TEST_CASE("a TIFF of one very long strip is read to its end") {
    const Picture picture = Picture::varied(2100, 2100, 1);
    const Page page{2100, 2100, 1, 8, 1, {bytesOf(picture.samples)}, tag(TIFFTAG_COMPRESSION, COMPRESSION_PACKBITS)};
    const Part image = readBytes(tiffFile({page}));
    CHECK(std::equal(picture.samples.begin(), picture.samples.end(),
                     static_cast<const std::uint8_t*>(image.view().data)));
}

TEST_CASE("TIFF palettes, inks and YCbCr become RGB") {
    const auto palette = [](TIFF* tiff) {
        const std::vector<std::uint16_t> map{0, 257, 0, 2 * 257, 65535, 3 * 257};
        TIFFSetField(tiff, TIFFTAG_COLORMAP, &map[0], &map[2], &map[4]);
    };
    CHECK(decode({2, 1, 1, 1, PHOTOMETRIC_PALETTE, {bytes({0x80})}, palette}) == Samples{1, 2, 3, 0, 0, 255});
    const std::string mask = tiffFile({{2, 1, 1, 1, PHOTOMETRIC_PALETTE, {bytes({0x80})}, palette}});
    CHECK(elementsOf(readBytes(mask, {}, {.asLabels = true})) == Samples{1, 0});
    CHECK(decode({1, 1, 4, 8, PHOTOMETRIC_SEPARATED, {bytes({0, 255, 155, 51})}}) == Samples{204, 0, 80});

    const auto unsampled = [](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_YCBCRSUBSAMPLING, 1, 1); };
    CHECK(decode({1, 2, 3, 8, PHOTOMETRIC_YCBCR, {bytes({90, 128, 128, 40, 128, 128})}, unsampled}) ==
          Samples{90, 90, 90, 40, 40, 40});
}

TEST_CASE("Lab becomes sRGB, and its greys have no tint") {
    // An L* of 60 is 28.12% of white's light. sRGB's red is 54.3, 80.8, 69.9 under D50, and its blue 29.6, 68.3, -112.
    CHECK(decode({3, 1, 3, 8, PHOTOMETRIC_CIELAB, {bytes({255, 0, 0, 153, 0, 0, 0, 0, 0})}}) ==
          Samples{255, 255, 255, 145, 145, 145, 0, 0, 0});
    CHECK(decode({1, 1, 4, 8, PHOTOMETRIC_ICCLAB, {bytes({255, 128, 128, 7})}, extraSample(EXTRASAMPLE_UNASSALPHA)}) ==
          Samples{255, 255, 255, 7});
    CHECK(decode({2, 1, 3, 16, PHOTOMETRIC_CIELAB, {words({35579, 20686, 17892, 19377, 17481, -28680})}}) ==
          Samples{255, 0, 0, 0, 0, 255});
}

TEST_CASE("a JPEG-compressed TIFF is read as RGB") {
    const auto jpeg = [](TIFF* tiff) {
        TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_JPEG);
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    };
    std::string orange;
    for (int i = 0; i < 16 * 16; ++i) orange += bytes({200, 100, 50});
    const Samples samples = decode({16, 16, 3, 8, PHOTOMETRIC_YCBCR, {orange}, jpeg});
    CHECK(samples.front() == Approx(200).margin(3));
    CHECK(samples.back() == Approx(50).margin(3));
}

TEST_CASE("a TIFF's extra sample is alpha only if it says so, and is made straight") {
    const auto [meaning, alpha, grey] = GENERATE(table<int, bool, double>({{EXTRASAMPLE_UNSPECIFIED, false, 20},
                                                                           {EXTRASAMPLE_UNASSALPHA, true, 20},
                                                                           {EXTRASAMPLE_ASSOCALPHA, true, 100}}));
    const Part image = readBytes(tiffFile({{1, 1, 2, 8, 1, {bytes({20, 51})}, extraSample(meaning)}}));
    CHECK(image.alpha == alpha);
    CHECK(samplesOf(image.view()) == Samples{grey, 51});
}

TEST_CASE("a TIFF is turned upright") {
    CHECK(decode({2, 2, 1, 8, 1, {bytes({1, 2, 3, 4})}, tag(TIFFTAG_ORIENTATION, ORIENTATION_RIGHTTOP)}) ==
          Samples{3, 1, 4, 2});
}

TEST_CASE("the like pages of a TIFF are a volume, or on request a batch") {
    const std::string file = tiffFile({greyTexel(9, tag(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE)),
                                       greyTexel(1),
                                       {2, 1, 1, 8, 1, {"ab"}},
                                       greyTexel(2)});
    const Part volume = readBytes(file);
    CHECK(volume.kind() == Kind::volume);
    CHECK(samplesOf(volume.view()) == Samples{1, 2});
    CHECK(volume.format == "TIFF, 2 of 3 pages");
    CHECK(layoutOf(readBytes(file, {}, {.kind = Kind::image})) == "nhw (2, 1, 1)");
    const io::Listing listing = io::listBytes(file);
    CHECK(keysOf(listing) == Keys{"page1", "page2"});
    CHECK(elementsOf(partAt(listing, "page1")) == Samples{1, 2});
    CHECK(elementsOf(partAt(listing, "page2")) == Samples{'a', 'b'});
    requireRobustReading(file, "a.tif");
}

TEST_CASE("all of a TIFF's bands are channels") {
    const Page interleaved{1, 2, 6, 8, 1, {bytes({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})}};
    Page planar{1, 2, 6, 8, 1, {}, tag(TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE)};
    for (int band = 0; band < 6; ++band) planar.blocks.push_back(bytes({band, band + 6}));
    for (const Page& page : {interleaved, planar}) {
        const Part image = readBytes(tiffFile({page}));
        CHECK(layoutOf(image) == "hwc (2, 1, 6)");
        CHECK(elementsOf(image) == ramp(12));
        CHECK_FALSE(image.alpha);
    }
}

TEST_CASE("only the colours of a TIFF with further bands are divided by its alpha") {
    const auto extras = [](TIFF* tiff) {
        const std::array<std::uint16_t, 2> meanings{EXTRASAMPLE_ASSOCALPHA, EXTRASAMPLE_UNSPECIFIED};
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 2, meanings.data());
    };
    CHECK(decode({2, 1, 5, 8, PHOTOMETRIC_RGB, {bytes({1, 2, 3, 51, 9, 1, 2, 3, 85, 9})}, extras}) ==
          Samples{5, 10, 15, 51, 9, 3, 6, 9, 85, 9});
}

TEST_CASE("a hyperstack's pages run through channels, slices and time") {
    const auto read = [](const char* description, std::optional<Kind> kind = {}) {
        std::vector<Page> pages{greyTexel(0, tag(TIFFTAG_IMAGEDESCRIPTION, description))};
        for (int value = 1; value < 12; ++value) pages.push_back(greyTexel(value));
        const Part stack = readBytes(tiffFile(pages), {}, {.kind = kind});
        CHECK(elementsOf(stack) == ramp(12));
        return layoutOf(stack);
    };
    const char* imageJ = "ImageJ=1.53\nimages=12\nchannels=2\nslices=3\nframes=2\n";
    CHECK(read(imageJ) == "tdchw (2, 3, 2, 1, 1)");
    CHECK(read(imageJ, Kind::image) == "tnchw (2, 3, 2, 1, 1)");
    CHECK(read("ImageJ=1.53\nframes=12\n") == "thw (12, 1, 1)");
    CHECK(read("ImageJ=1.53\nchannels=12\n", Kind::volume) == "dhw (12, 1, 1)");
    CHECK(read("ImageJ=1.53\nchannels=5\n") == "dhw (12, 1, 1)");
    CHECK(read(R"(<OME><Pixels DimensionOrder="XYZTC" PhysicalSizeZ="4" SizeC="2" SizeT="2" SizeZ="3">)") ==
          "ctdhw (2, 2, 3, 1, 1)");
    CHECK(read(R"(<OME><Pixels SizeC="2" SizeZ="3" DimensionOrder="XYCZT">)") == "mdchw (2, 3, 2, 1, 1)");
}

TEST_CASE("a stack's spacing comes from ImageJ or OME, in millimetres") {
    const auto spacingOf = [](const char* description) {
        const auto tags = [=](TIFF* tiff) {
            TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
            TIFFSetField(tiff, TIFFTAG_XRESOLUTION, 2.0);
            TIFFSetField(tiff, TIFFTAG_YRESOLUTION, 4.0);
        };
        return readBytes(tiffFile({greyTexel(1, tags), greyTexel(2)})).spacing;
    };
    CHECK(spacingOf("ImageJ=1.53\nunit=cm\nspacing=0.5\n") == std::array{5., 2.5, 5.});
    CHECK(spacingOf("ImageJ=1.53\nunit=pixel\n") == std::array{1., 1., 1.});
    CHECK(spacingOf(R"(<OME PhysicalSizeX="1000" PhysicalSizeY="2000" PhysicalSizeZ="3" PhysicalSizeZUnit="mm">)") ==
          std::array{1., 2., 3.});
}

TEST_CASE("a stack of ImageJ's or tifffile's may have tags for its first slice only") {
    const char* description = GENERATE("ImageJ=1.53\nimages=3\n", R"({"shape": [3, 1, 1], "truncated": true})");
    Page page = greyTexel(1, tag(TIFFTAG_IMAGEDESCRIPTION, description));
    page.blocks = {bytes({1, 2, 3})};
    CHECK(decode(page) == Samples{1, 2, 3});
}

}  // namespace cuscope::test
