#include <cuscope/error.hpp>

#include <algorithm>
#include <cstring>
#include <string>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/orientation.hpp"
#include "viewer/io/raster.hpp"
#include "viewer/io/stb_decoder.hpp"

namespace cuscope::io {
namespace {

enum class Colour { mapped = 1, direct, grey };

struct Header {
    int idLength;
    bool hasMap;
    int imageType;
    int firstIndex;
    int mapLength;
    int entryBits;
    Extent size;
    int texelBits;
    int descriptor;

    Colour colour() const { return static_cast<Colour>(imageType & ~8); }
    bool runLengthEncoded() const { return (imageType & 8) != 0; }
    bool rightToLeft() const { return (descriptor & 0x10) != 0; }
    std::int64_t entryBytes() const { return hasMap ? ceilDiv(entryBits, 8) : 0; }
};

Header readHeader(Input& input) {
    const auto field = [&](int bytes) { return static_cast<int>(input.little(bytes)); };
    Header header{field(1), field(1) != 0, field(1), field(2), field(2), field(1)};
    input.skip(4);  // The place on the screen.
    header.size = {field(2), field(2)};
    header.texelBits = field(1);
    header.descriptor = field(1);
    return header;
}

/// With no signature, this is also what tells a TGA file from any other.
int channelsOf(const Header& header) {
    const auto ofColour = [](int bits) { return bits == 32 ? 4 : bits == 15 || bits == 16 || bits == 24 ? 3 : 0; };
    const bool oneOrTwoBytes = header.texelBits == 8 || header.texelBits == 16;
    int channels = 0;
    switch (header.colour()) {
        case Colour::mapped: channels = header.hasMap && oneOrTwoBytes ? ofColour(header.entryBits) : 0; break;
        case Colour::direct: channels = header.texelBits == 8 ? 1 : ofColour(header.texelBits); break;
        case Colour::grey: channels = oneOrTwoBytes ? header.texelBits / 8 : 0; break;
    }
    if (channels == 0) throw InputError("unknown format: it is named as TGA, but does not start as such");
    return channels;
}

void walkPackets(Input& input, std::int64_t texels, std::int64_t texelBytes) {
    while (texels > 0) {
        const int packet = input.byte();
        const std::int64_t count = std::min<std::int64_t>((packet & 0x7f) + 1, texels);
        input.skip(packet >= 0x80 ? texelBytes : count * texelBytes);
        texels -= count;
    }
}

/// The header restated for stb_image, which misreads a colour map that does not start at index 0, or is not used.
std::string plainHeader(const Header& header) {
    const bool mapped = header.colour() == Colour::mapped;
    std::string bytes;
    const auto put = [&](std::int64_t value, int count) {
        for (int i = 0; i < count; ++i) bytes += static_cast<char>(value >> (8 * i));
    };
    put(0, 1);
    put(mapped ? 1 : 0, 1);
    put(header.imageType, 1);
    put(0, 2);
    put(header.firstIndex + header.mapLength, 2);
    put(header.entryBits, 1);
    put(0, 4);
    put(header.size.x, 2);
    put(header.size.y, 2);
    put(header.texelBits, 1);
    put(header.descriptor, 1);
    return mapped ? bytes.append(header.firstIndex * header.entryBytes(), '\0') : bytes;
}

/// The extension area of a TGA 2 file has the last word, if there is one.
bool declaresAlpha(const Header& header, Input& input) {
    constexpr std::int64_t footerBytes = 26;
    constexpr std::int64_t attributesType = 494;
    constexpr int usefulAlpha = 3;
    if (input.size() > attributesType + footerBytes) {
        input.seek(input.size() - footerBytes);
        const std::int64_t extension = input.little(4);
        input.skip(4);
        if (input.text(16) == "TRUEVISION-XFILE" && extension != 0 && extension + attributesType < input.size()) {
            input.seek(extension + attributesType);
            return input.byte() >= usefulAlpha;
        }
    }
    return (header.descriptor & 0x0f) != 0;
}

/// Drops the fourth of each texel's bytes, in place, if they are all the same.
Raster withoutPadding(Raster raster) {
    const Shape rgb{Type::u8, raster.shape().size, 3};
    std::byte* bytes = raster.data();
    for (std::int64_t i = 0; i < rgb.size.count(); ++i) {
        if (bytes[4 * i + 3] != bytes[3]) return raster;
    }
    for (std::int64_t i = 0; i < rgb.size.count(); ++i) std::memmove(bytes + 3 * i, bytes + 4 * i, 3);
    return {rgb, raster.samples()};
}

}  // namespace

Part readTga(Input& input, const ReadOptions& options) {
    const Header header = readHeader(input);
    const Shape shape{Type::u8, header.size, channelsOf(header)};
    const bool mapped = header.colour() == Colour::mapped;
    if (mapped && header.firstIndex + header.mapLength > 0xffff) throwDamaged("TGA", "its colour map is too long");
    input.skip(header.idLength);
    const std::int64_t mapStart = input.position();
    input.skip(header.mapLength * header.entryBytes());
    const std::int64_t texelStart = input.position();

    const std::int64_t texelBytes = ceilDiv(header.texelBits, 8);
    checkClaim(shape, header.runLengthEncoded() ? 0 : shape.size.count() * texelBytes, input, options);
    if (header.runLengthEncoded()) walkPackets(input, shape.size.count(), texelBytes);

    const bool padded = header.texelBits == 32 && !declaresAlpha(header, input);
    input.seek(mapped ? mapStart : texelStart);
    Raster raster = decodeWithStb("TGA", shape, input, plainHeader(header));
    if (padded) raster = withoutPadding(raster);
    Part image = upright(raster, header.rightToLeft() ? Corner::topRight : Corner::topLeft).toImage("TGA");
    if (padded && image.alpha) {
        image.alpha = false;
        image.note = "the file says that it has no alpha, so its fourth channel is not shown as such";
    }
    return image;
}

}  // namespace cuscope::io
