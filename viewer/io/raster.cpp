#include "viewer/io/raster.hpp"

#include <cuscope/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <string_view>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "interop/src/element.hpp"

namespace cuscope::io {
namespace {

/// While Linux takes pages back, no other thread can grow or shrink the heap. For 4 GB that would hold up the user's
/// input for a sixth of a second, so they go back in pieces.
void release(std::byte* block, [[maybe_unused]] std::size_t bytes) {
#ifdef __linux__
    constexpr std::size_t piece = 16 << 20;
    for (void* next = block; std::align(piece, piece, next, bytes) != nullptr; bytes -= piece) {
        madvise(next, piece, MADV_DONTNEED);
        next = static_cast<std::byte*>(next) + piece;
    }
#endif
    std::free(block);
}

constexpr std::int64_t saturation = std::int64_t{1} << 61;

std::string describeBytes(std::int64_t bytes) {
    constexpr std::array<std::string_view, 7> units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    auto amount = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; amount >= 1024; ++unit) amount /= 1024;
    return fmt::format("{}{:.4g} {}", bytes >= saturation ? "over " : "", amount, units.at(unit));
}

template <int Size>
void reverseEach(std::byte* data, std::int64_t bytes) {
    for (std::int64_t i = 0; i + Size <= bytes; i += Size) std::reverse(data + i, data + i + Size);
}

}  // namespace

std::int64_t product(std::initializer_list<std::int64_t> factors) {
    std::int64_t result = 1;
    for (const std::int64_t factor : factors) {
        if (factor <= 0) return 0;
        result = result > saturation / factor ? saturation : result * factor;
    }
    return result;
}

void checkSizeLimit(std::int64_t bytes, const ReadOptions& options) {
    if (bytes <= options.sizeLimit && bytes < saturation) return;
    throw InputError(fmt::format("it would decode to {}, and the limit is {}; --size-limit raises it",
                                 describeBytes(bytes), describeBytes(options.sizeLimit)));
}

void checkClaim(const Shape& shape, std::int64_t leastStored, const Input& input, const ReadOptions& options) {
    if (shape.bytes() == 0) {
        throw InputError(
            fmt::format("its header gives a size of {}x{}, which holds no samples", shape.size.x, shape.size.y));
    }
    checkSizeLimit(shape.bytes(), options);
    if (leastStored > input.remaining()) {
        throw InputError(fmt::format("the file is truncated: its header calls for at least {} bytes, and {} follow",
                                     leastStored, input.remaining()));
    }
}

void checkTileSize(const Extent& tile, const Extent& picture) {
    constexpr std::int64_t largestUsualTile = 4096 * 4096;
    if (product({tile.x, tile.y}) <= std::max(largestUsualTile, product({4, picture.x, picture.y}))) return;
    throw InputError(fmt::format("its tiles of {}x{} are far larger than its picture of {}x{}", tile.x, tile.y,
                                 picture.x, picture.y));
}

std::shared_ptr<std::byte> allocate(std::int64_t bytes) {
    // Asked for nothing, calloc may return null.
    const std::int64_t asked = bytes == 0 ? 1 : bytes;
    void* memory = std::in_range<std::size_t>(asked) ? std::calloc(static_cast<std::size_t>(asked), 1) : nullptr;
    if (memory == nullptr) throw MachineError(fmt::format("there is no memory for its {}", describeBytes(bytes)));
    return {static_cast<std::byte*>(memory), [bytes](std::byte* block) { release(block, bytes); }};
}

void toNativeOrder(std::byte* data, std::int64_t bytes, Type type, std::endian stored) {
    if (stored == std::endian::native) return;
    switch (sizeOf(realTypeOf(type))) {
        case 2: return reverseEach<2>(data, bytes);
        case 4: return reverseEach<4>(data, bytes);
        case 8: return reverseEach<8>(data, bytes);
        default: return;
    }
}

Raster::Raster(const Shape& shape, std::shared_ptr<std::byte> samples)
    : shape_(shape), rowBytes_(shape.size.x * shape.channels * sizeOf(shape.type)), samples_(std::move(samples)) {}

Part Raster::toImage(std::string format) const {
    Part image = partOf(view(), samples_);
    image.format = std::move(format);
    image.alpha = shape_.channels == 2 || shape_.channels == 4;
    if (shape_.type == Type::u16 && shape_.channels >= 3) image.range = Range{0, 65535};
    return image;
}

Part asLinearLight(Part image) {
    image.linearLight = true;
    image.range = Range{0, 1};
    return image;
}

}  // namespace cuscope::io
