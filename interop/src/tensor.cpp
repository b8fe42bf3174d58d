#include "interop/src/tensor.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <cstdlib>

#include "interop/src/element.hpp"
#include "interop/src/text.hpp"

namespace cuscope {
namespace {

/// Far more than any memory, and small enough that sums of a few sizes in bytes cannot overflow.
constexpr double mostBytes = 0x1p56;

/// The kernels' fixed-point coordinates hold this many texels along an axis.
constexpr std::int64_t longestAxis = std::int64_t{1} << 36;

void validateShape(const Tensor& tensor) {
    if (tensor.shape.size() > highestRank)
        throw InputError(concat("an array has at most ", highestRank, " axes, and this has ", tensor.shape.size()));
    double bytes = sizeOf(tensor.type);
    for (const std::int64_t length : tensor.shape) {
        bytes *= static_cast<double>(std::max<std::int64_t>(length, 1));
        if (length < 0 || length > longestAxis || bytes > mostBytes)
            throw InputError(
                concat("an array of shape ", shapeText(tensor), " is too large, or has a negative length"));
    }
}

}  // namespace

Tensor withStrides(Tensor tensor) {
    if (tensor.strides.size() == tensor.shape.size()) return tensor;
    if (!tensor.strides.empty()) throw InputError("an array needs one stride for each axis");
    validateShape(tensor);
    tensor.strides.resize(tensor.shape.size());
    std::int64_t stride = sizeOf(tensor.type);
    for (std::size_t axis = tensor.shape.size(); axis-- > 0; stride *= tensor.shape[axis])
        tensor.strides[axis] = stride;
    return tensor;
}

Tensor tensorOf(const View& view) {
    Tensor tensor{view.data, view.type, {}, {}, view.memory};
    const auto add = [&](std::int64_t length, std::int64_t stride) {
        tensor.shape.push_back(length);
        tensor.strides.push_back(stride);
    };
    if (view.size.z != 1) add(view.size.z, view.strides.z);
    add(view.size.y, view.strides.y);
    add(view.size.x, view.strides.x);
    if (view.channels != 1) add(view.channels, view.strides.channel);
    return tensor;
}

void validate(const Tensor& tensor) {
    validateShape(tensor);
    if (tensor.strides.size() != tensor.shape.size()) throw InputError("an array needs one stride for each axis");
    if (elementCount(tensor) == 0) return;
    if (tensor.data == nullptr) throw InputError("the array's pointer is null");

    const int alignment = sizeOf(realTypeOf(tensor.type));
    bool aligned = reinterpret_cast<std::uintptr_t>(tensor.data) % alignment == 0;
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        const std::int64_t steps = tensor.shape[axis] - 1;
        if (std::abs(static_cast<double>(steps) * static_cast<double>(tensor.strides[axis])) > mostBytes)
            throw InputError("the array's strides reach further than any memory");
        aligned = aligned && (steps == 0 || tensor.strides[axis] % alignment == 0);
    }
    if (!aligned) {
        throw InputError(concat("the pointer and strides of an array of ", nameOf(tensor.type),
                                " must be multiples of ", alignment, " bytes"));
    }
}

std::int64_t elementCount(const Tensor& tensor) {
    std::int64_t count = 1;
    for (const std::int64_t length : tensor.shape) count *= length;
    return count;
}

ByteSpan byteSpan(const Tensor& tensor) {
    if (elementCount(tensor) == 0) return {0, 0};
    ByteSpan span{0, sizeOf(tensor.type)};
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        const std::int64_t reach = (tensor.shape[axis] - 1) * tensor.strides[axis];
        span.offset += std::min<std::int64_t>(reach, 0);
        span.size += std::abs(reach);
    }
    return span;
}

std::string shapeText(const Tensor& tensor) {
    std::string text;
    for (const std::int64_t length : tensor.shape) text += (text.empty() ? "" : ", ") + std::to_string(length);
    return '(' + text + (tensor.shape.size() == 1 ? ",)" : ")");
}

Tensor narrowed(Tensor tensor, std::size_t axis, std::int64_t first, std::int64_t length) {
    tensor.data = static_cast<const char*>(tensor.data) + first * tensor.strides[axis];
    tensor.shape[axis] = length;
    return tensor;
}

Tensor flipped(Tensor tensor, std::size_t axis) {
    const std::int64_t length = tensor.shape[axis];
    if (length <= 1) return tensor;
    tensor = narrowed(std::move(tensor), axis, length - 1, length);
    tensor.strides[axis] = -tensor.strides[axis];
    return tensor;
}

Tensor permuted(const Tensor& tensor, std::span<const std::size_t> order) {
    Tensor result{tensor.data, tensor.type, {}, {}, tensor.memory};
    for (const std::size_t axis : order) {
        result.shape.push_back(tensor.shape[axis]);
        result.strides.push_back(tensor.strides[axis]);
    }
    return result;
}

Tensor collapsed(const Tensor& tensor) {
    Tensor result{tensor.data, tensor.type, {}, {}, tensor.memory};
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        const std::int64_t length = tensor.shape[axis];
        const std::int64_t stride = tensor.strides[axis];
        if (length == 1) continue;
        if (!result.shape.empty() && result.strides.back() == length * stride) {
            result.shape.back() *= length;
            result.strides.back() = stride;
        } else {
            result.shape.push_back(length);
            result.strides.push_back(stride);
        }
    }
    return result;
}

bool isInCOrder(const Tensor& tensor) {
    const Tensor run = collapsed(tensor);
    return run.shape.empty() || run.strides == Index{sizeOf(tensor.type)} || elementCount(tensor) == 0;
}

std::string indexText(const Index& index, std::optional<std::size_t> wholeAxis) {
    std::string text;
    for (std::size_t axis = 0; axis < index.size(); ++axis)
        text += (axis > 0 ? ", " : "") + (axis == wholeAxis ? ":" : std::to_string(index[axis]));
    return '[' + (index.empty() ? "()" : text) + ']';
}

Index unravel(std::int64_t position, std::span<const std::int64_t> shape) {
    Index index(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; position /= shape[axis]) index[axis] = position % shape[axis];
    return index;
}

const void* addressOf(const Tensor& tensor, const Index& index) {
    const char* address = static_cast<const char*>(tensor.data);
    for (std::size_t axis = 0; axis < index.size(); ++axis) address += index[axis] * tensor.strides[axis];
    return address;
}

}  // namespace cuscope
