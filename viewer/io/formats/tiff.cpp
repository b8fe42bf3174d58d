#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <string>
#include <utility>

#include "viewer/io/formats/readers.hpp"
#include "viewer/io/formats/tiff_description.hpp"
#include "viewer/io/formats/tiff_file.hpp"
#include "viewer/io/formats/tiff_page.hpp"
#include "viewer/io/formats/tiff_samples.hpp"
#include "viewer/io/orientation.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

/// The pages that are read: the first that is not a preview, and all like it.
struct Stack {
    TiffPage page;
    std::int64_t slices = 0;
    std::int64_t unlike = 0;  ///< Pages of another size or type, previews apart.
    std::int64_t leastStored = 0;
    bool skipsPreviews = true;
    Corner corner = Corner::topLeft;
    TiffDescription description;
    std::optional<std::int64_t> runStart;  ///< Where the slices lie back to back, if only the first has tags.
};

bool isPreview(const TiffFile& file) {
    return (file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

void checkBlocksAreInside(const TiffFile& file, std::uint64_t fileBytes) {
    TIFF* tiff = file.handle();
    const std::uint32_t blocks = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    for (std::uint32_t block = 0; block < blocks; ++block) {
        const std::uint64_t offset = TIFFGetStrileOffset(tiff, block);
        const std::uint64_t bytes = TIFFGetStrileByteCount(tiff, block);
        if (bytes == 0 || offset > fileBytes || bytes > fileBytes - offset) throwTruncated();
    }
}

std::int64_t leastStoredBytes(const TiffFile& file, const TiffPage& page) {
    if (page.colour == TiffPage::Colour::other) return 0;  // It may be subsampled.
    const std::int64_t bytes = product({page.size.x, page.size.y, page.samples, page.bits}) / 8;
    switch (file.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE)) {
        case COMPRESSION_NONE: return bytes;
        case COMPRESSION_PACKBITS: return bytes / 64;
        case COMPRESSION_LZW: return bytes / bestLzwRatio;
        case COMPRESSION_DEFLATE:
        case COMPRESSION_ADOBE_DEFLATE: return bytes / bestDeflateRatio;
        default: return 0;
    }
}

void startStack(const TiffFile& file, Stack& stack) {
    if (file.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1) throw InputError("TIFF's ImageDepth tag is not supported");
    stack.page = TiffPage::of(file);
    stack.leastStored = leastStoredBytes(file, stack.page);
    stack.corner = cornerNumbered(file.tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT));
    stack.description = TiffDescription::parse(file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""),
                                               file.tag(TIFFTAG_XRESOLUTION, 1.F), file.tag(TIFFTAG_YRESOLUTION, 1.F));
    // So ImageJ writes a stack above 4 GiB.
    if (stack.description.images > 1 && TIFFLastDirectory(file.handle()) != 0 &&
        stack.page.colour == TiffPage::Colour::direct && stack.leastStored == stack.page.shape().bytes()) {
        stack.runStart = TIFFGetStrileOffset(file.handle(), 0);
    }
}

Stack survey(Input& input, bool skipsPreviews) {
    TiffFile file(input);
    Stack stack{.skipsPreviews = skipsPreviews};
    do {
        checkBlocksAreInside(file, input.size());
        if (skipsPreviews && isPreview(file)) continue;
        if (stack.slices == 0) startStack(file, stack);
        if (TiffPage::of(file) == stack.page) {
            ++stack.slices;
            stack.leastStored = std::min(stack.leastStored, leastStoredBytes(file, stack.page));
        } else {
            ++stack.unlike;
        }
    } while (file.nextPage());
    if (stack.runStart) stack.slices = stack.description.images;
    return stack.slices > 0 ? stack : survey(input, false);
}

void readSlices(Input& input, const Stack& stack, Raster& raster, const ReadOptions& options) {
    TiffFile file(input);
    if (stack.runStart) {
        input.seek(*stack.runStart);
        input.read(raster.data(), raster.shape().bytes());
        toNativeOrder(raster.data(), raster.shape().bytes(), raster.shape().type,
                      TIFFIsBigEndian(file.handle()) != 0 ? std::endian::big : std::endian::little);
        return;
    }
    std::int64_t z = 0;
    do {
        if ((stack.skipsPreviews && isPreview(file)) || TiffPage::of(file) != stack.page) continue;
        decodeTiffPage(file, stack.page, raster.row(0, z++), options);
    } while (z < stack.slices && file.nextPage());
}

template <class T>
void straightenAlpha(Raster& raster, std::uint64_t opaque) {
    const int colours = raster.shape().channels - 1;
    T* texel = raster.row<T>(0);
    for (std::int64_t i = 0; i < raster.shape().size.count(); ++i, texel += colours + 1) {
        const std::uint64_t alpha = texel[colours];
        for (int c = 0; c < colours && alpha != 0; ++c)
            texel[c] = std::min((texel[c] * opaque + alpha / 2) / alpha, opaque);
    }
}

std::string describe(const Stack& stack) {
    std::string format = "TIFF";
    if (stack.unlike > 0) format += fmt::format(", {} of {} pages", stack.slices, stack.slices + stack.unlike);
    if (stack.page.samples > 4 && stack.page.colour == TiffPage::Colour::direct) {
        format += fmt::format(", 4 of {} channels", stack.page.samples);
    }
    return format;
}

}  // namespace

Part readTiff(Input& input, const ReadOptions& options) {
    const Stack stack = survey(input, true);
    Shape shape = stack.page.shape();
    shape.size.z = stack.slices;
    input.seek(0);
    checkClaim(shape, product({stack.leastStored, stack.slices}), input, options);

    Raster raster(shape);
    readSlices(input, stack, raster, options);
    const std::uint32_t white = shape.type == Type::u16 ? (1U << stack.page.bits) - 1 : 255;
    const bool premultiplied = stack.page.alpha == TiffPage::Alpha::premultiplied;
    if (premultiplied && shape.type == Type::u8) straightenAlpha<std::uint8_t>(raster, white);
    if (premultiplied && shape.type == Type::u16) straightenAlpha<std::uint16_t>(raster, white);

    Part part = upright(raster, stack.corner).toImage(describe(stack));
    part.alpha = stack.page.alpha != TiffPage::Alpha::none;
    part.premultiplied = premultiplied && shape.type != Type::u8 && shape.type != Type::u16;
    if (part.range) part.range->hi = white;
    if (stack.slices > 1 && options.kind == Kind::image) {
        part.axes = Axes::parse('n' + part.axes.text().substr(1));
    } else if (stack.slices > 1) {
        part.spacing = stack.description.spacing.value_or(part.spacing);
        if (stack.corner >= Corner::leftTop) std::swap(part.spacing[0], part.spacing[1]);
    }
    return part;
}

}  // namespace cuscope::io
