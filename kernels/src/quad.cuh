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

/// Reads quads whose samples are consecutive and aligned, each with one instruction.
template <class T>
struct AlignedQuads {
    static constexpr std::int64_t sampleStride = sizeof(T);
    static constexpr int registers = sizeof(T);  ///< That a quad takes while it is being loaded.

    __device__ Quad<T> operator()(const char* first) const { return *reinterpret_cast<const Quad<T>*>(first); }
};

/// Reads any others, a sample at a time.
template <class T>
struct StridedQuads {
    std::int64_t sampleStride;
    static constexpr int registers = std::max<int>(sizeof(T), 4);

    __device__ Quad<T> operator()(const char* first) const {
        T samples[4];
#pragma unroll
        for (int i = 0; i < 4; ++i) samples[i] = *reinterpret_cast<const T*>(first + i * sampleStride);
        Quad<T> quad;
        memcpy(&quad, samples, sizeof quad);
        return quad;
    }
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

/// How a row of a view lies: as runs of evenly spaced samples.
struct RowLayout {
    int planes;       ///< The runs.
    int interleaved;  ///< The samples that a texel has in each.
    std::int64_t sampleStride;
    bool isAligned;  ///< The samples are consecutive, and each run starts with a whole quad.

    /// Nothing for a transposed view, whose rows are better not read along.
    template <class T>
    static std::optional<RowLayout> of(const View& view) {
        constexpr std::int64_t size = sizeof(T);
        const Strides& strides = view.strides;
        const int channels = view.channels;
        const bool isPacked = strides.x == channels * size && (channels == 1 || strides.channel == size);
        const bool isConsecutive = isPacked || strides.x == size;
        if (!isConsecutive && std::abs(strides.x) > std::abs(strides.y)) return std::nullopt;
        const std::int64_t starts =
            reinterpret_cast<std::intptr_t>(view.data) | strides.y | (isPacked ? 0 : strides.channel);
        const bool isAligned = isConsecutive && starts % std::int64_t{alignof(Quad<T>)} == 0;
        return isPacked ? RowLayout{1, channels, size, isAligned} : RowLayout{channels, 1, strides.x, isAligned};
    }

    /// Calls `visit` with what reads its quads.
    template <class T, class Visit>
    __device__ void withReader(const Visit& visit) const {
        if (isAligned) return visit(AlignedQuads<T>{});
        visit(StridedQuads<T>{sampleStride});
    }
};

}  // namespace cuscope
