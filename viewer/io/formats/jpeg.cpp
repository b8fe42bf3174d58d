#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <string_view>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/orientation.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/stb_decoder.hpp"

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

constexpr std::string_view exifMark{"Exif\0\0", 6};

/// What the segments say, short of the samples.
struct Outline {
    Shape shape{Type::u8, {0, 0}};
    bool hasTables = false;
    bool hasScan = false;
    std::string exif;
};

bool startsFrame(int marker) {
    return (marker & 0xf0) == 0xc0 && marker != huffmanTables && marker != 0xc8 && marker != 0xcc;
}

/// Passes over coded data, its stuffed zeros and restart markers, and fill bytes.
int nextMarker(Input& input) {
    while (true) {
        if (input.byte() != 0xff) continue;
        const int next = input.peek();
        if (next > 1 && next != 0xff && (next < firstRestart || next > startOfImage)) return input.byte();
    }
}

/// stb_image reads past its rows unless each component's factor divides the largest.
void checkSamplingFactors(Input& input, int components) {
    const std::string entries = input.text(3 * components);
    for (const int shift : {0, 4}) {
        int largest = 0;
        int multiple = 1;
        for (int i = 0; i < components; ++i) {
            const int factor = entries[3 * i + 1] >> shift & 15;
            largest = std::max(largest, factor);
            multiple = std::lcm(multiple, factor);
        }
        if (multiple != largest) throwDamaged("JPEG", "its sampling factors do not divide each other");
    }
}

Shape readFrameHeader(Input& input, int marker) {
    if (marker > progressiveFrame) {
        throw InputError("lossless, hierarchical and arithmetic-coded JPEG are not supported");
    }
    if (const int bits = input.byte(); bits != 8) throw InputError(fmt::format("{}-bit JPEG is not supported", bits));
    const std::int64_t height = input.big(2);
    const std::int64_t width = input.big(2);
    const int components = input.byte();
    checkSamplingFactors(input, components);
    return {Type::u8, {width, height}, components >= 3 ? 3 : 1};
}

/// stb_image writes past its tables if they list more than 256 codes.
void checkHuffmanTables(Input& input, std::int64_t end) {
    while (input.position() < end) {
        input.skip(1);
        int codes = 0;
        for (int length = 1; length <= 16; ++length) codes += input.byte();
        if (codes > 256) throwDamaged("JPEG", "a Huffman table is too long");
        input.skip(codes);
    }
}

Outline walkSegments(Input& input) {
    Outline outline;
    for (int marker = nextMarker(input); marker != endOfImage; marker = nextMarker(input)) {
        const std::int64_t start = input.position();
        const std::int64_t next = start + input.big(2);
        if (startsFrame(marker) && outline.shape.bytes() == 0) {
            outline.shape = readFrameHeader(input, marker);
        } else if (marker == huffmanTables) {
            checkHuffmanTables(input, next);
            outline.hasTables = true;
        } else if (marker == application1 && outline.exif.empty() && next > input.position()) {
            const std::string segment = input.text(next - input.position());
            if (segment.starts_with(exifMark)) outline.exif = segment.substr(exifMark.size());
        }
        if (next < input.position()) throwDamaged("JPEG", "a segment is too short");
        input.skip(next - input.position());
        outline.hasScan = outline.hasScan || marker == startOfScan;
    }
    return outline;
}

}  // namespace

Decoded readJpeg(Input& input, const ReadOptions& options) {
    const Outline jpeg = walkSegments(input);
    if (!jpeg.hasScan) throwDamaged("JPEG", "it has no scan");
    if (!jpeg.hasTables)
        throw InputError("a JPEG with no Huffman tables, as in a Motion JPEG stream, is not supported");

    // Each 8x8 block takes at least a bit.
    input.seek(0);
    checkClaim(jpeg.shape, jpeg.shape.size.count() / 64 / 8, input, options);
    return upright(decodeWithStb("JPEG", jpeg.shape, input), exifCorner(jpeg.exif)).toImage("JPEG");
}

}  // namespace cuscope::io
