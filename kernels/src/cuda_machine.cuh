#pragma once

#include <bit>
#include <memory>

#include "kernels/src/binning.hpp"
#include "kernels/src/cuda_scratch.hpp"
#include "kernels/src/launch.cuh"

namespace cuscope {

constexpr int threadsInBlock = 256;

template <class Visit>
__device__ auto atIndex(Extent size, std::int64_t i, const Visit& visit) {
    const std::int64_t row = i < size.x ? 0 : i / size.x;
    const std::int64_t z = size.z == 1 ? 0 : row / size.y;
    return visit(i - row * size.x, row - z * size.y, z);
}

template <class Transform>
__global__ void transformKernel(Extent size, const __grid_constant__ Transform transform) {
    if (threadX() < size.count()) atIndex(size, threadX(), transform);
}

/// Adds this thread's share of the texels to `partial`.
template <class Reduction, class Partial>
__device__ void accumulate(Extent size, const Reduction& reduction, Partial& partial) {
    const std::int64_t count = size.count();
    const std::int64_t stride = std::int64_t{gridDim.x} * blockDim.x;
    std::int64_t i = threadX();
    if (size.x == count) {
        constexpr int inFlight = Reduction::inFlight;
        for (; i + (inFlight - 1) * stride < count; i += inFlight * stride) {
            decltype(reduction.fetch(0, 0, 0)) fetched[inFlight];
#pragma unroll
            for (int k = 0; k < inFlight; ++k) fetched[k] = reduction.fetch(i + k * stride, 0, 0);
#pragma unroll
            for (const auto& texel : fetched) reduction.add(partial, texel);
        }
    }
    for (; i < count; i += stride) {
        reduction.add(partial, atIndex(size, i, [&](auto... at) { return reduction.fetch(at...); }));
    }
}

/// For a reduction with a loop of its own. One warp stays idle: an odd number of them keeps a column of a matrix
/// from always falling to the same warps.
template <class Reduction, class Partial>
requires requires(const Reduction& reduction, Partial& partial) { reduction.addShare(partial, 0, 1); }
__device__ void accumulate(Extent, const Reduction& reduction, Partial& partial) {
    const std::int64_t stride = std::int64_t{gridDim.x} * blockDim.x - 32;
    if (threadX() < stride) reduction.addShare(partial, threadX(), stride);
}

/// True in the one block that gets here after all others, and so sees all that they wrote.
__device__ inline bool isLastBlock(unsigned* finishedBlocks) {
    __threadfence();
    __syncthreads();
    // The increment wraps to zero at the last block, ready for the next kernel.
    const bool last = threadIdx.x == 0 && atomicInc(finishedBlocks, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
    return __syncthreads_or(last) != 0;
}

/// Leaves the merge of the first `lanes` lanes in lane 0.
template <class Reduction, class Partial>
__device__ void mergeWarp(Partial& partial, int lanes) {
    if constexpr (requires { partial.isEmpty(); }) {
        if (__all_sync(~0U, partial.isEmpty()) != 0) return;
    }
#pragma unroll 1
    for (int distance = lanes / 2; distance > 0; distance /= 2) {
        unsigned words[sizeof(Partial) / 4];
        memcpy(words, &partial, sizeof partial);
#pragma unroll
        for (unsigned& word : words) word = __shfl_down_sync(~0U, word, distance);
        Partial other;
        memcpy(&other, words, sizeof other);
        Reduction::merge(partial, other);
    }
}

/// Leaves the merge of the block in thread 0.
template <class Reduction, int Threads = threadsInBlock, class Partial>
__device__ void mergeBlock(Partial& partial) {
    constexpr unsigned warps = Threads / 32;
    __shared__ std::uint64_t storage[warps * sizeof(Partial) / 8];
    auto* ofWarp = reinterpret_cast<Partial*>(storage);
    mergeWarp<Reduction>(partial, 32);
    if (threadIdx.x % 32 == 0) ofWarp[threadIdx.x / 32] = partial;
    __syncthreads();
    if (threadIdx.x >= 32) return;
    partial = threadIdx.x < warps ? ofWarp[threadIdx.x] : Partial{};
    constexpr unsigned lanes = std::bit_ceil(warps);
    mergeWarp<Reduction>(partial, lanes);
}

/// On a multiprocessor. Three blocks leave a thread 80 registers, too few to merge two large partial results.
template <class Partial>
constexpr int fewestResidentBlocks = sizeof(Partial) > 192 ? 2 : 3;

/// Merges the partial results of all threads. True in the last block, whose thread 0 then has the total. The order of
/// merging is fixed, so a sum is the same on every run.
template <class Reduction, int Threads = threadsInBlock, class Partial>
__device__ bool mergeGrid(Partial& partial, Partial* ofBlock, unsigned* finishedBlocks) {
    mergeBlock<Reduction, Threads>(partial);
    if (threadIdx.x == 0) ofBlock[blockIdx.x] = partial;
    if (!isLastBlock(finishedBlocks)) return false;

    partial = {};
    for (unsigned block = threadIdx.x; block < gridDim.x; block += Threads) {
        Reduction::merge(partial, ofBlock[block]);
    }
    mergeBlock<Reduction, Threads>(partial);
    return true;
}

template <class Reduction, class Partial>
__global__ void __launch_bounds__(threadsInBlock, fewestResidentBlocks<Partial>)
    reduceKernel(Extent size, const __grid_constant__ Reduction reduction, Partial* ofBlock, unsigned* finishedBlocks,
                 Partial* result) {
    Partial partial;
    accumulate(size, reduction, partial);
    if (mergeGrid<Reduction>(partial, ofBlock, finishedBlocks) && threadIdx.x == 0) *result = partial;
}

/// A block's counts, in shared memory. All its threads call `clear` and `addTo`.
template <int Count>
class BlockBins {
public:
    __device__ void clear() {
        for (unsigned bin = threadIdx.x; bin < Count; bin += blockDim.x) counts_[bin + 1] = 0;
    }

    __device__ void operator()(int bin) { atomicAdd(&counts_[bin + 1], 1U); }

    __device__ void addTo(unsigned long long* totals) const {
        for (unsigned bin = threadIdx.x; bin < Count; bin += blockDim.x) {
            if (const unsigned count = counts_[bin + 1]) atomicAdd(&totals[bin], count);
        }
    }

private:
    static_assert(spareBin == -1);
    unsigned counts_[Count + 1];
};

/// One for each bin. Large blocks also mean few of them, and each ends by adding its bins to global memory.
constexpr int threadsInCount = binCount;

template <class Source, class Binning>
__global__ void __launch_bounds__(threadsInCount) countKernel(const __grid_constant__ Source source, Binning binning,
                                                              CudaScratch::Counters* counters, std::int64_t* result) {
    __shared__ BlockBins<binCount> bins;
    bins.clear();
    __syncthreads();
    accumulate(source.size(), Counting<Source, Binning>{source, binning}, bins);
    __syncthreads();
    bins.addTo(counters->bins);
    if (isLastBlock(&counters->finishedBlocks))
        result[threadIdx.x] = static_cast<std::int64_t>(atomicExch(&counters->bins[threadIdx.x], 0));
}

template <class Shader>
struct TintingShader {
    Shader shader;
    PixelWriter pixels;
    Rect area;

    __device__ Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        return shader(area.x + x, area.y + y, pixels.load(x, y));
    }
};

/// The loops of the engines, as kernels.
struct CudaMachine {
    static constexpr Memory memory = Memory::device;

    static std::shared_ptr<void> allocate(std::int64_t bytes) {
        const auto buffer = std::make_shared<DeviceBuffer>(bytes);
        return {buffer, buffer->data()};
    }

    template <class Transform>
    static void forEach(Extent size, const Transform& transform, cudaStream_t stream) {
        launch(transformKernel<Transform>, {blocksFor(size.count(), threadsInBlock), threadsInBlock}, stream, size,
               transform);
    }

    template <class Shader>
    static void shade(const Shader& shader, const Target& target, Extent size, cudaStream_t stream) {
        withWriter(target, {0, 0, size.x, size.y}, stream,
                   [&](const PixelWriter& out) { launchShader(shader, out, stream); });
    }

    template <class Shader>
    static void tint(const Shader& shader, const Target& target, Rect pane, Rect area, cudaStream_t stream) {
        withWriter(target, {pane.x + area.x, pane.y + area.y, area.width, area.height}, stream,
                   [&](const PixelWriter& out) {
                       launchShader(TintingShader<Shader>{shader, out, area}, out, stream);
                   });
    }

    template <class Reduction, class Partial = typename Reduction::Partial>
    static Partial reduce(Extent size, const Reduction& reduction, cudaStream_t stream) {
        static_assert(sizeof(Partial) <= CudaScratch::largestPartial);
        const CudaScratch& scratch = CudaScratch::current();
        auto* result = static_cast<Partial*>(scratch.result());
        const auto kernel = reduceKernel<Reduction, Partial>;
        launch(kernel, residentBlocks(kernel, threadsInBlock, size, scratch), stream, size, reduction,
               static_cast<Partial*>(scratch.partials()), &scratch.counters()->finishedBlocks, result);
        check(cudaStreamSynchronize(stream), "measure an array");
        return *result;
    }

    template <class Source, class Binning>
    static Bins count(const Source& source, const Binning& binning, cudaStream_t stream) {
        const CudaScratch& scratch = CudaScratch::current();
        auto* result = static_cast<std::int64_t*>(scratch.result());
        const auto kernel = countKernel<Source, Binning>;
        launch(kernel, residentBlocks(kernel, threadsInCount, source.size(), scratch), stream, source, binning,
               scratch.counters(), result);
        check(cudaStreamSynchronize(stream), "measure an array");
        Bins bins;
        memcpy(&bins, result, sizeof bins);
        return bins;
    }

protected:
    /// As many blocks as run at once, so that they all finish together.
    template <class Kernel>
    static Launch residentBlocks(Kernel kernel, int threads, Extent size, const CudaScratch& scratch) {
        int each = 0;
        check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, threads, 0), "inspect a kernel");
        const unsigned resident = std::min(each * scratch.multiprocessors(), CudaScratch::mostBlocks);
        return {std::min(resident, blocksFor(size.count(), threads)), static_cast<unsigned>(threads)};
    }
};

}  // namespace cuscope
