#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "viewer/io/formats/listers.hpp"
#include "viewer/io/formats/readers.hpp"
#include "viewer/io/formats/tiff_description.hpp"
#include "viewer/io/formats/tiff_file.hpp"
#include "viewer/io/formats/tiff_page.hpp"
#include "viewer/io/formats/tiff_samples.hpp"
#include "viewer/io/orientation.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

/// The pages that make one tensor: the first that is not a preview, from some page on, and all like it.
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
    stack.description =
        TiffDescription::parse(file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), file.tag(TIFFTAG_XRESOLUTION, 1.F),
                               file.tag(TIFFTAG_YRESOLUTION, 1.F), stack.page.samples);
    // So ImageJ writes a stack above 4 GiB.
    if (stack.description.images > 1 && TIFFLastDirectory(file.handle()) != 0 &&
        stack.page.colour == TiffPage::Colour::direct && stack.leastStored == stack.page.shape().bytes()) {
        stack.runStart = TIFFGetStrileOffset(file.handle(), 0);
    }
}

/// The pages before `firstPage` are all unlike it.
Stack survey(Input& input, std::int64_t firstPage, bool skipsPreviews) {
    TiffFile file(input);
    Stack stack{.skipsPreviews = skipsPreviews};
    std::int64_t number = 0;
    do {
        checkBlocksAreInside(file, input.size());
        const bool early = number++ < firstPage;
        if (skipsPreviews && isPreview(file)) continue;
        if (stack.slices == 0 && !early) startStack(file, stack);
        if (!early && TiffPage::of(file) == stack.page) {
            ++stack.slices;
            stack.leastStored = std::min(stack.leastStored, leastStoredBytes(file, stack.page));
        } else {
            ++stack.unlike;
        }
    } while (file.nextPage());
    if (stack.runStart) stack.slices = stack.description.images;
    if (stack.slices == 0 && !skipsPreviews) throwTruncated();
    return stack.slices > 0 ? stack : survey(input, firstPage, false);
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
    const int channels = raster.shape().channels;
    const int colours = std::min(channels, 4) - 1;
    T* texel = raster.row<T>(0);
    for (std::int64_t i = 0; i < raster.shape().size.count(); ++i, texel += channels) {
        const std::uint64_t alpha = texel[colours];
        for (int c = 0; c < colours && alpha != 0; ++c)
            texel[c] = std::min((texel[c] * opaque + alpha / 2) / alpha, opaque);
    }
}

/// The description's axes if they account for all pages, and else one that is deep.
std::vector<TiffDescription::Axis> pageAxesOf(const Stack& stack, const ReadOptions& options) {
    std::vector<TiffDescription::Axis> axes = stack.description.pageAxes;
    std::int64_t pages = 1;
    for (const TiffDescription::Axis& axis : axes) pages = product({pages, axis.length});
    // Writers often call the slices of a plain stack channels or frames.
    const bool mislabelled = axes.size() == 1 && options.kind == Kind::volume;
    if (axes.empty() || mislabelled || stack.slices % pages != 0) return {{'d', stack.slices}};
    // An OME file may hold several images of one size.
    if (stack.slices > pages) axes.push_back({'m', stack.slices / pages});
    return axes;
}

/// Divides the first axis, which is the pages, into those that they run through.
void namePageAxes(Part& part, const Stack& stack, const ReadOptions& options) {
    std::vector<std::int64_t> shape(part.tensor.shape.begin() + 1, part.tensor.shape.end());
    std::string letters = part.axes.text().substr(1);
    for (auto [name, length] : pageAxesOf(stack, options)) {
        if (name == 'd' && options.kind == Kind::image) name = 'n';
        if (name == 'c' && part.channels() > 1) name = 'k';  // The pages have channels of their own.
        shape.insert(shape.begin(), length);
        letters.insert(letters.begin(), name);
    }
    part.tensor = packedTensor(part.tensor.data, part.tensor.type, std::move(shape), Memory::host);
    part.axes = Axes::parse(letters);
    if (options.kind == Kind::volume) part.axes.kind = Kind::volume;
}

Part readStack(Input& input, std::int64_t firstPage, const ReadOptions& options) {
    const Stack stack = survey(input, firstPage, true);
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

    Part part = upright(raster, stack.corner).toImage("TIFF");
    part.alpha = stack.page.alpha != TiffPage::Alpha::none;
    part.premultiplied = premultiplied && shape.type != Type::u8 && shape.type != Type::u16;
    if (part.range) part.range->hi = white;
    if (stack.unlike > 0) part.format += fmt::format(", {} of {} pages", stack.slices, stack.slices + stack.unlike);
    if (stack.slices > 1) namePageAxes(part, stack, options);
    if (stack.slices > 1 && options.kind != Kind::image) {
        part.spacing = stack.description.spacing.value_or(part.spacing);
        if (stack.corner >= Corner::leftTop) std::swap(part.spacing[0], part.spacing[1]);
    }
    return part;
}

}  // namespace

Part readTiff(Input& input, const ReadOptions& options) { return readStack(input, 0, options); }

std::vector<StoredPart> listTiff(Input& input) {
    TiffFile file(input);
    std::vector<StoredPart> parts;
    std::set<std::array<std::int64_t, 7>> seen;
    std::int64_t number = 0;
    do {
        const TiffPage page = TiffPage::of(file);
        const std::array<std::int64_t, 7> traits{page.size.x,
                                                 page.size.y,
                                                 page.bits,
                                                 page.sampleFormat,
                                                 page.samples,
                                                 static_cast<int>(page.colour),
                                                 static_cast<int>(page.alpha)};
        if (!isPreview(file) && seen.insert(traits).second) {
            parts.push_back({fmt::format("page{}", number), [number](Input& again, const ReadOptions& options) {
                                 return readStack(again, number, options);
                             }});
        }
        ++number;
    } while (file.nextPage());
    if (parts.size() <= 1) return {{{}, readTiff}};
    return parts;
}

}  // namespace cuscope::io
