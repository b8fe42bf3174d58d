#pragma once

#include "kernels/src/launch.cuh"
#include "kernels/src/painter.hpp"

namespace cuscope {

/// Four samples of any type, as vector instructions load them.
template <class T>
struct alignas(std::min<std::size_t>(4 * sizeof(T), 16)) Quad {
    using R = Real<T>;

    /// These are read by their bits, which is several times cheaper than a conversion.
    static constexpr bool isSmallInteger = sizeof(T) <= 2 && !Painter<T>::canBeNonFinite;
    static constexpr std::uint32_t bias = !isSmallInteger || !std::is_signed_v<T> ? 0 : sizeof(T) == 1 ? 0x80 : 0x8000;

    /// The bits that stand for 1. Moving a bool's to the lowest place would take one more instruction.
    static constexpr int unit = std::is_same_v<T, Bool8> ? 0x80 : 1;

    std::uint32_t words[sizeof(T)];

    /// A small integer times `unit` plus `bias`, in place of the low bytes of `high`.
    __device__ std::uint32_t bits(int i, std::uint32_t high) const {
        std::uint32_t word = words[i * sizeof(T) / 4] ^ bias * (sizeof(T) == 1 ? 0x1010101U : 0x10001U);
        // The top bit of each byte is set if any of its bits is.
        if constexpr (std::is_same_v<T, Bool8>) word = (((word & 0x7f7f7f7fU) + 0x7f7f7f7fU) | word) & 0x80808080U;
        return __byte_perm(word, high, sizeof(T) == 1 ? 0x7650 + i : 0x7610 + 0x22 * (i % 2));
    }

    /// A sample less `whole`, which for a small integer is one of its type's values.
    __device__ R less(int i, R whole) const {
        if constexpr (isSmallInteger) {
            constexpr float zero = 0x1p23f / unit;  // Adding `unit` to its bits adds 1 to its value.
            return floatFromBits(bits(i, bitsOf(zero))) - (zero + bias + whole);
        } else if constexpr (std::is_same_v<T, Float8E5M2>) {
            // Each is the top byte of a half.
            const std::uint32_t halves = __byte_perm(words[0], 0, i < 2 ? 0x1404 : 0x3424);
            return static_cast<float>(Float16{static_cast<std::uint16_t>(halves >> i % 2 * 16)}) - whole;
#if __CUDA_ARCH__ >= 890
        } else if constexpr (std::is_same_v<T, Float8E4M3>) {
            std::uint32_t halves;
            asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(halves) : "h"(static_cast<std::uint16_t>(words[0] >> i / 2 * 16)));
            return static_cast<float>(Float16{static_cast<std::uint16_t>(halves >> i % 2 * 16)}) - whole;
#endif
        } else {
            T samples[4];
            memcpy(samples, words, sizeof samples);
            return static_cast<R>(samples[i]) - whole;
        }
    }

    __device__ R operator[](int i) const { return less(i, 0); }
};

/// Drops the first of some registers and moves the others up, since a loop that is not unrolled cannot index them.
template <class Value, int Count>
__device__ void shiftOut(Value (&values)[Count]) {
#pragma unroll
    for (int i = 1; i < Count; ++i) values[i - 1] = values[i];
}

/// It may overwrite the texels. Only the usual case is unrolled, which keeps the code small.
template <int Channels, class T, int Count>
__device__ void shadeAll(const Painter<T>& painter, typename Painter<T>::Texel (&texels)[Count],
                         Rgba8 (&pixels)[Count]) {
    if (painter.template showsLinearly<Channels>(texels)) {
#pragma unroll
        for (int i = 0; i < Count; ++i) pixels[i] = painter.template shadeLinearly<Channels>(texels[i]);
    } else {
#pragma unroll 1
        for (int i = 0; i < Count; ++i, shiftOut(texels)) {
            shiftOut(pixels);
            pixels[Count - 1] = painter.template shade<Channels>(texels[0]);
        }
    }
}

}  // namespace cuscope
