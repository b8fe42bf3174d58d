#pragma once

#include <cuscope/view.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>

#include "viewer/base/part.hpp"
#include "viewer/io/input.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// Multiplies sizes that come from a file. It saturates at 2^61, more than any file or limit, so that a few
/// products can still be added.
std::int64_t product(std::initializer_list<std::int64_t> factors);

/// It cannot overflow, whatever positive `b` a file or a flag gives.
constexpr std::int64_t ceilDiv(std::int64_t a, std::int64_t b) { return a / b + (a % b > 0 ? 1 : 0); }

/// Rescales a sample of 0..`maximum` to 0..255.
constexpr std::uint8_t scaleToByte(std::uint64_t value, std::uint64_t maximum) {
    return static_cast<std::uint8_t>((value * 255 + maximum / 2) / maximum);
}

/// Sample `index` of a row in which each takes `bits`, up to 16, from the high end of a byte down.
inline std::uint32_t bitField(const std::uint8_t* row, std::int64_t index, int bits) {
    const std::int64_t end = (index + 1) * bits;
    std::uint32_t window = 0;
    for (std::int64_t i = index * bits / 8; i * 8 < end; ++i) window = window << 8 | row[i];
    return window >> (-end & 7) & ((1U << bits) - 1);
}

/// No zlib stream expands by more.
constexpr std::int64_t bestDeflateRatio = 1032;

/// Nor does LZW with 12-bit codes.
constexpr std::int64_t bestLzwRatio = 4096 * 8 / 12 + 1;

/// What a header says that a file decodes to.
struct Shape {
    Type type = Type::u8;
    Extent size;
    int channels = 1;

    std::int64_t bytes() const { return product({size.x, size.y, size.z, channels, sizeOf(type)}); }
};

/// Refuses to decode to more bytes than `options.sizeLimit`.
void checkSizeLimit(std::int64_t bytes, const ReadOptions& options);

/// To be called before allocating. Refuses an empty shape, one above the size limit, and an input with fewer than
/// `leastStored` bytes left, which for a compressed format follows from its best ratio.
void checkClaim(const Shape& shape, std::int64_t leastStored, const Input& input, const ReadOptions& options);

/// A tile is decoded whole, even where it overhangs the picture. Refuses one that is out of all proportion to it.
void checkTileSize(const Extent& tile, const Extent& picture);

/// Zeroed memory, aligned for every element type. The system commits a page only when it is written.
std::shared_ptr<std::byte> allocate(std::int64_t bytes);

/// Puts elements that were stored in the byte order `stored` into this machine's.
void toNativeOrder(std::byte* data, std::int64_t bytes, Type type, std::endian stored);

/// Packed samples that a reader fills.
class Raster {
public:
    /// All zeros.
    explicit Raster(const Shape& shape) : Raster(shape, allocate(shape.bytes())) {}
    Raster(const Shape& shape, std::shared_ptr<std::byte> samples);

    const Shape& shape() const { return shape_; }
    View view() const { return View::packed(samples_.get(), shape_.type, shape_.size, shape_.channels, Memory::host); }
    std::int64_t rowBytes() const { return rowBytes_; }
    std::byte* data() { return samples_.get(); }
    const std::shared_ptr<std::byte>& samples() const { return samples_; }

    template <class T = std::byte>
    T* row(std::int64_t y, std::int64_t z = 0) {
        return reinterpret_cast<T*>(data() + (z * shape_.size.y + y) * rowBytes_);
    }

    /// An image that shares these samples. Of two or four channels the last is alpha, and 16-bit colour has its
    /// full range.
    Part toImage(std::string format) const;

private:
    Shape shape_;
    std::int64_t rowBytes_;
    std::shared_ptr<std::byte> samples_;
};

/// Marks an image as linear light, with white at 1.
Part asLinearLight(Part image);

/// Appends a warning to those that the part has. An empty one adds nothing.
inline void addNote(Part& part, std::string_view note) {
    if (!part.note.empty() && !note.empty()) part.note += "; ";
    part.note += note;
}

}  // namespace cuscope::io
