#include <fmt/format.h>

#include <string>

#include "viewer/io/formats/png_indices.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/orientation.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/stb_decoder.hpp"

namespace cuscope::io {
namespace {

constexpr std::int64_t largestExif = 65535;
constexpr int paletteColourType = 3;

/// What the chunks say, short of the samples.
struct Outline {
    Extent size{0, 0};
    int depth = 0;
    int colourType = 0;
    bool transparency = false;
    std::string exif;
};

Outline walkChunks(Input& input) {
    Outline outline;
    input.skip(8);
    for (std::string name; name != "IEND";) {
        const std::int64_t length = input.big(4);
        name = input.text(4);
        const std::int64_t next = input.position() + length + 4;  // Past the checksum.
        if (name == "IHDR" && length == 13) {
            outline.size = {input.big(4), input.big(4)};
            outline.depth = input.byte();
            outline.colourType = input.byte();
        } else if (name == "tRNS") {
            outline.transparency = true;
        } else if (name == "eXIf" && length <= largestExif) {
            outline.exif = input.text(length);
        }
        input.skip(next - input.position());
    }
    return outline;
}

int storedChannels(int colourType) {
    switch (colourType) {
        case 0:
        case paletteColourType: return 1;
        case 2: return 3;
        case 4: return 2;
        case 6: return 4;
        default: throwDamaged("PNG", fmt::format("there is no colour type {}", colourType));
    }
}

}  // namespace

Decoded readPng(Input& input, const ReadOptions& options) {
    const Outline png = walkChunks(input);
    const int stored = storedChannels(png.colourType);
    Shape shape{png.depth == 16 ? Type::u16 : Type::u8, png.size, png.colourType == paletteColourType ? 3 : stored};
    if (png.transparency && shape.channels % 2 == 1) ++shape.channels;
    const bool indices = options.paletteIndices && png.colourType == paletteColourType;
    if (indices) shape = {Type::u8, png.size};

    input.seek(0);
    checkClaim(shape, product({png.size.x, png.size.y, stored, png.depth}) / 8 / bestDeflateRatio, input, options);
    const Raster samples = indices ? decodePngIndices(shape, input) : decodeWithStb("PNG", shape, input);
    return upright(samples, exifCorner(png.exif)).toImage(indices ? "PNG palette indices" : "PNG");
}

}  // namespace cuscope::io
