#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/src/binning.hpp"
#include "kernels/src/packing.hpp"
#include "kernels/src/plot_maths.hpp"
#include "kernels/src/tile_ranges.hpp"
#include "kernels/src/vector_mismatches.hpp"

namespace cuscope {

/// Engine's counterpart for whole tensors: the loops behind tensor_kernels.hpp, plot.hpp and `fitTileRanges`.
class TensorEngine {
public:
    virtual ~TensorEngine() = default;

    /// `words` is collapsed, and its elements are `wordBytes` long whatever its type says.
    virtual void pack(const Tensor& words, int wordBytes, void* out, cudaStream_t stream) const = 0;

    /// Brings elements from anywhere in this engine's memory to the host, each at the start of a word, with one wait.
    virtual std::vector<WideWord> gather(std::span<const ElementAddress> elements, cudaStream_t stream) const = 0;

    /// Each texel stands for `repeats` of the tensor's.
    virtual Measures measure(const Texels& texels, const HistogramRule& rule, std::int64_t repeats, double scale,
                             cudaStream_t stream) const = 0;
    virtual Bins count(const Strided& tensor, const RadixBinning& binning, cudaStream_t stream) const = 0;

    virtual std::int64_t run(const OdditySearch& job, cudaStream_t stream) const = 0;
    virtual Difference run(const DifferenceReduction& job, cudaStream_t stream) const = 0;
    virtual Mismatches findMismatches(const Pair& pair, const Index& shape, const Tolerance& tolerance,
                                      cudaStream_t stream) const = 0;
    virtual PlacedError run(const WorstSearch& job, cudaStream_t stream) const = 0;
    virtual void run(const CopyTransform& job, cudaStream_t stream) const = 0;
    virtual void run(const ErrorTransform& job, cudaStream_t stream) const = 0;
    virtual void run(const ComplexPartTransform& job, cudaStream_t stream) const = 0;

    virtual void run(const AxisMoments& job, cudaStream_t stream) const = 0;

    virtual void run(const RangeClearing& job, std::int64_t count, cudaStream_t stream) const = 0;
    virtual void run(const TileExtremes& job, cudaStream_t stream) const = 0;
    virtual void run(const RangeClosing& job, std::int64_t count, cudaStream_t stream) const = 0;

    virtual void run(const ColumnMoments& job, cudaStream_t stream) const = 0;
    virtual void run(const PlotTracing& job, std::int64_t count, cudaStream_t stream) const = 0;
    virtual void run(const PlotShader& shader, const Target& target, Rect region, cudaStream_t stream) const = 0;
};

/// Throws for device memory in a build without CUDA.
const TensorEngine& tensorEngineFor(Memory memory);

const TensorEngine& cpuTensorEngine();
const TensorEngine& cudaTensorEngine();

/// All but `pack`, `gather` and the plot's pixels. A Machine is CpuMachine or CudaMachine, with `reduceSegments`, and
/// with `reduceMoments`, which may also give the histogram's bins.
template <class Machine>
class TensorEngineOn : public TensorEngine {
public:
    using TensorEngine::run;

    Measures measure(const Texels& texels, const HistogramRule& rule, std::int64_t repeats, double scale,
                     cudaStream_t stream) const override {
        return withSource<4>(texels, [&](const auto& source) {
            using Source = std::decay_t<decltype(source)>;
            std::optional<Bins> bins;
            const auto total =
                Machine::reduceMoments(MomentsReduction<Source>{source, scale}, rule, texels.channels, bins, stream);
            const Range range = rule.rangeFor(total.extremes(rule.channels));
            const HistogramBinning<typename Source::R> binning(range, rule.isWhole);
            // It counts backwards, since the first pass has just left the end of the samples in the cache.
            if (!bins) bins = Machine::count(source.reversed(), binning, stream);
            Measures measures = measuresOf(total, *bins, texels.positions.size.count(), repeats, scale);
            measures.histogram.range = range;
            measures.histogram.outerEdges = binning.outerEdges();
            measures.histogram.bins = binning.bins();
            return measures;
        });
    }

    Bins count(const Strided& tensor, const RadixBinning& binning, cudaStream_t stream) const override {
        return withSource<1>({tensor}, [&](const auto& source) { return Machine::count(source, binning, stream); });
    }

    std::int64_t run(const OdditySearch& job, cudaStream_t stream) const override {
        return Machine::reduce(job.tensor.size, job, stream).distance;
    }
    Difference run(const DifferenceReduction& job, cudaStream_t stream) const override {
        return Machine::reduce(job.pair.value.size, job, stream);
    }
    Mismatches findMismatches(const Pair& pair, const Index& shape, const Tolerance& tolerance,
                              cudaStream_t stream) const override {
        return dispatchCommon(pair.value.type, [&]<class T>(T) {
            if constexpr (Machine::memory == Memory::device && !std::is_integral_v<T> && sizeof(T) <= 4) {
                if (VectorMismatchReduction<T>::fits(pair)) {
                    const VectorMismatchReduction<T> tuned{pair, pair.closeness<float>(tolerance), BoundsFinder(shape)};
                    return Machine::reduce(tuned.size(), tuned, stream);
                }
            }
            const MismatchReduction general{pair, pair.closeness(tolerance), BoundsFinder(shape)};
            return Machine::reduce(pair.value.size, general, stream);
        });
    }
    PlacedError run(const WorstSearch& job, cudaStream_t stream) const override {
        return Machine::reduce(job.pair.value.size, job, stream);
    }
    void run(const CopyTransform& job, cudaStream_t stream) const override {
        Machine::forEach(job.pair.value.size, job, stream);
    }
    void run(const ErrorTransform& job, cudaStream_t stream) const override {
        Machine::forEach(job.pair.value.size, job, stream);
    }
    void run(const ComplexPartTransform& job, cudaStream_t stream) const override {
        Machine::forEach(job.tensor.size, job, stream);
    }

    void run(const AxisMoments& job, cudaStream_t stream) const override { Machine::reduceSegments(job, stream); }
    void run(const TileExtremes& job, cudaStream_t stream) const override { Machine::reduceSegments(job, stream); }
    void run(const ColumnMoments& job, cudaStream_t stream) const override { Machine::reduceSegments(job, stream); }

    void run(const RangeClearing& job, std::int64_t count, cudaStream_t stream) const override {
        Machine::forEach({count}, job, stream);
    }
    void run(const RangeClosing& job, std::int64_t count, cudaStream_t stream) const override {
        Machine::forEach({count}, job, stream);
    }
    void run(const PlotTracing& job, std::int64_t count, cudaStream_t stream) const override {
        Machine::forEach({count}, job, stream);
    }

private:
    template <int MostChannels, class Visit>
    static auto withSource(const Texels& texels, const Visit& visit) {
        return dispatchCommon(texels.positions.type, [&](auto zero) {
            using T = decltype(zero);
            if constexpr (Machine::memory == Memory::device && !std::is_integral_v<T> && sizeof(T) <= 4) {
                if (VectorSource<T>::fits(texels)) return visit(VectorSource<T>(texels.positions));
            }
            if constexpr (Machine::memory == Memory::device && std::is_same_v<T, float> && MostChannels == 4) {
                if (VectorSource<T, 3>::fits(texels)) return visit(VectorSource<T, 3>(texels.positions));
                if (VectorSource<T, 4>::fits(texels)) return visit(VectorSource<T, 4>(texels.positions));
            }
            return visit(TexelSource<T, MostChannels>{texels});
        });
    }

    template <class R, int Channels>
    static Measures measuresOf(const ChannelMoments<R, Channels>& moments, const Bins& bins, std::int64_t count,
                               std::int64_t repeats, double scale) {
        Measures result{};
        for (int c = 0; c < 4; ++c) {
            result.statistics[c] = (c < Channels ? moments.channel[c] : Moments<R>{}).statistics(count, repeats, scale);
            for (int bin = 0; bin < Histogram::mostBins; ++bin)
                result.histogram.counts[c][bin] = bins[c * Histogram::mostBins + bin] * repeats;
        }
        return result;
    }
};

}  // namespace cuscope
