#pragma once

#include "kernels/src/launch.cuh"
#include "kernels/src/painter.hpp"

namespace cuscope {

/// The element types that have tuned kernels.
template <class T>
constexpr bool isTuned = std::is_same_v<T, std::uint8_t> || sizeof(T) == 2 || std::is_same_v<T, float>;

/// Samples that one instruction loads: four, unless it says otherwise.
template <class T, int Count = 4>
struct alignas(Count * sizeof(T)) Quad {
    static constexpr int perWord = 4 / sizeof(T);
    static constexpr std::uint32_t bias = std::is_same_v<T, std::int16_t> ? 0x8000 : 0;
    std::uint32_t words[Count / perWord];

    /// The first `valid` samples at an address, and then zeros.
    __device__ static Quad at(const char* address, int valid) {
        if (valid >= Count) return *reinterpret_cast<const Quad*>(address);
        T samples[Count]{};
#pragma unroll
        for (int i = 0; i < Count - 1; ++i) {
            if (i < valid) samples[i] = reinterpret_cast<const T*>(address)[i];
        }
        Quad quad;
        memcpy(&quad, samples, sizeof quad);
        return quad;
    }

    /// An integer sample plus `bias`, under the top byte of `high`.
    __device__ std::uint32_t bits(int i, std::uint32_t high) const {
        return __byte_perm(words[i / perWord] ^ bias * 0x10001, high,
                           sizeof(T) == 1 ? 0x7440 + i % 4 : 0x7410 + 0x22 * (i % 2));
    }

    /// A sample less `whole`, which for an integer type is one of its values. An integer is put in the mantissa of
    /// 2^23, which is several times cheaper than a conversion.
    __device__ float less(int i, float whole) const {
        if constexpr (std::is_integral_v<T>) {
            return floatFromBits(bits(i, 0x4b000000U)) - (0x1p23f + bias + whole);
        } else {
            T samples[perWord];
            memcpy(samples, &words[i / perWord], sizeof samples);
            return static_cast<float>(samples[i % perWord]) - whole;
        }
    }

    __device__ float operator[](int i) const { return less(i, 0); }

    static bool divides(std::int64_t bytes) { return bytes % static_cast<std::int64_t>(sizeof(Quad)) == 0; }

    static bool startsEachRowOf(const View& view) {
        return divides(reinterpret_cast<std::intptr_t>(view.data)) && divides(view.strides.y);
    }

    static bool startsEachPlaneOf(const View& view) {
        return startsEachRowOf(view) && view.strides.x == sizeof(T) && divides(view.strides.channel);
    }
};

}  // namespace cuscope
