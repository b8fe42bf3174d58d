#include "viewer/io/formats/tiff_samples.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "viewer/io/formats/tiff_lab.hpp"
#include "viewer/io/formats/tiff_no_data.hpp"

namespace cuscope::io {
namespace {

using Colour = TiffPage::Colour;

/// A longer strip is read by rows, so that a page of one strip is not held twice.
constexpr std::int64_t longestWholeStrip = 4 << 20;

using Palette = std::vector<std::array<std::uint8_t, 3>>;

Palette paletteOf(const TiffFile& file, int bits) {
    const std::uint16_t* red = nullptr;
    const std::uint16_t* green = nullptr;
    const std::uint16_t* blue = nullptr;
    file.check(TIFFGetField(file.handle(), TIFFTAG_COLORMAP, &red, &green, &blue) != 0);
    Palette palette(std::size_t{1} << bits);

    // The entries have 16 bits, but some writers store 8-bit values in them.
    int allBits = 0;
    for (std::size_t i = 0; i < palette.size(); ++i) allBits |= red[i] | green[i] | blue[i];
    const auto narrow = [&](int entry) { return static_cast<std::uint8_t>(allBits > 255 ? entry >> 8 : entry); };
    for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = {narrow(red[i]), narrow(green[i]), narrow(blue[i])};
    return palette;
}

/// Turns runs of stored samples into decoded texels. `T` is the unsigned type that holds a stored sample.
template <class T>
class RowConverter {
public:
    RowConverter(const TiffFile& file, const TiffPage& page) : page_(page), channels_(page.shape().channels) {
        if (page.colour == Colour::palette) palette_ = paletteOf(file, page.bits);
    }

    /// `stored` has `interleaved` samples for each of `count` texels, from sample number `first` on.
    void convert(const std::byte* stored, int first, int interleaved, std::int64_t count, std::byte* texels) {
        const T* samples = unpack(stored, count * interleaved);
        if (page_.colour == Colour::direct && interleaved == channels_) {
            std::memcpy(texels, samples, count * channels_ * sizeof(T));
            return;
        }
        for (int i = 0; i < interleaved; ++i) place(first + i, samples + i, interleaved, count, texels);
    }

private:
    const T* unpack(const std::byte* stored, std::int64_t count) {
        if (page_.bits == 8 * sizeof(T)) return reinterpret_cast<const T*>(stored);
        unpacked_.resize(count);
        const bool scaled = page_.bits < 8 && page_.colour != Colour::palette && page_.colour != Colour::indices;
        for (std::int64_t i = 0; i < count; ++i) {
            const std::uint32_t value = bitField(reinterpret_cast<const std::uint8_t*>(stored), i, page_.bits);
            unpacked_[i] = static_cast<T>(scaled ? scaleToByte(value, maximum(page_.bits)) : value);
        }
        return unpacked_.data();
    }

    static T maximum(int bits) { return std::numeric_limits<T>::max() >> (8 * sizeof(T) - bits); }

    /// Samples come in order, whether interleaved or in planes, so black ink finds the other three in place.
    void place(int sample, const T* values, int stride, std::int64_t count, std::byte* texels) const {
        const T white = maximum(std::max(page_.bits, 8));
        const auto each = [&](auto* out, auto apply) {
            for (std::int64_t x = 0; x < count; ++x) apply(values[x * stride], out + x * channels_);
        };
        auto* bytes = reinterpret_cast<std::uint8_t*>(texels);
        auto* typed = reinterpret_cast<T*>(texels);
        const bool cmyk = page_.colour == Colour::cmyk;
        const int channel = cmyk && sample > 3 ? sample - 1 : sample;

        if (page_.colour == Colour::palette) {
            if (sample == 0) each(bytes, [&](T index, auto* out) { std::memcpy(out, palette_[index].data(), 3); });
            if (sample == 1 && channels_ == 4)
                each(bytes, [&](T value, auto* out) { out[3] = scaleToByte(value, maximum(page_.bits)); });
        } else if (cmyk && sample == 3) {
            each(typed, [&](T black, T* out) {
                for (int c = 0; c < 3; ++c) out[c] = (std::uint64_t{out[c]} * (white - black) + white / 2) / white;
            });
        } else if (channel < channels_) {
            const T flip = (cmyk && sample < 3) || (page_.colour == Colour::inverted && sample == 0) ? white : 0;
            each(typed, [&](T value, T* out) { out[channel] = value ^ flip; });
        }
    }

    const TiffPage& page_;
    int channels_;
    Palette palette_;
    std::vector<T> unpacked_;
};

/// Of a tile or a strip.
Extent blockSizeOf(const TiffFile& file, const TiffPage& page) {
    if (TIFFIsTiled(file.handle()) == 0) {
        return {page.size.x, std::clamp<std::int64_t>(file.tag(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), 1, page.size.y)};
    }
    const Extent tile{file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH, 0), file.tag<std::uint32_t>(TIFFTAG_TILELENGTH, 0)};
    checkTileSize(tile, page.size);
    return tile;
}

/// The rectangles in which a page is read: tiles, strips, or single rows of long strips.
class BlockReader {
public:
    BlockReader(const TiffFile& file, const TiffPage& page, int interleaved, const ReadOptions& options)
        : file_(file), page_(page), tiled_(TIFFIsTiled(file.handle()) != 0), size_(blockSizeOf(file, page)) {
        rowBytes_ = ceilDiv(product({size_.x, interleaved, page.bits}), 8);
        byRows_ = !tiled_ && product({rowBytes_, size_.y}) > longestWholeStrip;
        if (byRows_) size_.y = 1;
        bytes_ = product({rowBytes_, size_.y});
        checkSizeLimit(bytes_, options);
        file.check(bytes_ > 0 &&
                   (tiled_ ? TIFFTileRowSize(file.handle()) : TIFFScanlineSize(file.handle())) == rowBytes_);
        block_ = allocate(bytes_);
    }

    Extent size() const { return size_; }
    const std::byte* row(std::int64_t y) const { return block_.get() + y * rowBytes_; }

    void read(std::uint32_t x, std::uint32_t y, std::uint16_t plane) {
        TIFF* tiff = file_.handle();
        void* block = block_.get();
        const std::uint32_t number = tiled_ ? TIFFComputeTile(tiff, x, y, 0, plane) : TIFFComputeStrip(tiff, y, plane);
        if (isSparse(file_, number)) return fillSparseBlock();
        const tmsize_t status = tiled_    ? TIFFReadEncodedTile(tiff, number, block, bytes_)
                                : byRows_ ? TIFFReadScanline(tiff, block, y, plane)
                                          : TIFFReadEncodedStrip(tiff, number, block, bytes_);
        file_.check(status > 0);
    }

private:
    void fillSparseBlock() {
        const Type type = page_.storedType();
        if (!std::exchange(knowsFilling_, true))
            filling_ = page_.bits == 8 * sizeOf(type) ? noDataOf(file_).value_or(0) : 0;
        fillWithNoData(block_.get(), bytes_, type, filling_);
    }

    const TiffFile& file_;
    const TiffPage& page_;
    bool knowsFilling_ = false;
    double filling_ = 0;
    bool tiled_;
    bool byRows_;
    Extent size_;
    std::int64_t rowBytes_;
    std::int64_t bytes_;
    std::shared_ptr<std::byte> block_;
};

bool isPlanar(const TiffFile& file) {
    return file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
}

template <class T>
void decodeBlocks(const TiffFile& file, const TiffPage& page, std::byte* destination, const ReadOptions& options) {
    const bool planar = isPlanar(file);
    const int interleaved = planar ? 1 : page.samples;
    const Shape shape = page.shape();
    const int planes = planar ? std::min(page.samples, shape.channels + 1) : 1;  // CMYK uses one more than it gives.
    const std::int64_t texelBytes = shape.channels * sizeOf(shape.type);
    BlockReader blocks(file, page, interleaved, options);
    RowConverter<T> converter(file, page);

    for (int plane = 0; plane < planes; ++plane) {
        for (std::int64_t top = 0; top < page.size.y; top += blocks.size().y) {
            for (std::int64_t left = 0; left < page.size.x; left += blocks.size().x) {
                blocks.read(left, top, plane);
                const std::int64_t width = std::min(blocks.size().x, page.size.x - left);
                for (std::int64_t y = 0; y < std::min(blocks.size().y, page.size.y - top); ++y) {
                    std::byte* texels = destination + ((top + y) * page.size.x + left) * texelBytes;
                    converter.convert(blocks.row(y), plane, interleaved, width, texels);
                }
            }
        }
    }
}

/// libtiff converts one strip, or one row of tiles, at a time.
void decodeThroughRgba(const TiffFile& file, const TiffPage& page, std::byte* destination, const ReadOptions& options) {
    const Extent block = blockSizeOf(file, page);
    checkSizeLimit(product({block.x, block.y, page.samples, page.bits}) / 8, options);
    Raster band({Type::u32, {page.size.x, std::min(block.y, page.size.y)}});
    auto* texels = band.row<std::uint32_t>(0);

    TIFFRGBAImage image{};
    std::array<char, 1024> refusal{};
    if (TIFFRGBAImageBegin(&image, file.handle(), 1, refusal.data()) == 0) throwDamaged("TIFF", refusal.data());
    const std::unique_ptr<TIFFRGBAImage, decltype(&TIFFRGBAImageEnd)> ender(&image, &TIFFRGBAImageEnd);
    image.req_orientation = image.orientation;  // It stays as stored.
    for (std::int64_t top = 0; top < page.size.y; top += block.y) {
        const std::int64_t rows = std::min(block.y, page.size.y - top);
        image.row_offset = static_cast<int>(top);
        file.check(TIFFRGBAImageGet(&image, texels, page.size.x, rows) != 0);
        for (std::int64_t i = 0; i < page.size.x * rows; ++i) {
            for (int c = 0; c < 3; ++c) *destination++ = static_cast<std::byte>(texels[i] >> (8 * c));
        }
    }
}

void decodeLab(const TiffFile& file, const TiffPage& page, std::byte* destination, const ReadOptions& options) {
    const TiffPage stored{page.size, page.bits, SAMPLEFORMAT_UINT, page.samples};
    const Shape shape = stored.shape();
    checkSizeLimit(shape.bytes(), options);
    const bool inPlace = shape.bytes() == page.shape().bytes();
    Raster lab = inPlace ? Raster(shape, {std::shared_ptr<void>(), destination}) : Raster(shape);
    decodeTiffPage(file, stored, lab.data(), options);
    labToRgb(lab, file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_ICCLAB, page.shape().channels,
             reinterpret_cast<std::uint8_t*>(destination));
}

}  // namespace

void decodeTiffPage(const TiffFile& file, const TiffPage& page, std::byte* destination, const ReadOptions& options) {
    const int compression = file.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(compression) == 0) {
        throw MachineError(fmt::format("this build's libtiff does not have compression scheme {}", compression));
    }
    if (page.colour == Colour::other) return decodeThroughRgba(file, page, destination, options);
    if (page.colour == Colour::lab) return decodeLab(file, page, destination, options);
    if (isJpegYCbCr(file)) TIFFSetField(file.handle(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    if (page.storedType() == Type::c128) {
        // No integer is as wide, so each sample is read as two.
        if (isPlanar(file)) throw InputError("128-bit TIFF samples in separate planes are not supported");
        const TiffPage halves{page.size, 64, SAMPLEFORMAT_IEEEFP, 2 * page.samples};
        return decodeBlocks<std::uint64_t>(file, halves, destination, options);
    }
    switch (sizeOf(page.storedType())) {
        case 1: return decodeBlocks<std::uint8_t>(file, page, destination, options);
        case 2: return decodeBlocks<std::uint16_t>(file, page, destination, options);
        case 4: return decodeBlocks<std::uint32_t>(file, page, destination, options);
        default: return decodeBlocks<std::uint64_t>(file, page, destination, options);
    }
}

}  // namespace cuscope::io
