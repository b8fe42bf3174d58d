#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace cuscope {

/// Element types. A `boolean` is one byte, and true unless it is zero. `f8e4m3` is the kind with no infinity,
/// PyTorch's float8_e4m3fn. `c64` and `c128` are a real and an imaginary part, of f32 and of f64: they can be shown,
/// but the library's kernels do not take them.
enum class Type { boolean, u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64, f8e4m3, f8e5m2, c64, c128 };

/// Bytes in one element.
int sizeOf(Type type);

/// "bool", "u8", "f32" and so on.
std::string_view nameOf(Type type);

/// Where memory is. Managed memory counts as `device`.
enum class Memory { host, device };

namespace detail {

/// Takes an Extent, or {width, height, depth} of any integers. An Extent itself refuses a size_t.
struct AnyExtent {
    struct Length {
        template <class T, std::enable_if_t<std::is_convertible_v<T, std::int64_t>, int> = 0>
        constexpr Length(const T& length) : value(static_cast<std::int64_t>(length)) {}
        std::int64_t value;
    };
    Length x = 1;
    Length y = 1;
    Length z = 1;
};

}  // namespace detail

/// A size in texels.
struct Extent {
    std::int64_t x = 1;
    std::int64_t y = 1;
    std::int64_t z = 1;

    constexpr std::int64_t operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
    constexpr std::int64_t count() const { return x * y * z; }
    constexpr operator detail::AnyExtent() const { return {x, y, z}; }

    friend constexpr bool operator==(const Extent& a, const Extent& b) {
        return a.x == b.x && a.y == b.y && a.z == b.z;
    }
    friend constexpr bool operator!=(const Extent& a, const Extent& b) { return !(a == b); }
};

/// Bytes from a sample to its neighbour along each axis. Zero broadcasts; a negative stride reverses.
struct Strides {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t z = 0;
    std::int64_t channel = 0;
};

/// Samples that someone else owns. Row 0 is the top. The pointer and the strides are multiples of the element size.
/// The members that give another view copy no samples, and throw an InputError for a part that is not there.
struct View {
    const void* data = nullptr;  ///< Channel 0 of texel (0, 0, 0).
    Type type = Type::u8;
    Extent size;
    int channels = 1;  ///< 1 to 4.
    Strides strides;
    Memory memory = Memory::device;

    /// Interleaved channels, with no padding.
    static View packed(const void* data, Type type, detail::AnyExtent size, int channels,
                       Memory memory = Memory::device);

    /// Interleaved channels, with rows `pitch` bytes apart and no gap between slices.
    static View pitched(const void* data, Type type, detail::AnyExtent size, int channels, std::int64_t pitch,
                        Memory memory = Memory::device);

    /// One channel after another, as in a CHW tensor.
    static View planar(const void* data, Type type, detail::AnyExtent size, int channels,
                       Memory memory = Memory::device);

    /// The `width` by `height` texels from (x, y) on, of every slice.
    View crop(std::int64_t x, std::int64_t y, std::int64_t width, std::int64_t height) const;

    View slice(std::int64_t z) const;
    View channel(int index) const;

    /// The axes in another order, each given as 0, 1 or 2. `permuted(1, 2, 0).slice(i)` is the plane x = i.
    View permuted(int x, int y, int z) const;

    /// One axis in reverse order: by default the rows, for bottom-up data.
    View flipped(int axis = 1) const;

    /// The channels in reverse order, for BGR data.
    View reversedChannels() const;

    /// Where a sample is, in the view's own memory. Nothing is checked.
    constexpr const void* address(std::int64_t x, std::int64_t y, std::int64_t z = 0, int c = 0) const {
        return static_cast<const char*>(data) + (x * strides.x + y * strides.y + z * strides.z + c * strides.channel);
    }
};

/// The sample values that become black and white. They are finite and differ; `lo` above `hi` inverts.
struct Range {
    double lo = 0;
    double hi = 1;

    friend constexpr bool operator==(const Range& a, const Range& b) { return a.lo == b.lo && a.hi == b.hi; }
    friend constexpr bool operator!=(const Range& a, const Range& b) { return !(a == b); }
};

}  // namespace cuscope
