#pragma once

#include <utility>

#include "interop/src/element.hpp"
#include "interop/src/tensor.hpp"
#include "kernels/src/unroll.hpp"

namespace cuscope {

/// A tensor as a kernel takes it. The last axis is x, the one before is y, and z counts through all others in C order.
struct Strided {
    explicit Strided(const Tensor& tensor);

    CUSCOPE_SHARED const char* address(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const char* result = data + (x * strideX + y * strideY);
        CUSCOPE_NO_UNROLL
        for (int axis = 0; z != 0; ++axis) {
            const std::int64_t rest = z < outer_[axis].length ? 0 : z / outer_[axis].length;
            result += (z - rest * outer_[axis].length) * outer_[axis].stride;
            z = rest;
        }
        return result;
    }

    /// In C order.
    CUSCOPE_SHARED std::int64_t position(std::int64_t x, std::int64_t y, std::int64_t z) const {
        return (z * size.y + y) * size.x + x;
    }

    const char* data;
    Type type;
    Extent size;
    std::int64_t strideX = 0;
    std::int64_t strideY = 0;

private:
    struct Axis {
        std::int64_t length = 1;
        std::int64_t stride = 0;
    };
    /// The innermost first. There is room for one more axis than a tensor has, for the words of an element.
    Axis outer_[highestRank - 1];
};

/// The same elements in the order of their addresses, with as few axes as can be. A broadcast axis is left out.
Tensor inStorageOrder(Tensor tensor);

/// Two tensors of one shape, with the axes joined that can be joined in both.
std::pair<Strided, Strided> collapsedTogether(const Tensor& first, const Tensor& second);

}  // namespace cuscope
