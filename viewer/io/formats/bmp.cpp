#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/raster.hpp"

// stb_image refuses run-length encoding, OS/2's later header, and direct colour that carries a palette.
namespace cuscope::io {
namespace {

enum class Compression : std::uint32_t { none, rle8, rle4, bitFields, jpeg, png, alphaBitFields };

constexpr std::int64_t fileHeaderBytes = 14;
constexpr std::int64_t coreHeaderBytes = 12;

struct Header {
    std::int64_t dataOffset = 0;
    Extent size;
    bool topDown = false;
    int bits = 0;
    Compression compression = Compression::none;
    std::int64_t dataBytes = 0;            ///< Reliable only with run-length encoding.
    std::array<std::uint32_t, 4> masks{};  ///< Of red, green, blue and alpha in a direct colour.
    std::array<std::array<std::uint8_t, 3>, 256> palette{};

    bool runLengthEncoded() const { return compression == Compression::rle8 || compression == Compression::rle4; }
    std::int64_t storedRowBytes() const { return ceilDiv(size.x * bits, 32) * 4; }
    std::int64_t rowFromTop(std::int64_t storedRow) const { return topDown ? storedRow : size.y - 1 - storedRow; }
};

void checkEncoding(const Header& header, bool os2) {
    const int bits = header.bits;
    bool known = false;
    switch (header.compression) {
        case Compression::none: known = bits == 24 || (bits <= 32 && std::has_single_bit<unsigned>(bits)); break;
        case Compression::rle8: known = bits == 8; break;
        case Compression::rle4: known = bits == 4; break;
        case Compression::bitFields:
        case Compression::alphaBitFields: known = !os2 && (bits == 16 || bits == 24 || bits == 32); break;
        default: break;
    }
    if (!known) {
        throw InputError(fmt::format("a BMP of {} bits with compression {} is not supported", bits,
                                     static_cast<std::uint32_t>(header.compression)));
    }
}

/// The masks follow the first 40 bytes of the header, whether or not its length counts them.
void readMasks(Input& input, Header& header, std::int64_t headerBytes) {
    if (header.compression == Compression::none) {
        header.masks =
            header.bits == 16 ? std::array{0x7c00U, 0x3e0U, 0x1fU, 0U} : std::array{0xff0000U, 0xff00U, 0xffU, 0U};
        return;
    }
    input.seek(fileHeaderBytes + 40);
    const int count = headerBytes >= 56 || header.compression == Compression::alphaBitFields ? 4 : 3;
    for (int i = 0; i < count; ++i) header.masks[i] = input.little(4);
}

/// The palette is whatever lies between the header and the data: writers get its stated length wrong.
void readPalette(Input& input, Header& header, std::int64_t headerBytes) {
    input.seek(fileHeaderBytes + headerBytes);
    const int entryBytes = headerBytes == coreHeaderBytes ? 3 : 4;
    const std::int64_t count = std::min<std::int64_t>((header.dataOffset - input.position()) / entryBytes, 256);
    if (count < 1) throwDamaged("BMP", "it has no palette");
    for (std::int64_t i = 0; i < count; ++i) {
        const std::uint32_t bgr = input.little(entryBytes);
        for (int c = 0; c < 3; ++c) header.palette[i][c] = static_cast<std::uint8_t>(bgr >> (16 - 8 * c));
    }
}

Header readHeader(Input& input) {
    Header header;
    input.skip(10);
    header.dataOffset = input.little(4);
    const std::int64_t headerBytes = input.little(4);
    if (headerBytes < coreHeaderBytes || headerBytes > 124 || header.dataOffset < fileHeaderBytes + headerBytes) {
        throwDamaged("BMP", "its header has an impossible length");
    }
    const int sizeBytes = headerBytes == coreHeaderBytes ? 2 : 4;
    const std::int64_t width = static_cast<std::int32_t>(input.little(sizeBytes));
    const std::int64_t height = static_cast<std::int32_t>(input.little(sizeBytes));
    header.size = {width, std::abs(height)};
    header.topDown = height < 0;
    input.skip(2);  // Planes.
    header.bits = static_cast<int>(input.little(2));
    if (headerBytes >= 20) header.compression = static_cast<Compression>(input.little(4));
    if (headerBytes >= 24) header.dataBytes = input.little(4);

    checkEncoding(header, headerBytes < 40 || headerBytes == 64);
    header.bits > 8 ? readMasks(input, header, headerBytes) : readPalette(input, header, headerBytes);
    return header;
}

void expandIndices(const Header& header, const std::uint8_t* stored, std::uint8_t* row) {
    for (std::int64_t x = 0; x < header.size.x; ++x) {
        std::memcpy(row + 3 * x, header.palette[bitField(stored, x, header.bits)].data(), 3);
    }
}

void expandFields(const Header& header, const std::uint8_t* stored, std::uint8_t* row, int channels) {
    const int texelBytes = header.bits / 8;
    const std::int64_t width = header.size.x;
    for (int c = 0; c < channels; ++c) {
        if (header.masks[c] == 0) continue;
        const int shift = std::countr_zero(header.masks[c]);
        const std::uint32_t maximum = header.masks[c] >> shift;
        if (maximum == 255 && shift % 8 == 0 && shift < header.bits) {
            for (std::int64_t x = 0; x < width; ++x) row[x * channels + c] = stored[x * texelBytes + shift / 8];
            continue;
        }
        for (std::int64_t x = 0; x < width; ++x) {
            std::uint32_t texel = 0;
            for (int i = 0; i < texelBytes; ++i) texel |= std::uint32_t{stored[x * texelBytes + i]} << (8 * i);
            row[x * channels + c] = scaleToByte(texel >> shift & maximum, maximum);
        }
    }
}

void readRows(Input& input, const Header& header, Raster& raster) {
    std::vector<std::uint8_t> stored(header.storedRowBytes());
    for (std::int64_t y = 0; y < header.size.y; ++y) {
        input.read(stored.data(), std::ssize(stored));
        auto* row = raster.row<std::uint8_t>(header.rowFromTop(y));
        if (header.bits > 8) {
            expandFields(header, stored.data(), row, raster.shape().channels);
        } else {
            expandIndices(header, stored.data(), row);
        }
    }
}

/// Texels that the runs pass over stay black.
void readRuns(Input& input, const Header& header, Raster& raster) {
    constexpr int endOfRow = 0;
    constexpr int endOfImage = 1;
    constexpr int jump = 2;
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::array<std::uint8_t, 256> run{};
    const auto draw = [&](int count) {
        auto* row = raster.row<std::uint8_t>(header.rowFromTop(y));
        for (int i = 0; i < count && x < header.size.x; ++i, ++x) {
            std::memcpy(row + 3 * x, header.palette[bitField(run.data(), i, header.bits)].data(), 3);
        }
    };
    while (y < header.size.y) {
        const int count = input.byte();
        const std::uint8_t code = input.byte();
        if (count > 0) {
            std::fill_n(run.begin(), count, code);
            draw(count);
        } else if (code == endOfRow) {
            x = 0;
            ++y;
        } else if (code == endOfImage) {
            return;
        } else if (code == jump) {
            x += input.byte();
            y += input.byte();
        } else {
            input.read(run.data(), ceilDiv(code * header.bits, 16) * 2);
            draw(code);
        }
    }
}

}  // namespace

Part readBmp(Input& input, const ReadOptions& options) {
    const Header header = readHeader(input);
    const Shape shape{Type::u8, header.size, header.masks[3] != 0 ? 4 : 3};
    input.seek(header.dataOffset);
    checkClaim(shape, header.runLengthEncoded() ? header.dataBytes : product({header.storedRowBytes(), shape.size.y}),
               input, options);

    Raster raster(shape);
    header.runLengthEncoded() ? readRuns(input, header, raster) : readRows(input, header, raster);
    return raster.toImage("BMP");
}

}  // namespace cuscope::io
