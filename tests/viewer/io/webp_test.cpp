#include <webp/encode.h>

#include <string>

#include "tests/support/catch.hpp"
#include "tests/viewer/io/expectations.hpp"
#include "tests/viewer/io/sample_files.hpp"
#include "viewer/io/read_file.hpp"

namespace cuscope::test {
namespace {

using io::readBytes;

std::string encodeWebp(const Picture& picture, bool lossless = true) {
    const auto& [width, height, channels, samples] = picture;
    std::uint8_t* encoded = nullptr;
    const auto exact = channels == 4 ? WebPEncodeLosslessRGBA : WebPEncodeLosslessRGB;
    const std::size_t size = lossless ? exact(samples.data(), width, height, width * channels, &encoded)
                                      : WebPEncodeRGB(samples.data(), width, height, width * channels, 100, &encoded);
    std::string file(reinterpret_cast<const char*>(encoded), size);
    WebPFree(encoded);
    return file;
}

std::string chunk(const std::string& name, const std::string& data) {
    return name + littleEndian(4, {std::ssize(data)}) + data + std::string(data.size() % 2, '\0');
}

std::string extendedWebp(int flags, int width, int height, const std::string& chunks) {
    return chunk("RIFF",
                 "WEBP" + chunk("VP8X", littleEndian(4, {flags}) + littleEndian(3, {width - 1, height - 1})) + chunks);
}

}  // namespace

TEST_CASE("lossless WebP comes back as written, with alpha only if it has any") {
    const Picture picture = GENERATE(Picture::varied(5, 3, 3), Picture{2, 1, 4, {1, 2, 3, 4, 200, 100, 50, 255}});
    const Part image = readBytes(encodeWebp(picture));
    CHECK(elementsOf(image) == picture.values());
    CHECK(image.alpha == (picture.channels == 4));
    requireRobustReading(encodeWebp(picture), "a.webp");
}

TEST_CASE("lossy WebP keeps a flat colour") {
    const std::string flat = repeated(bytes({200, 100, 50}), 9 * 9);
    const Samples samples = elementsOf(readBytes(encodeWebp({9, 9, 3, {flat.begin(), flat.end()}}, false)));
    CHECK(samples.front() == Approx(200).margin(3));
    CHECK(samples.back() == Approx(50).margin(3));
}

TEST_CASE("a WebP is turned upright by its EXIF orientation") {
    const std::string exif = "II" + littleEndian(2, {42, 8, 0, 1, 0x112, 3, 1, 0, 8, 0, 0, 0});
    const std::string picture = encodeWebp({2, 1, 3, {1, 2, 3, 4, 5, 6}}).substr(12);
    const Part image = readBytes(extendedWebp(0x08, 2, 1, picture + chunk("EXIF", exif)));
    CHECK(layoutOf(image) == "hwc (2, 1, 3)");
    CHECK(elementsOf(image) == Samples{4, 5, 6, 1, 2, 3});
}

TEST_CASE("an animated WebP gives its first frame, on a clear canvas") {
    const auto frame = [](std::uint8_t red) {
        return chunk("ANMF", littleEndian(3, {1, 0, 0, 0, 40}) + '\0' + encodeWebp({1, 1, 3, {red, 8, 9}}).substr(12));
    };
    const std::string file = extendedWebp(0x02, 3, 1, chunk("ANIM", std::string(6, '\0')) + frame(7) + frame(70));
    CHECK(elementsOf(readBytes(file)) == Samples{0, 0, 0, 0, 0, 0, 0, 0, 7, 8, 9, 255});
    CHECK(readBytes(file).format == "WebP, frame 1 of 2");
    requireRobustReading(file, "a.webp");
}

}  // namespace cuscope::test
