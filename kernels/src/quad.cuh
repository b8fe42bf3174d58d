#pragma once

#include "kernels/src/launch.cuh"
#include "kernels/src/painter.hpp"

namespace cuscope {

/// The element types that have tuned kernels.
template <class T>
constexpr bool isTuned = std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t> ||
                         std::is_same_v<T, Float16> || std::is_same_v<T, float>;

/// Four samples, which one instruction loads.
template <class T>
struct alignas(4 * sizeof(T)) Quad {
    T sample[4];

    /// An integer is put in the mantissa of 2^23, which is several times cheaper than a conversion.
    __device__ float operator[](int i) const {
        if constexpr (std::is_integral_v<T>) {
            return floatFromBits(0x4b000000U | sample[i]) - 0x1p23f;
        } else {
            return static_cast<float>(sample[i]);
        }
    }

    static bool divides(std::int64_t bytes) { return bytes % static_cast<std::int64_t>(sizeof(Quad)) == 0; }

    static bool startsEachRowOf(const View& view) {
        return divides(reinterpret_cast<std::intptr_t>(view.data)) && divides(view.strides.y);
    }
};

}  // namespace cuscope
