#include <png.h>

#include <array>
#include <bit>
#include <cmath>
#include <string>

#include "interop/src/view_rules.hpp"
#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;

Samples decode(const std::string& file, const std::filesystem::path& name = {}) {
    return samplesOf(readBytes(file, name).view());
}

/// `afterHeader` is the masks or the palette.
std::string bmpFile(const std::string& header, const std::string& afterHeader, const std::string& data) {
    const std::int64_t offset = 14 + std::ssize(header) + std::ssize(afterHeader);
    return "BM" + littleEndian(4, {offset + std::ssize(data), 0, offset}) + header + afterHeader + data;
}

std::string windowsBmp(Extent size, int bits, int compression, const std::string& afterHeader,
                       const std::string& data) {
    return bmpFile(littleEndian(4, {40, size.x, size.y, bits << 16 | 1, compression, std::ssize(data), 0, 0, 0, 0}),
                   afterHeader, data);
}

/// Colour i is (i, 10 i, 20 i).
const std::string bmpPalette = littleEndian(4, {0, 0x010a14, 0x021428, 0x031e3c});

Samples inBmpPalette(std::initializer_list<double> indices) {
    Samples colours;
    for (const double i : indices) colours.insert(colours.end(), {i, 10 * i, 20 * i});
    return colours;
}

}  // namespace

TEST_CASE("a palette PNG gives its indices on request, and any other its samples") {
    const bool interlaced = GENERATE(false, true);
    const std::string palette = bytes({9, 9, 9, 8, 8, 8, 7, 7, 7, 6, 6, 6});
    const std::string file =
        PngFile{3, 2, 2, 3, bytes({0b00011000, 0b11100100}), palette, bytes({0}), interlaced}.encode();
    const Part mask = io::readBytes(file, {}, {.asLabels = true});
    CHECK(samplesOf(mask.view()) == Samples{0, 1, 2, 3, 2, 1});
    CHECK_FALSE(mask.alpha);

    std::string damaged = file;
    damaged[damaged.find("IDAT") + 4] = 0;
    CHECK_THROWS_WITH(io::readBytes(damaged, {}, {.asLabels = true}), mentions("damaged"));

    const std::string colour = PngFile{1, 1, 8, 2, bytes({1, 2, 3})}.encode();
    CHECK(samplesOf(io::readBytes(colour, {}, {.asLabels = true}).view()) == Samples{1, 2, 3});
}

TEST_CASE("a PNG whose data does not match its checksum is refused") {
    std::string file = PngFile{1, 1, 8, PNG_COLOR_TYPE_GRAY, "a"}.encode();
    file[file.find("IEND") - 5] ^= 1;
    CHECK_THROWS_WITH(readBytes(file), mentions("CRC"));
}

TEST_CASE("8-bit PNG comes back as written, interlaced or not") {
    const int channels = GENERATE(1, 2, 3, 4);
    const Picture picture = Picture::varied(7, 5, channels);
    const int colourType = std::array{0, 4, 2, 6}[channels - 1];
    const std::string file =
        PngFile{7, 5, 8, colourType, bytesOf(picture.samples), {}, {}, GENERATE(false, true)}.encode();
    const Part image = readBytes(file);
    CHECK(image.view().size == Extent{7, 5});
    CHECK(samplesOf(image.view()) == picture.values());
    CHECK(image.alpha == (channels % 2 == 0));
    CHECK_FALSE(image.range);
    requireRobustReading(file, "a.png");
}

TEST_CASE("16-bit PNG keeps its bits, and has a fixed range only in colour") {
    const std::string samples = bigEndian(2, {1, 0x1234, 65535});
    const Part grey = readBytes(PngFile{3, 1, 16, PNG_COLOR_TYPE_GRAY, samples}.encode());
    CHECK(samplesOf(grey.view()) == Samples{1, 0x1234, 65535});
    CHECK_FALSE(grey.range);
    CHECK(readBytes(PngFile{1, 1, 16, PNG_COLOR_TYPE_RGB, samples}.encode()).range.value().hi == 65535);
}

TEST_CASE("PNG palettes are expanded, and few bits are scaled up") {
    CHECK(decode(PngFile{4, 1, 2, PNG_COLOR_TYPE_GRAY, bytes({0b00011011})}.encode()) == Samples{0, 85, 170, 255});
    const PngFile paletted{2, 1, 4, PNG_COLOR_TYPE_PALETTE, bytes({0x10}), bytes({1, 2, 3, 4, 5, 6}), bytes({7})};
    CHECK(decode(paletted.encode()) == Samples{4, 5, 6, 255, 1, 2, 3, 7});
}

TEST_CASE("a PNG's transparent grey becomes alpha") {
    std::string file = PngFile{2, 1, 16, PNG_COLOR_TYPE_GRAY, bigEndian(2, {258, 3})}.encode();
    file.insert(file.find("IDAT") - 4, pngChunk("tRNS", bigEndian(2, {258})));
    CHECK(decode(file) == Samples{258, 0, 3, 65535});
}

TEST_CASE("a JPEG of grey, colours or inks keeps a flat colour, progressive or not") {
    // An inverted ink is the share of light that it leaves, and 204 is four fifths.
    const auto [stored, shown] = GENERATE(table<std::string, Samples>(
        {{bytes({90}), {90}}, {bytes({200, 100, 50}), {200, 100, 50}}, {bytes({250, 100, 50, 204}), {200, 80, 40}}}));
    const std::string flat = repeated(stored, 9 * 9);
    const Picture picture{9, 9, static_cast<int>(stored.size()), {flat.begin(), flat.end()}};
    const std::string file = JpegFile{picture, GENERATE(false, true)}.encode();
    const Samples last = samplesOf(readBytes(file).view().crop(8, 8, 1, 1));
    REQUIRE(last.size() == shown.size());
    for (std::size_t c = 0; c < last.size(); ++c) CHECK(last[c] == Approx(shown[c]).margin(1));
    requireRobustReading(file, "a.jpg", 1, 2);
}

TEST_CASE("a Motion JPEG frame, which has no Huffman tables, takes the standard ones") {
    const std::string whole = encodeJpeg(Picture::varied(17, 9, 3));
    const std::string frame = whole.substr(0, whole.find("\xff\xc4")) + whole.substr(whole.find("\xff\xda"));
    CHECK(decode(frame) == decode(whole));
}

TEST_CASE("a JPEG whose scan ends early is refused, and not filled in") {
    std::string file = encodeJpeg(Picture::varied(17, 9, 3));
    CHECK_THROWS_WITH(readBytes(file.erase(file.size() - 100, 98)), mentions("premature end"));
}

TEST_CASE("a JPEG is turned upright by each of the eight EXIF orientations") {
    // Six flat 8x8 blocks, numbered 1 2 3 / 4 5 6.
    Picture stored{24, 16, 1, {}};
    for (int i = 0; i < 24 * 16; ++i) stored.samples.push_back(40 * (i / 24 / 8 * 3 + i % 24 / 8 + 1));
    const std::array<std::string, 8> shown{"123456", "321654", "654321", "456123",
                                           "142536", "415263", "635241", "362514"};

    const int orientation = GENERATE(range(1, 9));
    const bool intel = GENERATE(false, true);
    const auto put = intel ? littleEndian : bigEndian;
    const std::string exif = std::string("Exif\0\0", 6) + (intel ? "II" : "MM") + put(2, {42}) + put(4, {8}) +
                             put(2, {1, 0x112, 3}) + put(4, {1}) + put(2, {orientation, 0}) + put(4, {0});
    const Part image = readBytes(encodeJpeg(stored).insert(2, bigEndian(2, {0xffe1, std::ssize(exif) + 2}) + exif));

    REQUIRE(image.view().size == (orientation <= 4 ? Extent{24, 16} : Extent{16, 24}));
    CHECK(isPacked(image.view()));
    std::string blocks;
    for (int y = 4; y < image.view().size.y; y += 8) {
        for (int x = 4; x < image.view().size.x; x += 8) {
            blocks += std::to_string(std::lround(samplesOf(image.view().crop(x, y, 1, 1))[0] / 40));
        }
    }
    CHECK(blocks == shown[orientation - 1]);
}

TEST_CASE("a cut JPEG is refused even when a thumbnail inside it is whole") {
    const std::string thumbnail = encodeJpeg(Picture::varied(8, 8, 3));
    const std::string segment = bigEndian(2, {0xffe2, std::ssize(thumbnail) + 2}) + thumbnail;
    requireRobustReading(encodeJpeg(Picture::varied(17, 9, 3)).insert(2, segment), "a.jpg", 1, 2);
}

TEST_CASE("24-bit and alpha BMP come back as written") {
    const Picture picture = Picture::varied(5, 3, GENERATE(3, 4));
    CHECK(decode(encodeBmp(picture)) == picture.values());
    requireRobustReading(encodeBmp(picture), "a.bmp");
}

TEST_CASE("BMP palettes, masks and row orders are followed") {
    const std::string rows = bytes({0x12, 0, 0, 0, 0x30, 0, 0, 0});
    CHECK(decode(windowsBmp({2, 2}, 4, 0, bmpPalette, rows)) == inBmpPalette({3, 0, 1, 2}));
    CHECK(decode(windowsBmp({2, -2}, 4, 0, bmpPalette, rows)) == inBmpPalette({1, 2, 3, 0}));

    const std::string os2Header = littleEndian(4, {12}) + littleEndian(2, {3, 1, 1, 1});
    CHECK(decode(bmpFile(os2Header, littleEndian(3, {0, 0x010a14}), bytes({0xa0, 0, 0, 0}))) ==
          inBmpPalette({1, 0, 1}));

    const std::string texels = littleEndian(2, {0xf800, 21 << 5 | 31});
    CHECK(decode(windowsBmp({2, 1}, 16, 3, littleEndian(4, {0xf800, 0x7e0, 0x1f}), texels)) ==
          Samples{255, 0, 0, 0, 85, 255});
    CHECK(decode(windowsBmp({1, 1}, 24, 0, bmpPalette, bytes({1, 2, 3, 0}))) == Samples{3, 2, 1});
    CHECK(decode(windowsBmp({1, 1}, 32, 0, {}, bytes({1, 2, 3, 4}))) == Samples{3, 2, 1});
}

TEST_CASE("run-length encoded BMP has runs, literals and jumps") {
    const std::string file = GENERATE(
        windowsBmp({5, 2}, 8, 1, bmpPalette, bytes({2, 3, 0, 3, 1, 2, 1, 0, 0, 0, 0, 2, 3, 0, 2, 2, 0, 0, 0, 1})),
        windowsBmp({5, 2}, 4, 2, bmpPalette, bytes({2, 0x33, 0, 3, 0x12, 0x10, 0, 0, 0, 2, 3, 0, 2, 0x22, 0, 1})));
    CHECK(decode(file) == inBmpPalette({0, 0, 0, 2, 2, 3, 3, 1, 2, 1}));
    requireRobustReading(file, "a.bmp");
}

TEST_CASE("TGA comes back as written, with runs or without") {
    const Picture picture = Picture::varied(6, 3, GENERATE(1, 2, 3, 4));
    const std::string file = encodeTga(picture, GENERATE(false, true));
    CHECK(decode(file, "A.TGA") == picture.values());
    requireRobustReading(file, "a.tga");
}

TEST_CASE("a TGA colour map may start past index 0 or go unused, and rows may run right to left") {
    const auto tga = [](int type, int bits, int descriptor, const std::string& texels) {
        return bytes({2, 1, type, 5, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, bits, descriptor}) + "id" +
               bytes({3, 2, 1, 6, 5, 4}) + texels;
    };
    CHECK(decode(tga(1, 8, 0, bytes({6, 5})), "a.tga") == Samples{4, 5, 6, 1, 2, 3});
    CHECK(decode(tga(1, 8, 0x10, bytes({6, 5})), "a.tga") == Samples{1, 2, 3, 4, 5, 6});
    CHECK(decode(tga(2, 24, 0, bytes({9, 8, 7, 0, 0, 1})), "a.tga") == Samples{7, 8, 9, 1, 0, 0});
}

TEST_CASE("GIF rows come back in order, interlaced or not") {
    Picture indices = Picture::varied(3, 11, 1);
    Samples expected;
    for (std::uint8_t& index : indices.samples) {
        index %= 4;
        expected.insert(expected.end(), {3. * index, 3. * index + 1, 3. * index + 2});
    }
    const std::string palette = bytes({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
    const std::string file =
        GifFile{.indices = indices, .palette = palette, .interlaced = GENERATE(false, true)}.encode();
    CHECK(decode(file) == expected);
    requireRobustReading(file, "a.gif");
}

TEST_CASE("a small GIF frame lies on the background, and a transparent texel keeps its colour") {
    const Picture indices{2, 1, 1, {1, 2}};
    GifFile gif{indices, bytes({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}), 1, 3};
    CHECK(decode(gif.encode()) == Samples{9, 10, 11, 3, 4, 5, 6, 7, 8});
    gif.transparent = 2;
    CHECK(decode(gif.encode()) == Samples{6, 7, 8, 0, 3, 4, 5, 255, 6, 7, 8, 0});
}

TEST_CASE("Radiance HDR is linear light, flat or with runs") {
    const int width = GENERATE(3, 20);
    std::vector<float> light(width * 2 * 3, 64);
    for (std::size_t i = 0; i < light.size() / 2; ++i) light[i] = static_cast<float>(i % 7) / 4;
    const std::string file = encodeHdr(width, 2, light);
    const Part image = readBytes(file);
    CHECK(samplesOf(image.view()) == Samples(light.begin(), light.end()));
    CHECK(image.linearLight);
    CHECK(image.range.value().hi == 1);
    requireRobustReading(file, "a.hdr");
}

TEST_CASE("a Radiance resolution line gives the orientation") {
    // With an exponent of 136, a mantissa is the value.
    const auto reds = [](const std::string& resolution) {
        const std::string texels = bytes({1, 0, 0, 136, 2, 0, 0, 136, 3, 0, 0, 136, 4, 0, 0, 136});
        return samplesOf(readBytes("#?other\n\n" + resolution + "\n" + texels).view().channel(0));
    };
    CHECK(reds("+Y 2 +X 2") == Samples{3, 4, 1, 2});
    CHECK(reds("-Y 2 -X 2") == Samples{2, 1, 4, 3});
    CHECK(reds("+X 2 +Y 2") == Samples{2, 4, 1, 3});
}

TEST_CASE("PNM samples stay as stored, and the maxval is the range") {
    const std::string file =
        GENERATE(std::string("P3 # a comment\r\n1 1\r\n1023\r\n1 # red\r\n 258\t1023"),
                 "P6\n#\n1 1\n1023\n" + bigEndian(2, {1, 258, 1023}),
                 "P7\nWIDTH 1\nHEIGHT 1\nDEPTH 3\nMAXVAL 1023\nTUPLTYPE RGB\nENDHDR\n" + bigEndian(2, {1, 258, 1023}));
    const Part image = readBytes(file);
    CHECK(image.tensor.type == Type::u16);
    CHECK(samplesOf(image.view()) == Samples{1, 258, 1023});
    CHECK(image.range.value().hi == 1023);
}

TEST_CASE("a first PNM sample that looks like white space is kept, after any line ending") {
    const std::string end = GENERATE(as<std::string>{}, "\n", "\r\n", "\r");
    const std::string file = "P5" + end + "2 1" + end + "100" + end + "\n ";
    CHECK(decode(file) == Samples{10, 32});
    if (end != "\r") requireRobustReading(file, "a.pgm");
}

TEST_CASE("in a PBM, 1 is black") {
    const std::string file = GENERATE(std::string("P1\n3 2\n101\n0 1 0"), "P4\n3 2\n" + bytes({0xa0, 0x40}));
    CHECK(decode(file) == Samples{0, 255, 0, 255, 0, 255});
    requireRobustReading(file, "a.pbm");
}

TEST_CASE("text that is no PNM sample is named") {
    CHECK_THROWS_WITH(readBytes("P2 2 1 255 1 x2"), mentions("'x2'"));
    CHECK_THROWS_WITH(readBytes("P2 2 1 255 1 256"), mentions("'256'"));
    CHECK_THROWS_WITH(readBytes("P2 2 1 255 100  "), mentions("truncated"));
}

TEST_CASE("PFM rows are bottom-up, and the scale's sign is the byte order") {
    const std::initializer_list<std::int64_t> floats{std::bit_cast<std::int32_t>(1.5F),
                                                     std::bit_cast<std::int32_t>(-2.F)};
    const std::string file =
        GENERATE(false, true) ? "Pf\n1 2\n-1.0\n" + littleEndian(4, floats) : "Pf\n1 2\n1\n" + bigEndian(4, floats);
    CHECK(decode(file) == Samples{-2, 1.5});
    requireRobustReading(file, "a.pfm");
}

TEST_CASE("a header that claims too much is refused, whatever the limit") {
    const io::ReadOptions unlimited{.sizeLimit = INT64_MAX};
    const std::string header = pngChunk("IHDR", bigEndian(4, {30000, 30000}) + bytes({8, 0, 0, 0, 0}));
    const std::string png = PngFile{1, 1, 8, PNG_COLOR_TYPE_GRAY, "a"}.encode().replace(8, header.size(), header);
    CHECK_THROWS_WITH(readBytes(png, {}, unlimited), mentions("truncated"));
    CHECK_THROWS_WITH(readBytes("P5 1000000 1000000 255 a", {}, unlimited), mentions("truncated"));
    CHECK_THROWS_WITH(readBytes("PF 2147483647 2147483647 1 a", {}, unlimited), mentions("--size-limit"));
    CHECK_THROWS_WITH(readBytes("P5 0 7 255 a"), mentions("0x7"));
}

}  // namespace cuscope::test
