#pragma once

#include <bit>
#include <cstdlib>
#include <numeric>

#include "kernels/src/launch.cuh"
#include "kernels/src/strided.hpp"

// The tuned case of packing, for a tensor whose last axis is not its densest, such as a channels-last one. A block
// reads a tile along the densest axis into shared memory, and writes it along the last.
namespace cuscope {

constexpr int transposeTileBits = 12;
constexpr int threadsInTranspose = 256;

/// In both tensors x is the last axis and y is the densest axis of `from`. A tile is 2^widthBits words along x.
struct Transposition {
    Strided from;
    Strided to;
    int widthBits;
    unsigned tilesAcross;
    unsigned tilesDown;
};

template <class Word>
__global__ void __launch_bounds__(threadsInTranspose) transposeKernel(const __grid_constant__ Transposition job) {
    constexpr int words = 1 << transposeTileBits;
    constexpr int each = words / threadsInTranspose;
    // Padding spreads a column of the tile over the banks.
    constexpr int padding = sizeof(Word) < 4 ? 4 / sizeof(Word) : 1;
    __shared__ Word tile[words + words / 64 * padding];
    const auto slot = [](unsigned i) { return i + i / 64 * padding; };

    const int widthBits = job.widthBits;
    const int heightBits = transposeTileBits - widthBits;
    const unsigned row = blockIdx.x / job.tilesAcross;
    const std::int64_t left = std::int64_t{blockIdx.x % job.tilesAcross} << widthBits;
    const std::int64_t top = std::int64_t{row % job.tilesDown} << heightBits;
    const auto width = static_cast<unsigned>(std::min<std::int64_t>(job.from.size.x - left, words));
    const auto height = static_cast<unsigned>(std::min<std::int64_t>(job.from.size.y - top, words));
    const char* from = job.from.address(left, top, row / job.tilesDown);
    char* to = const_cast<char*>(job.to.address(left, top, row / job.tilesDown));

    Word loaded[each]{};
#pragma unroll
    for (int k = 0; k < each; ++k) {
        const unsigned i = k * threadsInTranspose + threadIdx.x;
        const unsigned x = i >> heightBits;
        const unsigned y = i - (x << heightBits);
        if (x < width && y < height)
            loaded[k] = *reinterpret_cast<const Word*>(from + x * job.from.strideX + y * job.from.strideY);
    }
#pragma unroll
    for (int k = 0; k < each; ++k) {
        const unsigned i = k * threadsInTranspose + threadIdx.x;
        const unsigned x = i >> heightBits;
        tile[slot(((i - (x << heightBits)) << widthBits) + x)] = loaded[k];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < each; ++k) {
        const unsigned i = k * threadsInTranspose + threadIdx.x;
        const unsigned y = i >> widthBits;
        const unsigned x = i - (y << widthBits);
        if (x < width && y < height) reinterpret_cast<Word*>(to + y * job.to.strideY)[x] = tile[slot(i)];
    }
}

/// False if the case does not fit. `words` is collapsed, and has at least one axis.
template <class Word>
bool launchTranspose(const Tensor& words, void* out, cudaStream_t stream) {
    const std::size_t last = words.shape.size() - 1;
    std::size_t densest = last;
    for (std::size_t axis = 0; axis < last; ++axis) {
        if (words.strides[axis] != 0 && std::abs(words.strides[axis]) < std::abs(words.strides[densest]))
            densest = axis;
    }
    const std::int64_t width = words.shape[last];
    const std::int64_t height = words.shape[densest];
    if (densest == last || width * height < 2 * threadsInTranspose) return false;

    Tensor packed = words;
    packed.data = out;
    std::int64_t stride = sizeof(Word);
    for (std::size_t axis = last + 1; axis-- > 0; stride *= words.shape[axis]) packed.strides[axis] = stride;
    std::vector<std::size_t> order(last + 1);
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::swap(order[densest], order[last - 1]);

    // A tile is square, unless one axis is too short for that.
    const auto bitsFor = [](std::int64_t length) {
        return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length - 1)));
    };
    const int widthBits =
        std::min(bitsFor(width), transposeTileBits - std::min(bitsFor(height), transposeTileBits / 2));
    const Transposition job{Strided(permuted(words, order)), Strided(permuted(packed, order)), widthBits,
                            blocksFor(width, 1U << widthBits),
                            blocksFor(height, 1U << (transposeTileBits - widthBits))};
    const auto blocks = static_cast<unsigned>(job.from.size.z) * job.tilesAcross * job.tilesDown;
    launch(transposeKernel<Word>, {blocks, threadsInTranspose}, stream, job);
    return true;
}

}  // namespace cuscope
