#pragma once

#include "interop/src/element.hpp"
#include "interop/src/tensor.hpp"

namespace cuscope {

/// An id with all its bits. One of u64 may come out negative; a float that is no id is 0.
CUSCOPE_SHARED std::int64_t loadLabel(Type type, const void* address) {
    if (type == Type::u64 || type == Type::i64) return *static_cast<const std::int64_t*>(address);
    const double value = loadDouble(type, address);
    return value > -0x1p63 && value < 0x1p63 ? static_cast<std::int64_t>(value) : 0;
}

/// A real tensor of one to three axes, as a kernel reads it. By default it has no rows.
struct Numbers {
    Numbers() = default;

    explicit Numbers(const Tensor& tensor) : data(static_cast<const char*>(tensor.data)), type(tensor.type) {
        for (std::size_t axis = 0; axis < tensor.shape.size(); ++axis) {
            shape[axis] = tensor.shape[axis];
            strides[axis] = tensor.strides[axis];
        }
    }

    CUSCOPE_SHARED std::int64_t rows() const { return shape[0]; }

    CUSCOPE_SHARED double operator()(std::int64_t i, std::int64_t j = 0, std::int64_t k = 0) const {
        return loadDouble(type, data + (i * strides[0] + j * strides[1] + k * strides[2]));
    }

    CUSCOPE_SHARED std::int64_t integer(std::int64_t i, std::int64_t j = 0) const {
        const char* address = data + (i * strides[0] + j * strides[1]);
        return type == Type::i32 ? *reinterpret_cast<const std::int32_t*>(address) : loadLabel(type, address);
    }

    const char* data = nullptr;
    Type type = Type::u8;
    std::int64_t shape[3] = {0, 1, 1};
    std::int64_t strides[3] = {};
};

}  // namespace cuscope
