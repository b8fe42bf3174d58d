#include "kernels/src/strided.hpp"

namespace cuscope {

Strided::Strided(const Tensor& tensor) : data(static_cast<const char*>(tensor.data)), type(tensor.type) {
    const std::size_t rank = tensor.shape.size();
    if (rank >= 1) size.x = tensor.shape[rank - 1], strideX = tensor.strides[rank - 1];
    if (rank >= 2) size.y = tensor.shape[rank - 2], strideY = tensor.strides[rank - 2];
    for (std::size_t i = 0; i + 2 < rank; ++i) {
        outer_[i] = {tensor.shape[rank - 3 - i], tensor.strides[rank - 3 - i]};
        size.z *= outer_[i].length;
    }
}

Tensor inStorageOrder(Tensor tensor) {
    for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
        if (tensor.strides[axis] == 0) tensor.shape[axis] = 1;
        if (tensor.strides[axis] < 0) tensor = flipped(std::move(tensor), axis);
        for (std::size_t i = axis; i > 0 && tensor.strides[i - 1] < tensor.strides[i]; --i) {
            std::swap(tensor.shape[i - 1], tensor.shape[i]);
            std::swap(tensor.strides[i - 1], tensor.strides[i]);
        }
    }
    return collapsed(tensor);
}

std::pair<Strided, Strided> collapsedTogether(const Tensor& first, const Tensor& second) {
    Tensor a{first.data, first.type};
    Tensor b{second.data, second.type};
    for (std::size_t axis = 0; axis < first.shape.size(); ++axis) {
        const std::int64_t length = first.shape[axis];
        if (length == 1) continue;
        if (a.shape.empty() || a.strides.back() != length * first.strides[axis] ||
            b.strides.back() != length * second.strides[axis]) {
            a.shape.push_back(1);
            a.strides.emplace_back();
            b.strides.emplace_back();
        }
        a.shape.back() *= length;
        a.strides.back() = first.strides[axis];
        b.strides.back() = second.strides[axis];
    }
    b.shape = a.shape;
    return {Strided(a), Strided(b)};
}

}  // namespace cuscope
