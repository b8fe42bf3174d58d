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
#include "viewer/io/formats/tiff_imagej.hpp"
#include "viewer/io/formats/tiff_no_data.hpp"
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
    std::int64_t sparseBlocks = 0;
    bool skipsPreviews = true;
    Corner corner = Corner::topLeft;
    TiffDescription description;
    std::optional<ImageJValues> imageJ;
    std::optional<double> noData;
    std::optional<std::int64_t> runStart;  ///< Where the slices lie back to back, if only the first has tags.
};

bool isPreview(const TiffFile& file) {
    return (file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
}

/// Refuses tiles or strips that reach past the end of the file, and returns how many it leaves out.
std::int64_t checkBlocks(const TiffFile& file, std::uint64_t fileBytes) {
    TIFF* tiff = file.handle();
    const std::uint32_t blocks = TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    std::int64_t sparse = 0;
    for (std::uint32_t block = 0; block < blocks; ++block) {
        const std::uint64_t offset = TIFFGetStrileOffset(tiff, block);
        const std::uint64_t bytes = TIFFGetStrileByteCount(tiff, block);
        if (isSparse(file, block)) {
            ++sparse;
        } else if (bytes == 0 || offset > fileBytes || bytes > fileBytes - offset) {
            throwTruncated();
        }
    }
    file.check(true);
    return sparse;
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

/// Where the slices start of a stack that has tags only for the first, as ImageJ writes all above 4 GiB.
std::optional<std::int64_t> findRun(const TiffFile& file, const Stack& stack, std::int64_t fileBytes) {
    if (stack.description.images <= 1 || TIFFLastDirectory(file.handle()) == 0 ||
        stack.page.colour != TiffPage::Colour::direct || isSparse(file, 0))
        return std::nullopt;
    const std::int64_t sliceBytes = stack.page.shape().bytes();
    if (sliceBytes == 0 || stack.leastStored != sliceBytes) return std::nullopt;

    // A program that saves one slice may keep the description, and put its tags behind that slice.
    const auto start = static_cast<std::int64_t>(TIFFGetStrileOffset(file.handle(), 0));
    const auto tags = static_cast<std::int64_t>(TIFFCurrentDirOffset(file.handle()));
    if (tags > start && (tags - start) / sliceBytes < stack.description.images) return std::nullopt;
    if (const std::int64_t whole = (fileBytes - start) / sliceBytes; whole < stack.description.images) {
        throw InputError(
            fmt::format("the file is truncated: it holds {} of its {} images", whole, stack.description.images));
    }
    return start;
}

void startStack(const TiffFile& file, Stack& stack, std::int64_t fileBytes) {
    if (file.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) > 1) throw InputError("TIFF's ImageDepth tag is not supported");
    stack.page = TiffPage::of(file);
    stack.leastStored = leastStoredBytes(file, stack.page);
    stack.corner = cornerNumbered(file.tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT));
    stack.description =
        TiffDescription::parse(file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), file.tag(TIFFTAG_XRESOLUTION, 1.F),
                               file.tag(TIFFTAG_YRESOLUTION, 1.F), stack.page);
    if (file.isImageJ() && stack.page.samples == 1 && stack.page.colour == TiffPage::Colour::direct)
        stack.imageJ.emplace(file, stack.description);
    stack.noData = noDataOf(file);
    stack.runStart = findRun(file, stack, fileBytes);
}

/// The pages before `firstPage` are all unlike it.
Stack survey(Input& input, std::int64_t firstPage, bool skipsPreviews) {
    TiffFile file(input);
    Stack stack{.skipsPreviews = skipsPreviews};
    std::int64_t number = 0;
    do {
        const std::int64_t sparse = checkBlocks(file, input.size());
        const bool early = number++ < firstPage;
        if (skipsPreviews && isPreview(file)) continue;
        if (stack.slices == 0 && !early) startStack(file, stack, input.size());
        if (!early && TiffPage::of(file) == stack.page) {
            ++stack.slices;
            stack.sparseBlocks += sparse;
            stack.leastStored = sparse > 0 ? 0 : std::min(stack.leastStored, leastStoredBytes(file, stack.page));
        } else {
            ++stack.unlike;
        }
    } while (file.nextPage());
    if (stack.runStart) stack.slices = stack.description.images;
    if (stack.slices == 0 && !skipsPreviews) throwTruncated();
    return stack.slices > 0 ? stack : survey(input, firstPage, false);
}

void readSlices(Input& input, const Stack& stack, const TiffPage& page, Raster& raster, const ReadOptions& options) {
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
        decodeTiffPage(file, page, raster.row(0, z++), options);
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

std::int64_t describedPages(const TiffDescription& description) {
    std::int64_t pages = 1;
    for (const TiffDescription::Axis& axis : description.pageAxes) pages = product({pages, axis.length});
    return pages;
}

/// The description's axes if they account for all pages, and else one that is deep.
std::vector<TiffDescription::Axis> pageAxesOf(const Stack& stack, const ReadOptions& options) {
    std::vector<TiffDescription::Axis> axes = stack.description.pageAxes;
    const std::int64_t pages = describedPages(stack.description);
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

/// There a no-data value is as likely to be one dark channel of a colour.
bool isPhotograph(const TiffPage& page) {
    return page.colour != TiffPage::Colour::direct || page.alpha != TiffPage::Alpha::none ||
           (page.bits == 8 && (page.samples == 3 || page.samples == 4));
}

/// A volume takes a spacing only if it has one for all three axes.
void setSpacing(Part& part, const Stack& stack) {
    auto [across, down, deep] = stack.description.spacing;
    if (stack.corner >= Corner::leftTop) std::swap(across, down);
    if (deep == 0 && !part.axes.find("d")) deep = across;
    if (across > 0 && down > 0 && deep > 0) part.spacing = {across, down, deep};
}

void noteWhatIsAbsent(Part& part, const Stack& stack) {
    const std::int64_t described = std::max(stack.description.images, describedPages(stack.description));
    if (stack.slices + stack.unlike < described)
        addNote(part, fmt::format("the stack is cut short: it holds {} of its {} images", stack.slices, described));
    if (stack.sparseBlocks > 0) {
        addNote(part, fmt::format("it leaves out {} of its tiles or strips, which are read as {}", stack.sparseBlocks,
                                  stack.noData ? "no data" : "zeros"));
    }
}

Part readStack(Input& input, std::int64_t firstPage, const ReadOptions& options) {
    const Stack stack = survey(input, firstPage, true);
    TiffPage page = stack.page;
    if (options.asLabels && page.colour == TiffPage::Colour::palette) page.colour = TiffPage::Colour::indices;
    if (stack.sparseBlocks > 0 && page.colour == TiffPage::Colour::other)
        throw InputError("it leaves out tiles or strips, which is not supported for its kind of colour");
    Shape shape = page.shape();
    shape.size.z = stack.slices;
    input.seek(0);
    checkClaim(shape, product({stack.leastStored, stack.slices}), input, options);

    Raster raster(shape);
    readSlices(input, stack, page, raster, options);
    const std::uint32_t white = shape.type == Type::u16 ? (1U << page.bits) - 1 : 255;
    const bool premultiplied = page.alpha == TiffPage::Alpha::premultiplied;
    if (premultiplied && shape.type == Type::u8) straightenAlpha<std::uint8_t>(raster, white);
    if (premultiplied && shape.type == Type::u16) straightenAlpha<std::uint16_t>(raster, white);
    if (stack.imageJ) raster = stack.imageJ->calibrate(raster, options);
    std::int64_t missing = 0;
    if (const std::optional<double> sample = stack.noData; sample && !isPhotograph(page) && !options.asLabels)
        missing = replaceNoData(raster, stack.imageJ ? stack.imageJ->calibrate(*sample, shape.type, options) : *sample,
                                options);

    Part part = upright(raster, stack.corner).toImage("TIFF");
    part.alpha = page.alpha != TiffPage::Alpha::none;
    part.premultiplied = premultiplied && shape.type != Type::u8 && shape.type != Type::u16;
    if (part.range) part.range->hi = white;
    if (stack.unlike > 0) part.format += fmt::format(", {} of {} pages", stack.slices, stack.slices + stack.unlike);
    if (stack.slices > 1) namePageAxes(part, stack, options);
    setSpacing(part, stack);
    if (stack.imageJ) stack.imageJ->describe(part, shape.type, options);
    noteWhatIsAbsent(part, stack);
    if (missing > 0) {
        addNote(part, fmt::format("the no-data value {} is read as NaN: {} of {} samples", stack.noData.value_or(0),
                                  missing, shape.size.count() * shape.channels));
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
