#include <cuscope/error.hpp>
#include <cuscope/view.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "interop/src/element.hpp"
#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"

namespace cuscope {
namespace {

constexpr std::array<std::string_view, 17> typeNames{"bool", "u8",     "i8",     "u16", "i16",  "u32",
                                                     "i32",  "u64",    "i64",    "f16", "bf16", "f32",
                                                     "f64",  "f8e4m3", "f8e5m2", "c64", "c128"};

/// The kernels' fixed-point coordinates hold this many texels along an axis.
constexpr std::int64_t longestAxis = std::int64_t{1} << 36;

constexpr std::array axisNumbers{0, 1, 2};

struct Axis {
    std::int64_t length;
    std::int64_t stride;
};

std::array<Axis, 4> axesOf(const View& view) {
    return {{{view.channels, view.strides.channel},
             {view.size.x, view.strides.x},
             {view.size.y, view.strides.y},
             {view.size.z, view.strides.z}}};
}

/// True if the innermost `count` axes are one run. The stride of an axis of length 1 means nothing.
bool isDense(const View& view, std::size_t count) {
    const auto axes = axesOf(view);
    std::int64_t expected = sizeOf(view.type);
    for (std::size_t i = 0; i < count; ++i) {
        if (axes[i].length > 1 && axes[i].stride != expected) return false;
        expected *= axes[i].length;
    }
    return true;
}

}  // namespace

int sizeOf(Type type) {
    return (isComplex(type) ? 2 : 1) * dispatch(type, [](auto zero) { return static_cast<int>(sizeof zero); });
}

std::string_view nameOf(Type type) { return typeNames.at(static_cast<std::size_t>(type)); }

std::optional<Type> typeNamed(std::string_view name) {
    const auto found = std::find(typeNames.begin(), typeNames.end(), name);
    if (found == typeNames.end()) return std::nullopt;
    return static_cast<Type>(found - typeNames.begin());
}

View View::packed(const void* data, Type type, detail::AnyExtent size, int channels, Memory memory) {
    return pitched(data, type, size, channels, size.x.value * channels * sizeOf(type), memory);
}

View View::pitched(const void* data, Type type, detail::AnyExtent size, int channels, std::int64_t pitch,
                   Memory memory) {
    const std::int64_t element = sizeOf(type);
    const Extent extent{size.x.value, size.y.value, size.z.value};
    return {data, type, extent, channels, {element * channels, pitch, pitch * extent.y, element}, memory};
}

View View::planar(const void* data, Type type, detail::AnyExtent size, int channels, Memory memory) {
    View view = packed(data, type, size, 1, memory);
    view.channels = channels;
    view.strides.channel = view.strides.z * view.size.z;
    return view;
}

View View::crop(std::int64_t x, std::int64_t y, std::int64_t width, std::int64_t height) const {
    if (x < 0 || y < 0 || width < 1 || height < 1 || width > size.x - x || height > size.y - y) {
        throw InputError(concat("the crop of ", width, 'x', height, " at (", x, ", ", y, ") is not inside ", size));
    }
    return {address(x, y), type, {width, height, size.z}, channels, strides, memory};
}

View View::slice(std::int64_t z) const {
    if (z < 0 || z >= size.z) throw InputError(concat("there is no slice ", z, " in ", size));
    return {address(0, 0, z), type, {size.x, size.y}, channels, strides, memory};
}

View View::channel(int index) const {
    if (index < 0 || index >= channels) throw InputError(concat("there is no channel ", index, " among ", channels));
    return {address(0, 0, 0, index), type, size, 1, strides, memory};
}

View View::permuted(int x, int y, int z) const {
    if (!std::is_permutation(axisNumbers.begin(), axisNumbers.end(), std::array{x, y, z}.begin())) {
        throw InputError("a permutation has each of the axes 0, 1 and 2 once");
    }
    const std::array steps{strides.x, strides.y, strides.z};
    return {data, type, {size[x], size[y], size[z]}, channels, {steps[x], steps[y], steps[z], strides.channel}, memory};
}

View View::flipped(int axis) const {
    if (axis < 0 || axis > 2) throw InputError(concat("there is no axis ", axis));
    View view = *this;
    std::int64_t& stride = axis == 0 ? view.strides.x : axis == 1 ? view.strides.y : view.strides.z;
    view.data = static_cast<const char*>(data) + (size[axis] - 1) * stride;
    stride = -stride;
    return view;
}

View View::reversedChannels() const {
    const Strides reversed{strides.x, strides.y, strides.z, -strides.channel};
    return {address(0, 0, 0, channels - 1), type, size, channels, reversed, memory};
}

void validate(const View& view) {
    if (view.data == nullptr) throw InputError("the view's pointer is null");
    if (view.channels < 1 || view.channels > 4) {
        throw InputError(concat("a view has 1 to 4 channels, not ", view.channels));
    }
    if (isComplex(view.type)) throw InputError("kernels take real samples: view the real or the imaginary parts");
    const int element = sizeOf(view.type);
    bool aligned = reinterpret_cast<std::uintptr_t>(view.data) % element == 0;
    for (const Axis& axis : axesOf(view)) {
        if (axis.length < 1 || axis.length > longestAxis) {
            throw InputError(concat("a view has 1 to 2^36 texels along each axis, and this one is ", view.size));
        }
        aligned = aligned && (axis.length == 1 || axis.stride % element == 0);
    }
    if (!aligned) {
        throw InputError(concat("the pointer and strides of a view of ", nameOf(view.type), " must be multiples of ",
                                element, " bytes"));
    }
}

bool hasPackedRows(const View& view) { return isDense(view, 2); }

bool isPacked(const View& view) { return isDense(view, 4); }

std::int64_t packedBytes(const View& view) { return view.size.count() * view.channels * sizeOf(view.type); }

ByteSpan byteSpan(const View& view, std::int64_t items, std::int64_t itemStride) {
    if (view.size.x == 0) return {0, 0};
    ByteSpan span{0, sizeOf(view.type)};
    const auto widen = [&span](const Axis& axis) {
        const std::int64_t reach = (axis.length - 1) * axis.stride;
        span.offset += std::min<std::int64_t>(reach, 0);
        span.size += std::abs(reach);
    };
    std::ranges::for_each(axesOf(view), widen);
    widen({items, itemStride});
    return span;
}

}  // namespace cuscope
