#include <cuscope/error.hpp>

#include <bit>
#include <string>
#include <vector>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/header_text.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

struct Header {
    Extent size{0, 0};
    int channels = 1;
    std::int64_t maxval = 0;
    bool plain = false;   ///< The samples are text.
    bool bitmap = false;  ///< A sample is one bit, and 1 is black.
    bool alpha = false;
};

Header readPamHeader(HeaderText& text) {
    Header header;
    for (std::string key = text.word(); key != "ENDHDR"; key = text.word()) {
        if (key == "WIDTH") {
            header.size.x = text.integer("the width");
        } else if (key == "HEIGHT") {
            header.size.y = text.integer("the height");
        } else if (key == "DEPTH") {
            header.channels = static_cast<int>(text.integer("the depth"));
        } else if (key == "MAXVAL") {
            header.maxval = text.integer("the maxval", 65535);
        } else if (const std::string value = text.line(); key == "TUPLTYPE") {
            header.alpha = value.find("_ALPHA") != std::string::npos;
        }
    }
    if (header.channels < 1 || header.channels > 4) throw InputError("only a PAM of depth 1 to 4 can be shown");
    return header;
}

Header readHeader(HeaderText& text) {
    const std::string magic = text.word();
    if (magic.size() != 2) throwDamaged("PNM", "it starts with " + quote(magic));
    if (magic == "P7") return readPamHeader(text);

    // P1 to P3 are plain PBM, PGM and PPM, and P4 to P6 their binary forms.
    const int number = magic[1] - '1';
    Header header{.size = {text.integer("the width"), text.integer("the height")},
                  .channels = number % 3 == 2 ? 3 : 1,
                  .plain = number < 3,
                  .bitmap = number % 3 == 0};
    header.maxval = header.bitmap ? 255 : text.integer("the maxval", 65535);
    return header;
}

/// These digits need no space between them.
void readPlainBits(Input& input, HeaderText& text, Raster& raster) {
    auto* samples = raster.row<std::uint8_t>(0);
    for (std::int64_t i = 0; i < raster.shape().size.count(); ++i) {
        text.skipSpace();
        const int digit = input.byte();
        if (digit != '0' && digit != '1') throwDamaged("PNM", "a sample is neither 0 nor 1");
        samples[i] = digit == '0' ? 255 : 0;
    }
}

void readPackedBits(Input& input, Raster& raster) {
    const Extent size = raster.shape().size;
    std::vector<std::uint8_t> stored(ceilDiv(size.x, 8));
    for (std::int64_t y = 0; y < size.y; ++y) {
        input.read(stored.data(), std::ssize(stored));
        auto* row = raster.row<std::uint8_t>(y);
        for (std::int64_t x = 0; x < size.x; ++x) row[x] = bitField(stored.data(), x, 1) == 0 ? 255 : 0;
    }
}

template <class T>
void readPlainSamples(HeaderText& text, Raster& raster) {
    T* samples = raster.row<T>(0);
    const std::int64_t count = raster.shape().size.count() * raster.shape().channels;
    for (std::int64_t i = 0; i < count; ++i) samples[i] = static_cast<T>(text.integer("a sample", T(~T{})));
}

}  // namespace

Part readPnm(Input& input, const ReadOptions& options) {
    HeaderText text(input, "PNM");
    const Header header = readHeader(text);
    const Shape shape{header.maxval > 255 ? Type::u16 : Type::u8, header.size, header.channels};
    const std::int64_t leastStored = header.plain    ? product({shape.size.x, shape.size.y, shape.channels})
                                     : header.bitmap ? product({ceilDiv(shape.size.x, 8), shape.size.y})
                                                     : shape.bytes();
    text.finish(leastStored);
    if (header.maxval == 0) throwDamaged("PNM", "the maxval is 0");
    checkClaim(shape, leastStored, input, options);

    Raster raster(shape);
    if (header.bitmap) {
        header.plain ? readPlainBits(input, text, raster) : readPackedBits(input, raster);
    } else if (header.plain) {
        shape.type == Type::u8 ? readPlainSamples<std::uint8_t>(text, raster)
                               : readPlainSamples<std::uint16_t>(text, raster);
    } else {
        input.read(raster.data(), shape.bytes());
        toNativeOrder(raster.data(), shape.bytes(), shape.type, std::endian::big);
    }

    Part image = raster.toImage("PNM");
    image.alpha = image.alpha && header.alpha;
    image.range = Range{0, static_cast<double>(header.maxval)};
    return image;
}

}  // namespace cuscope::io
