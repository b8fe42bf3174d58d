#include "viewer/io/formats/tiff_page.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include "interop/src/view_rules.hpp"

namespace cuscope::io {
namespace {

using Colour = TiffPage::Colour;

Colour colourOf(const TiffFile& file, const TiffPage& page) {
    // To ImageJ a palette, or white at zero, is only a way to show the samples.
    const bool asStored = file.isImageJ() && page.samples == 1 && page.bits >= 8;
    const bool wholeWords = (page.bits == 8 || page.bits == 16) && page.sampleFormat <= SAMPLEFORMAT_INT;
    switch (file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)) {
        case PHOTOMETRIC_MINISWHITE:
            return asStored || page.sampleFormat == SAMPLEFORMAT_IEEEFP ? Colour::direct : Colour::inverted;
        case PHOTOMETRIC_PALETTE: return asStored ? Colour::direct : Colour::palette;
        case PHOTOMETRIC_SEPARATED: return page.samples >= 4 ? Colour::cmyk : Colour::direct;
        case PHOTOMETRIC_YCBCR: return isJpegYCbCr(file) || page.samples == 1 ? Colour::direct : Colour::other;
        case PHOTOMETRIC_CIELAB:
        case PHOTOMETRIC_ICCLAB: return page.samples < 3 ? Colour::direct : wholeWords ? Colour::lab : Colour::other;
        case PHOTOMETRIC_ITULAB:
        case PHOTOMETRIC_LOGL:
        case PHOTOMETRIC_LOGLUV: return Colour::other;
        default: return Colour::direct;
    }
}

TiffPage::Alpha alphaOf(const TiffFile& file, const TiffPage& page) {
    std::uint16_t count = 0;
    const std::uint16_t* extras = nullptr;
    TIFFGetField(file.handle(), TIFFTAG_EXTRASAMPLES, &count, &extras);
    const int colours = page.samples - count;
    const bool follows = page.colour == Colour::cmyk     ? colours == 4
                         : page.colour == Colour::lab    ? colours == 3
                         : page.colour == Colour::direct ? colours == 3 || page.samples == 2
                                                         : page.colour != Colour::other && page.samples == 2;
    if (count == 0 || !follows || extras[0] == EXTRASAMPLE_UNSPECIFIED) return TiffPage::Alpha::none;
    return extras[0] == EXTRASAMPLE_ASSOCALPHA ? TiffPage::Alpha::premultiplied : TiffPage::Alpha::straight;
}

}  // namespace

TiffPage TiffPage::of(const TiffFile& file) {
    TiffPage page{
        .size = {file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0), file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0)},
        .bits = file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1),
        .sampleFormat = file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
        .samples = file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)};
    page.colour = colourOf(file, page);
    page.alpha = alphaOf(file, page);
    return page;
}

Type TiffPage::storedType() const {
    if (sampleFormat == SAMPLEFORMAT_COMPLEXIEEEFP && colour == Colour::direct && (bits == 64 || bits == 128))
        return bits == 64 ? Type::c64 : Type::c128;
    if (sampleFormat > SAMPLEFORMAT_VOID)
        throw InputError("complex TIFF samples are supported only as pairs of 32- or 64-bit floats");
    const char kind = sampleFormat == SAMPLEFORMAT_IEEEFP ? 'f' : sampleFormat == SAMPLEFORMAT_INT ? 'i' : 'u';
    if (kind == 'u' && bits >= 1 && bits <= 16) return bits <= 8 ? Type::u8 : Type::u16;
    const auto type = typeNamed(fmt::format("{}{}", kind, bits));
    if (!type || colour == Colour::palette || colour == Colour::cmyk) {
        throw InputError(fmt::format("TIFF samples of type {}{} are not supported", kind, bits));
    }
    return *type;
}

Shape TiffPage::shape() const {
    if (colour == Colour::other) return {Type::u8, size, 3};
    const Type stored = storedType();
    const int rgb = alpha == Alpha::none ? 3 : 4;
    if (colour == Colour::palette || colour == Colour::lab) return {Type::u8, size, rgb};
    return {stored, size, colour == Colour::cmyk ? rgb : samples};
}

bool isJpegYCbCr(const TiffFile& file) {
    return file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_YCBCR &&
           file.tag<std::uint16_t>(TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG &&
           file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_CONTIG;
}

}  // namespace cuscope::io
