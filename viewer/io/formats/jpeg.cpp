#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#define CUSCOPE_JPEGLIB_H "jpeglib.h"
#define CUSCOPE_JERROR_H "jerror.h"
#include "viewer/io/formats/libjpeg.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/orientation.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

// The second bytes of markers (ITU-T T.81, table B.1).
constexpr int progressiveFrame = 0xc2;
constexpr int huffmanTables = 0xc4;
constexpr int firstRestart = 0xd0;
constexpr int startOfImage = 0xd8;
constexpr int endOfImage = 0xd9;
constexpr int startOfScan = 0xda;
constexpr int application1 = 0xe1;

/// What the segments say, short of the samples.
struct Outline {
    std::optional<Shape> shape;
    std::string exif;
    bool progressive = false;
    std::int64_t unfinishedCoefficients =
        0;  ///< Of the 64 of each component, those whose last bit no scan has given yet.
    bool hasEndMarker = false;
};

bool startsFrame(int marker) {
    return (marker & 0xf0) == 0xc0 && marker != huffmanTables && marker != 0xc8 && marker != 0xcc;
}

/// Passes over coded data, its stuffed zeros and restart markers, and fill bytes. Gives `Input::end` if no marker is
/// left.
int nextMarker(Input& input) {
    while (input.remaining() > 0) {
        if (input.byte() != 0xff) continue;
        const int next = input.peek();
        if (next > 1 && next != 0xff && (next < firstRestart || next > startOfImage)) return input.byte();
    }
    return Input::end;
}

void readFrameHeader(Input& input, int marker, Outline& outline) {
    if (marker > progressiveFrame) {
        throw InputError("lossless, hierarchical and arithmetic-coded JPEG are not supported");
    }
    if (const int bits = input.byte(); bits != 8) throw InputError(fmt::format("{}-bit JPEG is not supported", bits));
    const std::int64_t height = input.big(2);
    const std::int64_t width = input.big(2);
    const int components = input.byte();
    outline.shape = {Type::u8, {width, height}, components == 1 ? 1 : 3};
    outline.progressive = marker == progressiveFrame;
    outline.unfinishedCoefficients = 64 * components;
}

void readScanHeader(Input& input, Outline& outline) {
    const int components = input.byte();
    input.skip(std::int64_t{2} * components);
    const int first = input.byte();
    const int last = input.byte();
    const bool lastBit = (input.byte() & 0x0f) == 0;
    outline.unfinishedCoefficients -= components * (!outline.progressive ? 64 : lastBit ? last - first + 1 : 0);
}

/// Finds a cut before anything is decoded, unless it lies in the coded data of the last scan.
Outline walkSegments(Input& input) {
    Outline outline;
    int marker = nextMarker(input);
    for (; marker != endOfImage && marker != Input::end; marker = nextMarker(input)) {
        const std::int64_t start = input.position();
        const std::int64_t next = start + input.big(2);
        if (startsFrame(marker) && !outline.shape) {
            readFrameHeader(input, marker, outline);
        } else if (marker == startOfScan) {
            readScanHeader(input, outline);
        } else if (marker == application1 && outline.exif.empty() && next > input.position()) {
            const std::string segment = input.text(next - input.position());
            if (segment.starts_with(exifMark)) outline.exif = segment.substr(exifMark.size());
        }
        if (next < input.position()) throwDamaged("JPEG", "a segment is too short");
        input.skip(next - input.position());
    }
    outline.hasEndMarker = marker == endOfImage;
    if (!outline.hasEndMarker && (!outline.shape || outline.unfinishedCoefficients != 0)) throwTruncated();
    return outline;
}

[[noreturn]] void throwUndecodable(std::string_view cause) { throwDamaged("JPEG", cause); }
[[noreturn]] void throwCutShort(std::string_view /*cause*/) { throwTruncated(); }

/// Inks are stored inverted, as Photoshop writes them.
void inksToRgb(const JSAMPLE* inks, std::int64_t count, std::uint8_t* rgb) {
    for (std::int64_t x = 0; x < count; ++x, inks += 4, rgb += 3) {
        for (int c = 0; c < 3; ++c) rgb[c] = scaleToByte(inks[c] * inks[3], 255 * 255);
    }
}

Raster decode(Input& input, const Shape& shape, bool hasEndMarker) {
    Raster raster(shape);
    bool cmyk = false;
    const auto prepare = [&](jpeg_decompress_struct& decoder) {
        if (Extent{decoder.image_width, decoder.image_height} != shape.size) throwUndecodable("it gives two sizes");
        cmyk = decoder.num_components == 4 && shape.channels == 3;
        decoder.out_color_space = cmyk ? JCS_CMYK : shape.channels == 3 ? JCS_RGB : JCS_GRAYSCALE;
    };
    const auto store = [&](std::int64_t y, const JSAMPLE* row) {
        if (cmyk) return inksToRgb(row, shape.size.x, raster.row<std::uint8_t>(y));
        std::memcpy(raster.row(y), row, raster.rowBytes());
    };
    Libjpeg library({}, &input, hasEndMarker ? throwUndecodable : throwCutShort);
    if (!hasEndMarker) library.supplyEndMarker();
    library.decode(prepare, store);
    return raster;
}

}  // namespace

Part readJpeg(Input& input, const ReadOptions& options) {
    const Outline jpeg = walkSegments(input);
    if (!jpeg.shape) throwUndecodable("it has no frame header");

    // Each 8x8 block takes at least a bit.
    input.seek(0);
    checkClaim(*jpeg.shape, jpeg.shape->size.count() / 64 / 8, input, options);
    Part image = upright(decode(input, *jpeg.shape, jpeg.hasEndMarker), exifCorner(jpeg.exif)).toImage("JPEG");
    if (!jpeg.hasEndMarker) image.note = "its end marker is missing, but its picture is whole";
    return image;
}

}  // namespace cuscope::io
