// These kernels run in the watched program's streams, so they allocate nothing and nobody waits for them.
#include <atomic>

#include "kernels/src/cuda_machine.cuh"
#include "kernels/src/inspection_maths.hpp"

namespace cuscope {
namespace {

using Word = unsigned long long;

constexpr int blocksOnMultiprocessor = 4;

/// One block catches this many elements in a fraction of a second. That happens once, and saves the host a second
/// launch at every such inspection.
constexpr std::int64_t mostForOneBlock = 1 << 25;

/// Where a kernel's blocks merge their results. It is all zero between kernels, so what is to be least is kept
/// inverted.
struct Totals {
    Word invertedMin;
    Word max;
    double sum;
    Word nan;
    Word inf;
    Word plusInfinities;
    Word invertedPosition;
    unsigned finishedBlocks;
    bool hasClaimedTrap;  ///< Set anew by each inspection's first kernel, for its second.

    template <class R>
    __device__ void add(const Tally<R>& tally) {
        const Moments<R>& moments = tally.moments.channel[0];
        atomicMax(&invertedMin, ~SortKey<double>::of(moments.min));
        atomicMax(&max, SortKey<double>::of(moments.max));
        atomicAdd(&sum, moments.sum);
        if (moments.nan + moments.inf == 0) return;
        atomicAdd(&nan, moments.nan);
        atomicAdd(&inf, moments.inf);
        atomicAdd(&plusInfinities, tally.plusInfinities);
    }

    __device__ Tally<double> take() {
        const auto count = [](Word& word) { return static_cast<std::int64_t>(atomicExch(&word, 0)); };
        return {
            {{{SortKey<double>::valueOf(~atomicExch(&invertedMin, 0)), SortKey<double>::valueOf(atomicExch(&max, 0)),
               __longlong_as_double(count(reinterpret_cast<Word&>(sum))), count(nan), count(inf)}}},
            count(plusInfinities)};
    }
};

// Inspections take them in turn, since those of different streams run at the same time. Far fewer are ever under way.
constexpr unsigned totalsCount = 1 << 15;
__device__ Totals allTotals[totalsCount];
std::atomic<unsigned> inspectionsBegun = 0;

struct Job {
    Inspection inspection;
    CatchReduction catching;
    std::int64_t storedCount;
    unsigned totals;
    bool isCaughtByOneBlock;
};

/// A kernel that was launched early must call this before it touches any memory.
__device__ void awaitEarlierKernels() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

/// The host sees it after all that this thread has written before.
__device__ void publish(std::uint64_t& word, std::uint64_t value) {
    __threadfence_system();
    *static_cast<volatile std::uint64_t*>(&word) = value;
}

/// This thread's share of the catch. Thread 0 gets the first offending position that its block has seen.
__device__ __noinline__ std::int64_t catchElements(const CatchReduction& catching, std::int64_t first,
                                                   std::int64_t step) {
    const Extent size = catching.elements.size;
    CatchReduction::Partial partial;
    for (std::int64_t i = first; i < size.count(); i += step)
        catching.add(partial, atIndex(size, i, [&](auto... at) { return catching.fetch(at...); }));
    __threadfence_system();
    mergeBlock<CatchReduction>(partial);
    return partial.distance;
}

__device__ __noinline__ void spring(const Inspection& inspection, std::int64_t position) {
    Trap& trap = *inspection.trap;
    trap.position = position;
    trap.note.bytes = inspection.note.bytes;
    memcpy(&trap.note.text, &inspection.note.text, inspection.note.bytes);
    publish(trap.sprung, inspection.catchNumber);
}

template <class Source>
__global__ void __launch_bounds__(threadsInBlock, blocksOnMultiprocessor)
    tallyKernel(const __grid_constant__ TallyReduction<Source> reduction, const __grid_constant__ Job job) {
    awaitEarlierKernels();
    Tally<typename Source::R> partial;
    accumulate(reduction.source.size(), reduction, partial);
    mergeBlock<TallyReduction<Source>>(partial);
    Totals& totals = allTotals[job.totals];
    if (threadIdx.x == 0) totals.add(partial);
    if (!isLastBlock(&totals.finishedBlocks)) return;

    const Inspection& inspection = job.inspection;
    bool isCaught = false;
    if (threadIdx.x == 0) {
        const Tally<double> total = totals.take();
        isCaught = total.offends(inspection.offence) &&
                   atomicCAS(reinterpret_cast<Word*>(&inspection.trap->claimed), 0, inspection.catchNumber) == 0;
        totals.hasClaimedTrap = isCaught;
        total.writeTo(*inspection.findings, job.storedCount);
        publish(inspection.findings->number, inspection.number);
    }
    if (__syncthreads_or(isCaught && job.isCaughtByOneBlock) == 0) return;
    const std::int64_t position = catchElements(job.catching, threadIdx.x, threadsInBlock);
    if (threadIdx.x == 0) spring(inspection, position);
}

/// It ends at once, unless the kernel before it has claimed the trap.
__global__ void __launch_bounds__(threadsInBlock) catchKernel(const __grid_constant__ Job job) {
    awaitEarlierKernels();
    Totals& totals = allTotals[job.totals];
    if (!totals.hasClaimedTrap) return;
    const std::int64_t position = catchElements(job.catching, threadX(), std::int64_t{gridDim.x} * threadsInBlock);
    if (threadIdx.x == 0) atomicMax(&totals.invertedPosition, ~static_cast<Word>(position));
    if (isLastBlock(&totals.finishedBlocks) && threadIdx.x == 0)
        spring(job.inspection, static_cast<std::int64_t>(~atomicExch(&totals.invertedPosition, 0)));
}

/// Vectors are read backwards, since the kernel that wrote them has left their end in the cache.
template <class Visit>
void withSource(const Strided& stored, const Visit& visit) {
    dispatchCommon(stored.type, [&]<class T>(T) {
        if constexpr (!std::is_integral_v<T> && sizeof(T) <= 4) {
            if (VectorSource<T>::fits({stored})) return visit(VectorSource<T>(stored).reversed());
        }
        visit(ElementSource<AnyElement>{stored});
    });
}

struct Gpu {
    int ordinal = -1;
    unsigned multiprocessors = 0;

    /// From Hopper on, a kernel can start while the one before it ends, which hides a quarter of a small inspection.
    /// Code that was compiled for an older GPU would not wait for that kernel's results.
    bool launchesEarly = false;
};

const Gpu& currentGpu() {
    thread_local Gpu last;
    int ordinal = 0;
    check(cudaGetDevice(&ordinal), "find the GPU");
    if (ordinal == last.ordinal) return last;
    int multiprocessors = 0;
    cudaFuncAttributes code{};
    check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, ordinal), "find the GPU");
    check(cudaFuncGetAttributes(&code, reinterpret_cast<const void*>(catchKernel)), "inspect a kernel");
    return last = {ordinal, static_cast<unsigned>(multiprocessors), code.ptxVersion >= 90};
}

}  // namespace

void inspect(const Tensor& tensor, const Inspection& inspection, cudaStream_t stream) {
    const Gpu& gpu = currentGpu();
    const auto inBlocks = [&](unsigned blocks) { return Launch{blocks, threadsInBlock, 0, gpu.launchesEarly}; };
    const Strided stored(inStorageOrder(tensor));
    const Job job{inspection, CatchReduction(tensor, inspection), stored.size.count(), inspectionsBegun++ % totalsCount,
                  elementCount(tensor) <= mostForOneBlock};
    withSource(stored, [&]<class Source>(const Source& source) {
        const unsigned blocks = std::min<unsigned>(blocksFor(source.size().count(), threadsInBlock * Source::inFlight),
                                                   blocksOnMultiprocessor * gpu.multiprocessors);
        launch(tallyKernel<Source>, inBlocks(blocks), stream, TallyReduction<Source>{source}, job);
    });
    if (inspection.offence != Offence::none && !job.isCaughtByOneBlock)
        launch(catchKernel, inBlocks(gpu.multiprocessors), stream, job);
}

}  // namespace cuscope
