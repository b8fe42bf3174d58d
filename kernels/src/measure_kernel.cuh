#pragma once

#include <optional>

#include "kernels/src/cuda_machine.cuh"

// The moments and the histogram of a source in one pass, although the histogram's range is known only at its end.
// Every block guesses the range from the same few samples, and counts in several times as many bins as that needs. The
// last block then joins those into the histogram's. If the guess was too far off, only the moments are of use.
namespace cuscope {

/// Large blocks are few, and each ends by adding its bins to the same ones in global memory. More threads would leave
/// each too few registers.
constexpr int threadsInMeasure = 768;

/// Four channels then get at least four times the bins that the guessed range needs.
constexpr int fineCount = CudaScratch::binCounters;
static_assert(fineCount % threadsInMeasure == 0);
using FineBins = BlockBins<fineCount>;

template <class Partial>
struct MeasureResult {
    Partial moments;
    bool hasBins;
    std::int64_t bins[binCount];
};

template <class R>
struct Extremes {
    R lo = std::numeric_limits<R>::infinity();
    R hi = -std::numeric_limits<R>::infinity();

    __device__ static void merge(Extremes& all, const Extremes& other) {
        all = {std::fmin(all.lo, other.lo), std::fmax(all.hi, other.hi)};
    }
};

/// Keeps the memory busy during the guess.
template <class Source>
__device__ void prefetchFirstLoads(const Source& source) {
    if constexpr (requires { source.address(0); }) {
        for (int k = 0; k < Source::inFlight; ++k) {
            const std::int64_t x = threadX() + k * std::int64_t{gridDim.x} * blockDim.x;
            if (x < source.size().x) asm volatile("prefetch.global.L2 [%0];" ::"l"(source.address(x)));
        }
    }
}

/// Thread 0 gets the extremes of some texels. The golden ratio spreads those evenly, whatever the source's shape.
template <class Source>
__device__ Range guessExtremes(const Source& source, int channels) {
    using Found = Extremes<typename Source::R>;
    const Extent size = source.size();
    const std::uint64_t index = __umul64hi(threadIdx.x * 0x9e3779b97f4a7c15ULL, size.count());
    const auto samples = atIndex(size, index, [&](auto... at) { return source.fetch(at...); });
    prefetchFirstLoads(source);
    Found found;
    source.forEach(samples, [&](int channel, auto value) {
        if (channel < channels && isFinite(value)) Found::merge(found, {value, value});
    });
    mergeBlock<Found, threadsInMeasure>(found);
    return {found.lo, found.hi};
}

/// A reduction that also counts each sample.
template <class Source>
struct MomentsAndCounting {
    static constexpr int inFlight = std::min(int{Source::inFlight}, 4);  // More would spill registers.

    const MomentsReduction<Source>& moments;
    Counting<Source, HistogramBinning<typename Source::R>> counting;
    FineBins& bins;

    __device__ auto fetch(std::int64_t x, std::int64_t y, std::int64_t z) const { return moments.fetch(x, y, z); }

    __device__ void add(typename MomentsReduction<Source>::Partial& partial,
                        const typename Source::Samples& samples) const {
        moments.add(partial, samples);
        counting.add(bins, samples);
    }
};

/// It counts all `channels` of the source, of which the range may follow only some.
template <class Source, class Partial>
__global__ void __launch_bounds__(threadsInMeasure)
    measureKernel(const __grid_constant__ MomentsReduction<Source> moments, const __grid_constant__ HistogramRule rule,
                  int channels, Partial* ofBlock, CudaScratch::Counters* counters, MeasureResult<Partial>* result) {
    using Binning = HistogramBinning<typename Source::R>;
    __shared__ Binning guessed;
    __shared__ FineBins fine;
    fine.clear();
    const Range guess = guessExtremes(moments.source, rule.channels);
    if (threadIdx.x == 0) guessed = Binning(rule.rangeFor(guess), rule.isWhole).widened(fineCount / channels);
    __syncthreads();

    Partial partial;
    accumulate(moments.source.size(), MomentsAndCounting<Source>{moments, {moments.source, guessed}, fine}, partial);
    __syncthreads();
    fine.addTo(counters->bins);
    if (!mergeGrid<MomentsReduction<Source>, threadsInMeasure>(partial, ofBlock, &counters->finishedBlocks)) return;

    __shared__ typename Binning::Joining joining;
    __shared__ unsigned long long joined[binCount];
    unsigned long long counts[fineCount / threadsInMeasure];
#pragma unroll
    for (int i = 0; i < fineCount / threadsInMeasure; ++i)
        counts[i] = atomicExch(&counters->bins[i * threadsInMeasure + threadIdx.x], 0);
    for (unsigned bin = threadIdx.x; bin < binCount; bin += threadsInMeasure) joined[bin] = 0;
    bool hasBins = false;
    if (threadIdx.x == 0) {
        const auto found = guessed.joiningInto({rule.rangeFor(partial.extremes(rule.channels)), rule.isWhole});
        if (found) joining = *found;
        result->moments = partial;
        result->hasBins = hasBins = found.has_value();
    }
    if (__syncthreads_or(hasBins) == 0) return;
#pragma unroll
    for (int i = 0; i < fineCount / threadsInMeasure; ++i) {
        if (counts[i] != 0) atomicAdd(&joined[joining(i * threadsInMeasure + threadIdx.x)], counts[i]);
    }
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < binCount; bin += threadsInMeasure)
        result->bins[bin] = static_cast<std::int64_t>(joined[bin]);
}

struct MeasuringMachine : CudaMachine {
    template <class Source, class Partial = typename MomentsReduction<Source>::Partial>
    static Partial reduceMoments(const MomentsReduction<Source>& moments, const HistogramRule& rule, int channels,
                                 std::optional<Bins>& bins, cudaStream_t stream) {
        static_assert(sizeof(Partial) <= CudaScratch::largestPartial);
        const CudaScratch& scratch = CudaScratch::current();
        auto* result = static_cast<MeasureResult<Partial>*>(scratch.result());
        const auto kernel = measureKernel<Source, Partial>;
        launch(kernel, residentBlocks(kernel, threadsInMeasure, moments.source.size(), scratch), stream, moments, rule,
               channels, static_cast<Partial*>(scratch.partials()), scratch.counters(), result);
        check(cudaStreamSynchronize(stream), "measure an array");
        if (result->hasBins) bins = std::to_array(result->bins);
        return result->moments;
    }
};

}  // namespace cuscope
