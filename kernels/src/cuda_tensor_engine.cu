#include "kernels/src/measure_kernel.cuh"
#include "kernels/src/packing.hpp"
#include "kernels/src/tensor_engine.hpp"
#include "kernels/src/transpose_kernel.cuh"

namespace cuscope {
namespace {

struct MomentsMerge {
    __device__ static void merge(Moments<double>& moments, const Moments<double>& other) { moments.merge(other); }
};

/// Neighbouring groups of lanes take the same part of neighbouring segments.
template <class Job>
__global__ void __launch_bounds__(threadsInBlock, 4) segmentKernel(const __grid_constant__ Job job) {
    const Segments& segments = job.segments;
    const std::int64_t group = threadX() / segments.lanes;
    const int lane = static_cast<int>(threadIdx.x) & (segments.lanes - 1);
    const std::int64_t part = group / segments.count;
    const std::int64_t index = group - part * segments.count;
    Moments<double> moments;
    if (part < segments.parts) moments = momentsOfPart(segments, job.segment(index), part, lane);
    mergeWarp<MomentsMerge>(moments, segments.lanes);
    if (part < segments.parts && lane == 0) job.store(index, part, moments);
}

struct TensorMachine : MeasuringMachine {
    template <class Job>
    static void reduceSegments(const Job& job, cudaStream_t stream) {
        const std::int64_t threads = job.segments.count * job.segments.parts * job.segments.lanes;
        launch(segmentKernel<Job>, {blocksFor(threads, threadsInBlock), threadsInBlock}, stream, job);
    }
};

struct GatherTransform {
    WideWord* words;

    __device__ void operator()(std::int64_t x, std::int64_t, std::int64_t) const {
        ElementAddress element;
        memcpy(&element, &words[x], sizeof element);
        words[x] = element.read();
    }
};

class CudaTensorEngine final : public TensorEngineOn<TensorMachine> {
public:
    using TensorEngineOn::run;

    void pack(const Tensor& words, int wordBytes, void* out, cudaStream_t stream) const override {
        const Strided source(words);
        if (words.shape.empty() || (words.shape.size() == 1 && source.strideX == wordBytes)) {
            return check(cudaMemcpyAsync(out, words.data, source.size.x * wordBytes, cudaMemcpyDefault, stream),
                         "copy an array");
        }
        dispatchWord(wordBytes, [&](auto word) {
            using Word = decltype(word);
            if constexpr (sizeof(Word) <= 8) {
                if (launchTranspose<Word>(words, out, stream)) return;
            }
            CudaMachine::forEach(source.size, PackTransform<Word>{source, out}, stream);
        });
    }

    std::vector<WideWord> gather(std::span<const ElementAddress> elements, cudaStream_t stream) const override {
        // The kernel reads the addresses from pinned memory, and leaves each element in the place of its address.
        static_assert(sizeof(ElementAddress) == sizeof(WideWord));
        if (elements.size_bytes() > CudaScratch::resultBytes) throw std::length_error("too many elements to gather");
        if (elements.empty()) return {};
        auto* words = static_cast<WideWord*>(CudaScratch::current().result());
        memcpy(words, elements.data(), elements.size_bytes());
        CudaMachine::forEach({std::ssize(elements)}, GatherTransform{words}, stream);
        check(cudaStreamSynchronize(stream), "read an array");
        return {words, words + elements.size()};
    }

    void run(const PlotShader& shader, const Target& target, Rect region, cudaStream_t stream) const override {
        withWriter(target, region, stream, [&](const PixelWriter& out) { launchShader(shader, out, stream); });
    }
};

}  // namespace

const TensorEngine& cudaTensorEngine() {
    static const CudaTensorEngine engine;
    return engine;
}

}  // namespace cuscope
