#pragma once

#include <array>
#include <optional>

#include "kernels/src/quad.cuh"

// The ways to read quads along a row. A reader has:
// - `load(first, index, inRow)`, for the quad `index` after `first`, from where the row has `inRow` samples
// - `quadOf(loaded, lowBitsOf(first))`, which is a step of its own so that no later load waits for it
// - `reach`, the samples that the row must have from a quad's start on
// - `registers`, those that a quad takes while it is being loaded
namespace cuscope {

__device__ inline unsigned lowBitsOf(const char* address) {
    return static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(address));
}

/// Reads quads whose samples are consecutive and aligned, each with one instruction.
template <class T>
struct AlignedQuads {
    using Loaded = Quad<T>;
    static constexpr std::int64_t sampleStride = sizeof(T);
    static constexpr int reach = 4;
    static constexpr int registers = sizeof(T);

    __device__ Loaded load(const char* first, int index, int) const {
        return reinterpret_cast<const Quad<T>*>(first)[index];
    }

    __device__ static Quad<T> quadOf(const Loaded& quad, unsigned) { return quad; }
};

/// Reads consecutive samples that are narrower than a word and start anywhere, from the aligned words around them.
template <class T>
struct ShiftedQuads {
    using Loaded = std::array<std::uint32_t, sizeof(T) + 1>;
    static constexpr std::int64_t sampleStride = sizeof(T);
    static constexpr int reach = 4 + 4 / sizeof(T);
    static constexpr int registers = sizeof(T) + 1;

    __device__ Loaded load(const char* first, int index, int) const {
        // Masking is quicker than subtracting, but the compiler must then be told that the memory is global.
        const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(first) & ~std::uintptr_t{3};
        const auto* words = static_cast<const std::uint32_t*>(__cvta_global_to_generic(address));
        Loaded around;
#pragma unroll
        for (int i = 0; i < registers; ++i) around[i] = words[index * sizeof(T) + i];
        return around;
    }

    __device__ static Quad<T> quadOf(const Loaded& around, unsigned address) {
        Quad<T> quad;
#pragma unroll
        for (int i = 0; i + 1 < registers; ++i) quad.words[i] = __funnelshift_r(around[i], around[i + 1], 8 * address);
        return quad;
    }
};

/// Reads any quads, a sample at a time. Samples past the end of the row are zero.
template <class T>
struct StridedQuads {
    // A narrow sample gets a word of its own, since the compiler would otherwise wait for it to pack it.
    using Bits = std::conditional_t<sizeof(T) == 1, std::uint8_t, std::conditional_t<sizeof(T) == 2, std::uint16_t, T>>;
    using Loaded = std::array<std::conditional_t<sizeof(T) < 4, std::uint32_t, T>, 4>;
    std::int64_t sampleStride;
    static constexpr int reach = 1;
    static constexpr int registers = sizeof(Loaded) / 4;

    __device__ Loaded load(const char* first, int index, int inRow) const {
        Loaded samples{};
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            const int sample = 4 * index + i;
            if (sample < inRow) samples[i] = *reinterpret_cast<const Bits*>(first + sample * sampleStride);
        }
        return samples;
    }

    __device__ static Quad<T> quadOf(const Loaded& samples, unsigned) {
        Bits packed[4];
        for (int i = 0; i < 4; ++i) packed[i] = static_cast<Bits>(samples[i]);
        Quad<T> quad;
        memcpy(&quad, packed, sizeof quad);
        return quad;
    }
};

/// How a row of a view lies: as runs of evenly spaced samples.
struct RowLayout {
    int planes;       ///< The runs.
    int interleaved;  ///< The samples that a texel has in each.
    std::int64_t sampleStride;
    int wideReach;  ///< Of the reader that can load several of its samples at once, or 0 if none can.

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
        const bool isAligned = starts % std::int64_t{alignof(Quad<T>)} == 0;
        const int reach = !isConsecutive ? 0
                          : isAligned    ? AlignedQuads<T>::reach
                          : size < 4     ? ShiftedQuads<T>::reach
                                         : 0;
        return isPacked ? RowLayout{1, channels, size, reach} : RowLayout{channels, 1, strides.x, reach};
    }

    /// How many quads that reader can take, of so many samples to the end of a row. StridedQuads takes the rest.
    __device__ int wideQuadsIn(int inRow) const { return wideReach == 0 ? 0 : std::max(inRow + 4 - wideReach, 0) / 4; }

    /// Calls `visit` with that reader, if there is one.
    template <class T, class Visit>
    __device__ void withWideReader(const Visit& visit) const {
        if (wideReach == AlignedQuads<T>::reach) return visit(AlignedQuads<T>{});
        if constexpr (sizeof(T) < 4) {
            static_assert(ShiftedQuads<T>::reach != AlignedQuads<T>::reach);
            if (wideReach == ShiftedQuads<T>::reach) visit(ShiftedQuads<T>{});
        }
    }
};

}  // namespace cuscope
