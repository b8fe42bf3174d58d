#pragma once

#include <cuscope/tensor.hpp>

#include <optional>
#include <span>
#include <string>

#include "interop/src/view_rules.hpp"

// Tensors inside cuscope always have a stride for each axis. `withStrides` gives them one on the way in.
// Nothing here touches the elements, so they may be on a device.

namespace cuscope {

constexpr std::size_t highestRank = 8;

/// One position for each axis, the outermost first.
using Index = std::vector<std::int64_t>;

/// The tensor itself, or with the strides of C order if it has none.
Tensor withStrides(Tensor tensor);

/// In C order, with no padding.
inline Tensor packedTensor(const void* data, Type type, std::vector<std::int64_t> shape, Memory memory) {
    return withStrides({data, type, std::move(shape), {}, memory});
}

/// Of shape (D, H, W, C), without D and C where they are 1.
Tensor tensorOf(const View& view);

/// Throws an InputError that names the rule a tensor breaks. An empty one is valid.
void validate(const Tensor& tensor);

std::int64_t elementCount(const Tensor& tensor);
inline std::int64_t packedBytes(const Tensor& tensor) { return elementCount(tensor) * sizeOf(tensor.type); }
ByteSpan byteSpan(const Tensor& tensor);

/// Like "(3, 300, 451)".
std::string shapeText(const Tensor& tensor);

/// As one would type it in Python: "[1, 31, 4, 6]", or "[4, 6, :]" for all of one axis.
std::string indexText(const Index& index, std::optional<std::size_t> wholeAxis = {});

/// `length` positions of one axis, from `first` on.
Tensor narrowed(Tensor tensor, std::size_t axis, std::int64_t first, std::int64_t length = 1);

/// One axis in reverse order.
Tensor flipped(Tensor tensor, std::size_t axis);

/// Axis i of the result is the tensor's axis `order[i]`. An axis that is left out stays at position 0.
Tensor permuted(const Tensor& tensor, std::span<const std::size_t> order);

/// The same elements in the same order, with as few axes as the strides allow.
Tensor collapsed(const Tensor& tensor);

/// True if the elements follow each other in C order, with no gaps.
bool isInCOrder(const Tensor& tensor);

/// The index of the element at this position in C order.
Index unravel(std::int64_t position, std::span<const std::int64_t> shape);

/// Where an element is. Nothing is checked.
const void* addressOf(const Tensor& tensor, const Index& index);

}  // namespace cuscope
