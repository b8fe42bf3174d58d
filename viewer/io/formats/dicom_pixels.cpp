#include "viewer/io/formats/dicom_pixels.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "interop/src/element.hpp"
#include "viewer/io/formats/dicom_lookup_table.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io::dicom {
namespace {

Codec codecOf(std::string_view syntax) {
    constexpr std::string_view family = "1.2.840.10008.1.2.4.";
    const int number = syntax.starts_with(family) ? parseNumber<int>(syntax.substr(family.size())).value_or(0) : 0;
    if (number >= 50 && number <= 70) return Codec::jpeg;
    if (number == 80 || number == 81) return Codec::jpegLs;
    if (number == 90 || number == 91 || (number >= 201 && number <= 203)) return Codec::jpeg2000;
    throw InputError(fmt::format("DICOM transfer syntax {} is not supported", quote(syntax)));
}

/// Unpacks PackBits runs into every `stride`th byte, until there are `count` or the runs end. Returns how many.
std::int64_t unpackRuns(std::string_view runs, std::byte* to, std::int64_t count, std::int64_t stride) {
    std::int64_t done = 0;
    while (done < count && !runs.empty()) {
        const int code = static_cast<std::uint8_t>(runs.front());
        const bool literal = code < 128;
        const std::int64_t length = std::min<std::int64_t>(count - done, literal       ? code + 1
                                                                         : code == 128 ? 0
                                                                                       : 257 - code);
        const std::int64_t used = 1 + (literal ? length : code == 128 ? 0 : 1);
        if (used > std::ssize(runs)) break;
        for (std::int64_t i = 0; i < length; ++i) {
            to[(done + i) * stride] = static_cast<std::byte>(runs[literal ? 1 + i : 1]);
        }
        runs.remove_prefix(used);
        done += length;
    }
    return done;
}

/// Gives a byte to each of the first `count` bits, in place. Bits fill a byte from its low end.
void spreadBits(std::byte* samples, std::int64_t count) {
    for (std::int64_t i = count - 1; i >= 0; --i) samples[i] = samples[i / 8] >> i % 8 & std::byte{1};
}

/// A frame is a segment for each byte of each channel, most significant first, after a table of their offsets.
void decodeRunLengths(std::string_view frame, const PixelFormat& format, std::byte* samples) {
    const Shape& stored = format.stored;
    std::array<std::uint32_t, 16> table{};
    frame.copy(reinterpret_cast<char*>(table.data()), sizeof table);
    toNativeOrder(reinterpret_cast<std::byte*>(table.data()), sizeof table, Type::u32, std::endian::little);
    const int segments = stored.channels * sizeOf(stored.type);
    if (std::cmp_not_equal(table[0], segments) || segments >= std::ssize(table)) {
        throwDamaged("DICOM", fmt::format("a frame has {} segments of runs, not {}", table[0], segments));
    }
    const std::int64_t pixels = stored.size.count();
    for (int i = 0; i < segments; ++i) {
        const std::int64_t unpacked =
            unpackRuns(frame.substr(std::min<std::size_t>(table[i + 1], frame.size())), samples + i, pixels, segments);
        if (unpacked == pixels) continue;
        // Some writers give a single bit a byte of its own. Others pack eight to a byte, and may pad the last word.
        const std::int64_t padding = unpacked - ceilDiv(pixels, 8);
        if (format.bitsAllocated != 1 || segments != 1 || padding < 0 || padding > 1) {
            throwDamaged("DICOM", "its runs end before the frame does");
        }
        spreadBits(samples, pixels);
    }
    toNativeOrder(samples, stored.bytes(), stored.type, std::endian::big);
}

/// Gives one frame after another as interleaved samples of the stored shape.
class StoredFrames {
public:
    StoredFrames(File& file, const PixelFormat& format) : file_(file), format_(format) {
        if (!file.isEncapsulated()) return;
        file.nextFragment();  // The table of offsets, which may be empty.
        fragment_ = file.nextFragment();
    }

    void read(std::byte* samples) {
        if (!file_.isEncapsulated()) return format_.bitsAllocated == 1 ? readBits(samples) : readPlain(samples);
        if (file_.isRunLengthEncoded()) return decodeRunLengths(nextFrame(false), format_, samples);
        const Codec codec = codecOf(file_.attributes().text(Tag::transferSyntax));
        decodeJpeg(codec, nextFrame(true), format_.stored, samples);
    }

private:
    /// If `joined`, a frame runs on until a fragment starts as it did.
    std::string nextFrame(bool joined) {
        constexpr std::size_t markerBytes = 3;
        if (!fragment_) throw InputError("the file is truncated: it has fewer frames than it claims");
        std::string frame = *std::exchange(fragment_, file_.nextFragment());
        while (joined && fragment_ && !fragment_->starts_with(frame.substr(0, markerBytes))) {
            frame += *std::exchange(fragment_, file_.nextFragment());
        }
        return frame;
    }

    /// A frame may start in the middle of a byte.
    void readBits(std::byte* samples) {
        std::int64_t count = format_.stored.bytes();
        for (; spareBits_ > 0 && count > 0; --spareBits_, --count)
            *samples++ = last_ >> (8 - spareBits_) & std::byte{1};
        if (count == 0) return;
        const std::int64_t bytes = ceilDiv(count, 8);
        file_.stream().read(samples, bytes);
        last_ = samples[bytes - 1];
        spareBits_ = 8 * bytes - count;
        spreadBits(samples, count);
    }

    void readPlain(std::byte* samples) {
        const Shape& shape = format_.stored;
        const int size = sizeOf(shape.type);
        const std::int64_t pixels = shape.size.count();
        if (file_.order() == std::endian::big && size != 2 && file_.pixels()->representation == "OW") {
            throw InputError(
                fmt::format("big-endian DICOM words that hold {}-bit samples are not supported", 8 * size));
        }
        if (format_.colour == Colour::halvedYCbCr) {
            // Two pixels are Y, Y, Cb, Cr.
            if (shape.size.x % 2 != 0) throwDamaged("DICOM", "it has halved colour and an odd width");
            interleave(samples, 2 * pixels, [](std::int64_t i, int c) { return i / 2 * 4 + (c == 0 ? i % 2 : c + 1); });
        } else if (format_.planar) {
            interleave(samples, 3 * pixels, [&](std::int64_t i, int c) { return c * pixels + i; });
        } else {
            file_.stream().read(samples, shape.bytes());
        }
        toNativeOrder(samples, shape.bytes(), shape.type, file_.order());
    }

    /// Reads `count` samples, of which channel c of pixel i is number `indexOf(i, c)`.
    template <class IndexOf>
    void interleave(std::byte* samples, std::int64_t count, IndexOf indexOf) {
        const int size = sizeOf(format_.stored.type);
        const std::string stored = file_.stream().text(count * size);
        for (std::int64_t i = 0; i < format_.stored.size.count(); ++i) {
            for (int c = 0; c < 3; ++c) std::memcpy(samples + (3 * i + c) * size, &stored[indexOf(i, c) * size], size);
        }
    }

    File& file_;
    const PixelFormat& format_;
    std::optional<std::string> fragment_;
    std::byte last_{};
    std::int64_t spareBits_ = 0;  ///< The high bits of `last_` that belong to the next frame.
};

/// The other bits may hold an overlay, or nothing where a negative sample needs ones.
void keepStoredBits(const PixelFormat& format, std::byte* samples) {
    if (format.bitsStored == format.bitsAllocated) return;
    dispatch(format.stored.type, [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) {
            const int above = format.bitsAllocated - 1 - format.highBit;
            const int unused = format.bitsAllocated - format.bitsStored;
            for (T& sample : std::span(reinterpret_cast<T*>(samples), format.stored.bytes() / sizeof(T))) {
                sample = static_cast<T>(static_cast<T>(sample << above) >> unused);
            }
        }
    });
}

/// Full-range BT.601, as in JPEG.
void yCbCrToRgb(const Shape& shape, std::byte* samples) {
    if (shape.type != Type::u8) throw InputError("DICOM YBR samples of over 8 bits are not supported");
    const auto toByte = [](float value) { return static_cast<std::uint8_t>(std::clamp(value + 0.5F, 0.F, 255.F)); };
    auto* pixel = reinterpret_cast<std::uint8_t*>(samples);
    for (std::int64_t i = 0; i < shape.size.count(); ++i, pixel += 3) {
        const float y = pixel[0];
        const float cb = pixel[1] - 128.F;
        const float cr = pixel[2] - 128.F;
        pixel[0] = toByte(y + 1.402F * cr);
        pixel[1] = toByte(y - 0.344136F * cb - 0.714136F * cr);
        pixel[2] = toByte(y + 1.772F * cb);
    }
}

/// One for each decoded channel, or none if the samples stay as stored.
std::vector<LookupTable> tablesOf(const Attributes& attributes, const PixelFormat& format) {
    const bool isSigned = attributes.word(Tag::pixelRepresentation) == 1;
    std::vector<LookupTable> tables;
    if (format.colour == Colour::palette) {
        for (const Tag tag : {Tag::redPalette, Tag::greenPalette, Tag::bluePalette}) {
            std::optional<LookupTable> table = LookupTable::of(attributes, Tag::paletteDescriptor, tag, isSigned);
            if (!table) throw InputError("its palette is short, or is segmented, which is not supported");
            tables.push_back(std::move(*table));
        }
    } else if (format.hasModalityTable) {
        std::optional<LookupTable> table = LookupTable::of(attributes.items(Tag::modalityTableSequence).front(),
                                                           Tag::tableDescriptor, Tag::tableData, isSigned);
        if (!table) throwDamaged("DICOM", "its modality lookup table is short, or has no descriptor");
        tables.push_back(std::move(*table));
    }
    return tables;
}

/// Gives one frame after another as samples of the decoded shape.
class DecodedFrames {
public:
    DecodedFrames(File& file, const PixelFormat& format)
        : format_(format),
          frames_(file, format),
          tables_(tablesOf(file.attributes(), format)),
          indices_(tables_.empty() ? nullptr : allocate(format.stored.bytes())) {}

    void read(std::byte* samples) {
        std::byte* stored = indices_ ? indices_.get() : samples;
        frames_.read(stored);
        keepStoredBits(format_, stored);
        if (indices_) lookUp(samples);
        if (format_.colour == Colour::yCbCr || format_.colour == Colour::halvedYCbCr) {
            yCbCrToRgb(format_.stored, samples);
        }
    }

private:
    void lookUp(std::byte* samples) const {
        const int indexBytes = sizeOf(format_.stored.type);
        for (std::int64_t i = 0, to = 0; i < format_.stored.size.count(); ++i) {
            const double index = loadDouble(format_.stored.type, indices_.get() + i * indexBytes);
            for (const LookupTable& table : tables_) {
                if (format_.decoded.type == Type::u16) {
                    reinterpret_cast<std::uint16_t*>(samples)[to++] = table.at(index);
                } else {
                    samples[to++] = static_cast<std::byte>(table.at(index));
                }
            }
        }
    }

    const PixelFormat& format_;
    StoredFrames frames_;
    std::vector<LookupTable> tables_;
    std::shared_ptr<std::byte> indices_;
};

}  // namespace

void readFrames(File& file, const PixelFormat& format, std::span<std::byte* const> places) {
    DecodedFrames frames(file, format);
    for (std::byte* place : places) frames.read(place);
    file.stream().finish();
}

void forEachFrame(File& file, const PixelFormat& format, std::size_t count,
                  const std::function<void(std::size_t, const std::byte*)>& use) {
    DecodedFrames frames(file, format);
    const std::shared_ptr<std::byte> samples = allocate(format.decoded.bytes());
    for (std::size_t i = 0; i < count; ++i) {
        frames.read(samples.get());
        use(i, samples.get());
    }
    file.stream().finish();
}

}  // namespace cuscope::io::dicom
