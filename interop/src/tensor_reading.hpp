#pragma once

#include <cuscope/tensor.hpp>

#include <optional>
#include <string>

#include "interop/src/tensor.hpp"

namespace cuscope {

/// A tensor, taken for an image, a volume or points, or for a batch of them.
struct TensorReading {
    Kind kind = Kind::image;
    View view;  ///< The first item. Only points may be empty.
    std::int64_t items = 1;
    std::int64_t itemStride = 0;
    std::string text;  ///< Like "(3, 300, 451) as CHW".
};

std::int64_t strideOf(const Tensor& array, std::size_t axis);

/// The samples are never touched, so they may be on a device. Throws an InputError that says which shapes would do.
TensorReading readTensor(const Tensor& array, std::optional<Kind> kind, std::optional<Layout> layout);

/// Unless someone says otherwise, only bytes have alpha.
inline bool usuallyHasAlpha(Kind kind, const View& view) {
    return kind != Kind::points && view.type == Type::u8 && view.channels % 2 == 0;
}

}  // namespace cuscope
