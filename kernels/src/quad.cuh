#pragma once

#include <optional>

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

    std::uint32_t words[sizeof(T)];

    __device__ static Quad at(const char* address) { return *reinterpret_cast<const Quad*>(address); }

    /// A small integer plus `bias`, under the top byte of `high`.
    __device__ std::uint32_t bits(int i, std::uint32_t high) const {
        std::uint32_t word = words[i * sizeof(T) / 4] ^ bias * (sizeof(T) == 1 ? 0x1010101U : 0x10001U);
        // The top bit of each byte is set if any of its bits is, and then becomes its only one.
        if constexpr (std::is_same_v<T, Bool8>) word = (((word & 0x7f7f7f7fU) + 0x7f7f7f7fU) | word) >> 7 & 0x1010101U;
        return __byte_perm(word, high, sizeof(T) == 1 ? 0x7440 + i : 0x7410 + 0x22 * (i % 2));
    }

    /// A sample less `whole`, which for a small integer is one of its type's values.
    __device__ R less(int i, R whole) const {
        if constexpr (isSmallInteger) {
            return floatFromBits(bits(i, bitsOf(0x1p23f))) - (0x1p23f + bias + whole);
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

/// How a row of a view lies: as runs of consecutive samples, each of which starts with a quad.
struct RowLayout {
    int planes;       ///< The runs.
    int interleaved;  ///< The samples that a texel has in each.

    /// Nothing if the rows have gaps, or are not aligned.
    template <class T>
    static std::optional<RowLayout> of(const View& view) {
        const auto isAligned = [](std::int64_t bytes) { return bytes % std::int64_t{alignof(Quad<T>)} == 0; };
        if (!isAligned(reinterpret_cast<std::intptr_t>(view.data)) || !isAligned(view.strides.y)) return std::nullopt;
        const int channels = view.channels;
        if (view.strides.x == channels * std::int64_t{sizeof(T)} &&
            (channels == 1 || view.strides.channel == sizeof(T)))
            return RowLayout{1, channels};
        if (view.strides.x == sizeof(T) && isAligned(view.strides.channel)) return RowLayout{channels, 1};
        return std::nullopt;
    }
};

}  // namespace cuscope
