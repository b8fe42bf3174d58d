#include "kernels/src/tensor_kernels.hpp"

#include <cuscope/error.hpp>

#include <algorithm>

#include "kernels/src/engine.hpp"
#include "kernels/src/tensor_engine.hpp"

namespace cuscope {
namespace {

/// What doubles are multiplied by if their sum overflows without it.
constexpr double smallScale = 0x1p-64;

bool meanOverflowed(const ChannelStatistics& statistics) {
    return isFinite(statistics.min) && !isFinite(statistics.mean);
}

void requireReal(const Tensor& tensor) {
    if (isComplex(tensor.type)) throw InputError("statistics need real elements: take a part of the complex ones");
}

/// The values of the sort keys from `first` on, 2^shift of them.
Range valuesOfKeys(std::uint64_t first, int shift, int keyBits) {
    const auto valueOf = keyBits == 32 ? SortKey<float>::valueOf : SortKey<double>::valueOf;
    return {valueOf(first), valueOf(first + ((std::uint64_t{1} << shift) - 1))};
}

}  // namespace

const TensorEngine& tensorEngineFor(Memory memory) {
    engineFor(memory);  // Throws if this build has none.
#if CUSCOPE_HAS_CUDA
    if (memory == Memory::device) return cudaTensorEngine();
#endif
    return cpuTensorEngine();
}

void pack(const Tensor& tensor, void* out, cudaStream_t stream) {
    Tensor words = tensor;
    words.shape.push_back(sizeOf(tensor.type));
    words.strides.push_back(1);
    words = collapsed(words);

    int wordBytes = 1;
    if (!words.shape.empty() && words.strides.back() == 1) {
        // A word is the lowest bit that is set in any length of a run, stride or address.
        std::uint64_t bits = 16 | reinterpret_cast<std::uintptr_t>(tensor.data) |
                             reinterpret_cast<std::uintptr_t>(out) | static_cast<std::uint64_t>(words.shape.back());
        for (std::size_t axis = 0; axis + 1 < words.shape.size(); ++axis) bits |= words.strides[axis];
        wordBytes = static_cast<int>(bits & (~bits + 1));
        words.shape.back() /= wordBytes;
        words.strides.back() = wordBytes;
    }
    tensorEngineFor(tensor.memory).pack(collapsed(words), wordBytes, out, stream);
}

void copyInto(const Tensor& from, const Tensor& to, cudaStream_t stream) {
    tensorEngineFor(from.memory).run(CopyTransform{Pair::of(from, to), sizeOf(from.type)}, stream);
}

Measures measure(const Tensor& tensor, std::optional<std::size_t> channelAxis, const HistogramRule& rule,
                 cudaStream_t stream) {
    requireReal(tensor);
    const std::int64_t channels = channelAxis ? tensor.shape[*channelAxis] : 1;
    if (channels > 4) throw InputError("at most four channels are measured apart");
    const Texels texels{Strided(inStorageOrder(channelAxis ? narrowed(tensor, *channelAxis, 0) : tensor)),
                        static_cast<int>(channels), channelAxis ? tensor.strides[*channelAxis] : 0};
    const std::int64_t repeats = elementCount(tensor) / channels / texels.positions.size.count();

    const TensorEngine& engine = tensorEngineFor(tensor.memory);
    const Measures plain = engine.measure(texels, rule, repeats, 1, stream);
    if (std::ranges::none_of(plain.statistics, meanOverflowed)) return plain;
    return engine.measure(texels, rule, repeats, smallScale, stream);
}

std::vector<ChannelStatistics> statisticsAlong(const Tensor& tensor, std::size_t axis, cudaStream_t stream) {
    requireReal(tensor);
    const Tensor slice = inStorageOrder(narrowed(tensor, axis, 0));
    const std::int64_t length = elementCount(slice);
    const std::int64_t repeats = elementCount(tensor) / tensor.shape[axis] / length;
    Segments segments(slice, tensor.shape[axis], length, tensor.strides[axis], tensor.memory);

    const Engine& engine = engineFor(tensor.memory);
    const Extent bytes{segments.parts * std::int64_t{sizeof(Moments<double>)}, segments.count};
    const std::shared_ptr<void> storage = engine.allocate(bytes.count());
    std::vector<ChannelStatistics> result(segments.count);
    for (const double scale : {1.0, smallScale}) {
        segments.scale = scale;
        tensorEngineFor(tensor.memory)
            .run(AxisMoments{segments, tensor.strides[axis], static_cast<Moments<double>*>(storage.get())}, stream);
        const Array host = engine.probe(View::packed(storage.get(), Type::u8, bytes, 1, tensor.memory), stream);
        const auto* next = static_cast<const Moments<double>*>(host.view.data);
        for (ChannelStatistics& statistics : result) {
            Moments<double> total;
            for (std::int64_t part = 0; part < segments.parts; ++part) total.merge(*next++);
            statistics = total.statistics(length, repeats, scale);
        }
        if (std::ranges::none_of(result, meanOverflowed)) break;
    }
    return result;
}

// A radix selection: each pass narrows both percentiles to one bin of sort keys. Keys are spaced as floats are, so
// outliers cost nothing, and floats mostly need two passes. The most is four, or seven for doubles.
Range percentiles(const Tensor& tensor, Range percents, cudaStream_t stream) {
    requireReal(tensor);
    if (!(percents.lo >= 0 && percents.lo <= 100 && percents.hi >= 0 && percents.hi <= 100))
        throw InputError("a percentile must be from 0 to 100");
    const Strided elements(inStorageOrder(tensor));
    const std::int64_t repeats = elementCount(tensor) / elements.size.count();
    const int keyBits = dispatchCommon(tensor.type, []<class T>(T) { return static_cast<int>(8 * sizeof(Real<T>)); });
    const TensorEngine& engine = tensorEngineFor(tensor.memory);

    // The first pass has the negative keys in one window and the positive in the other, so its bins are one run.
    RadixBinning binning{{0, std::uint64_t{1} << (keyBits - 1)}, keyBits - 1 - RadixBinning::bits};
    Bins bins = engine.count(elements, binning, stream);
    std::int64_t finite = 0;
    for (const std::int64_t count : bins) finite += count;
    if (finite == 0) return {std::nan(""), std::nan("")};
    const auto rankOf = [&](double percent) -> std::int64_t {
        return std::min<std::int64_t>(std::llround(percent / 100 * static_cast<double>(finite * repeats - 1)) / repeats,
                                      finite - 1);
    };
    std::int64_t ranks[] = {rankOf(percents.lo), rankOf(percents.hi)};
    binning.firstKey[1] = 0;

    for (int secondWindow = 0;; secondWindow = RadixBinning::binsInWindow) {
        for (int i = 0; i < 2; ++i) {
            for (int bin = i * secondWindow; bin + 1 < binCount && ranks[i] >= bins[bin]; ++bin) {
                ranks[i] -= bins[bin];
                binning.firstKey[i] += std::uint64_t{1} << binning.shift;
            }
        }
        const Range a = valuesOfKeys(binning.firstKey[0], binning.shift, keyBits);
        const Range b = valuesOfKeys(binning.firstKey[1], binning.shift, keyBits);
        const double tolerance = std::max(b.lo / 100 - a.hi / 100, a.lo / 100 - b.hi / 100);
        if (binning.shift == 0 || (a.hi - a.lo <= tolerance && b.hi - b.lo <= tolerance)) {
            // The end of a bin that is nearer zero is a round number, so zeros and small integers come out exactly.
            return {a.lo < 0 ? a.hi : a.lo, b.lo < 0 ? b.hi : b.lo};
        }
        binning.shift = std::max(binning.shift - RadixBinning::bits, 0);
        bins = engine.count(elements, binning, stream);
    }
}

std::optional<std::int64_t> find(const Tensor& tensor, Oddity oddity, std::int64_t start, cudaStream_t stream) {
    const std::int64_t count = elementCount(tensor);
    start = (start % count + count) % count;
    const std::int64_t distance =
        tensorEngineFor(tensor.memory).run(OdditySearch{Strided(collapsed(tensor)), oddity, start}, stream);
    if (distance == OdditySearch::none) return std::nullopt;
    return (start + distance) % count;
}

Difference difference(const Tensor& value, const Tensor& reference, cudaStream_t stream) {
    return tensorEngineFor(value.memory).run(DifferenceReduction{Pair::of(value, reference)}, stream);
}

void writeError(const Tensor& value, const Tensor& reference, Metric metric, float* out, cudaStream_t stream,
                const Tolerance& tolerance) {
    const Pair pair = Pair::of(value, reference);
    tensorEngineFor(value.memory).run(ErrorTransform{pair, metric, pair.closeness(tolerance), out}, stream);
}

void writeComplexPart(const Tensor& tensor, ComplexPart part, double smallest, void* out, cudaStream_t stream) {
    if (!isComplex(tensor.type)) throw InputError("only a complex array has parts");
    tensorEngineFor(tensor.memory).run(ComplexPartTransform{Strided(collapsed(tensor)), part, smallest, out}, stream);
}

}  // namespace cuscope
