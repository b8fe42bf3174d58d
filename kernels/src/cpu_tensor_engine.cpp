#include <cstring>

#include "kernels/src/cpu_machine.hpp"
#include "kernels/src/packing.hpp"
#include "kernels/src/tensor_engine.hpp"

namespace cuscope {
namespace {

struct TensorMachine : CpuMachine {
    /// It gives no bins, since here a second pass costs little more than counting in the first.
    template <class Reduction>
    static auto reduceMoments(const Reduction& moments, const HistogramRule&, int, std::optional<Bins>&,
                              cudaStream_t stream) {
        return reduce(moments.source.size(), moments, stream);
    }

    template <class Job>
    static void reduceSegments(const Job& job, cudaStream_t) {
        const Segments& segments = job.segments;
        const std::int64_t parts = segments.count * segments.parts;
        std::mutex mutex;
        parallelFor(parts, std::clamp<std::int64_t>(parts / 64, 1, 4096), [&](std::int64_t begin, std::int64_t end) {
            std::vector<Moments<double>> moments(end - begin);
            for (std::int64_t i = begin; i < end; ++i)
                moments[i - begin] = momentsOfPart(segments, job.segment(i % segments.count), i / segments.count, 0);
            const std::lock_guard lock(mutex);
            for (std::int64_t i = begin; i < end; ++i)
                job.store(i % segments.count, i / segments.count, moments[i - begin]);
        });
    }
};

class CpuTensorEngine final : public TensorEngineOn<TensorMachine> {
public:
    using TensorEngineOn::run;

    void pack(const Tensor& words, int wordBytes, void* out, cudaStream_t stream) const override {
        const Strided source(words);
        if (words.shape.size() == 1 && source.strideX == wordBytes) {
            return parallelFor(source.size.x * wordBytes, 1 << 22, [&](std::int64_t begin, std::int64_t end) {
                std::memcpy(static_cast<char*>(out) + begin, source.data + begin, end - begin);
            });
        }
        dispatchWord(wordBytes, [&]<class Word>(Word) {
            CpuMachine::forEach(source.size, PackTransform<Word>{source, out}, stream);
        });
    }

    std::vector<WideWord> gather(std::span<const ElementAddress> elements, cudaStream_t) const override {
        std::vector<WideWord> words;
        for (const ElementAddress& element : elements) words.push_back(element.read());
        return words;
    }

    void run(const PlotShader& shader, const Target& target, Rect region, cudaStream_t stream) const override {
        const Extent size{region.width, region.height};
        CpuMachine::shade(shader, {rowOf(target, region.y) + region.x, size, Memory::host, target.pitch}, size, stream);
    }
};

}  // namespace

const TensorEngine& cpuTensorEngine() {
    static const TensorEngine& engine = *new CpuTensorEngine;  // Never destroyed, like `cpuEngine`.
    return engine;
}

}  // namespace cuscope
