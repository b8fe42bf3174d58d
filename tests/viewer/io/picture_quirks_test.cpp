#include <bit>
#include <limits>
#include <string>
#include <vector>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;

Part pfmRow(int channels, const std::vector<float>& samples) {
    return readBytes((channels == 1 ? "Pf " : "PF ") + std::to_string(samples.size() / channels) +
                     (std::endian::native == std::endian::little ? " 1 -1\n" : " 1 1\n") + bytesOf(samples));
}

/// Two texels of 32 bits, with these fourth bytes.
std::string tgaOfQuads(int alphaBits, int first, int second) {
    return bytes({0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, alphaBits, 3, 2, 1, first, 6, 5, 4, second});
}

}  // namespace

TEST_CASE("a photograph in floats is linear light with white at 1, whatever its highlights") {
    for (const Part& photograph : {pfmRow(1, {0.1F, 0.5, 0.9F, 5000}), pfmRow(3, {0.5, 2, 3, -0.01F, 4, 90})}) {
        CHECK(photograph.linearLight);
        CHECK(photograph.range == Range{0, 1});
    }
}

TEST_CASE("a photograph in physical units is light, with a white of its own") {
    const Part photograph = pfmRow(3, {200, 300, 400, 500, 600, 700});
    CHECK(photograph.linearLight);
    CHECK(photograph.range == Range{0, 700});
}

TEST_CASE("disparity, sparse depth and flow are not light") {
    const float infinity = std::numeric_limits<float>::infinity();
    for (const Part& data : {pfmRow(1, {60, 240, infinity}), pfmRow(1, {0, 0, 0, 7}), pfmRow(3, {3, 3, 3, 9, 9, 9}),
                             pfmRow(3, {-0.5, 0.25, 0, 0.5, -0.75, 0}), pfmRow(1, {500, 900, 4000})}) {
        CHECK_FALSE(data.linearLight);
        CHECK_FALSE(data.range);
    }
}

TEST_CASE("the range of depth leaves out a far background, be it most of the picture or one texel") {
    CHECK(pfmRow(1, {0.5, 0.75, 1e10F, 1e10F, 65504}).range == Range{0.5, 0.75});
    std::vector<float> depth(50'000, 5);
    depth[1] = 3;
    depth[2] = 12;
    depth[3] = 1e10F;
    CHECK(pfmRow(1, depth).range == Range{3, 12});
}

TEST_CASE("a JPEG that lacks only its end marker is read whole") {
    const std::string whole = JpegFile{Picture::varied(17, 9, 3), GENERATE(false, true)}.encode();
    const Part image = readBytes(whole.substr(0, whole.size() - GENERATE(1, 2)));
    CHECK(elementsOf(image) == elementsOf(readBytes(whole)));
    CHECK_THAT(image.note, mentions("end marker"));
    CHECK(readBytes(whole).note.empty());
}

TEST_CASE("a JPEG that lacks its last scan, or whose end is filled with zeros, is truncated") {
    const std::string progressive = JpegFile{Picture::varied(17, 9, 3), true}.encode();
    CHECK_THROWS_WITH(readBytes(progressive.substr(0, progressive.rfind("\xff\xda"))), mentions("truncated"));
    const std::string baseline = encodeJpeg(Picture::varied(17, 9, 3));
    CHECK_THROWS_WITH(readBytes(baseline.substr(0, baseline.size() - 50) + std::string(4096, '\0')),
                      mentions("truncated"));
}

TEST_CASE("the fourth byte of a TGA is alpha only if the file says so") {
    CHECK(elementsOf(readBytes(tgaOfQuads(0, 0, 0), "a.tga")) == Samples{1, 2, 3, 4, 5, 6});
    CHECK(readBytes(tgaOfQuads(8, 0, 0), "a.tga").alpha);

    const Part varied = readBytes(tgaOfQuads(0, 0, 9), "a.tga");
    CHECK(elementsOf(varied) == Samples{1, 2, 3, 0, 4, 5, 6, 9});
    CHECK_FALSE(varied.alpha);
    CHECK_THAT(varied.note, mentions("no alpha"));

    const auto extended = [](const std::string& file, int attributes) {
        return file + littleEndian(2, {495}) + std::string(492, '\0') + bytes({attributes}) +
               littleEndian(4, {std::ssize(file), 0}) + "TRUEVISION-XFILE." + '\0';
    };
    CHECK_FALSE(readBytes(extended(tgaOfQuads(8, 0, 0), 2), "a.tga").alpha);
    CHECK(readBytes(extended(tgaOfQuads(0, 0, 9), 3), "a.tga").alpha);
}

}  // namespace cuscope::test
