#pragma once

#include "interop/src/view_rules.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/transforms.hpp"

namespace cuscope {

/// The same texels as one row, if the strides allow it. That spares a loop the work of finding x, y and z.
inline View flattened(View view) {
    const auto [x, y, z] = view.size;
    if ((y == 1 || view.strides.y == x * view.strides.x) && (z == 1 || view.strides.z == x * y * view.strides.x)) {
        view.size = {x * y * z};
    }
    return view;
}

/// The part of an engine that needs only a way to loop. A Machine has `memory`, `allocate(bytes)`,
/// `forEach(size, transform, stream)`, `reduce(size, reduction, stream)` and
/// `reduceAndCount(moments, binning, histogram, stream)`.
template <class Machine>
class EngineOn : public Engine {
public:
    std::shared_ptr<void> allocate(std::int64_t bytes) const override { return Machine::allocate(bytes); }

    Array values(const Painting& painting, cudaStream_t stream) const override {
        const Extent size{painting.region.width, painting.region.height};
        const auto [array, out] = newArray<float>(Type::f32, size, painting.view.channels);
        dispatch(painting.view.type, [&, data = out](auto zero) {
            Machine::forEach(
                size, ValuesTransform<decltype(zero)>{Painter<decltype(zero)>(painting, false), size.x, data}, stream);
        });
        return array;
    }

    Measures measure(const View& view, const HistogramRule& rule, cudaStream_t stream) const override {
        const Measures plain = measureScaled(flattened(view), rule, 1, stream);
        const auto overflowed = [](const ChannelStatistics& c) { return isFinite(c.min) && !isFinite(c.mean); };
        if (std::none_of(plain.statistics.begin(), plain.statistics.end(), overflowed)) return plain;
        return measureScaled(flattened(view), rule, 0x1p-64, stream);
    }

    std::optional<std::int64_t> find(const View& view, Oddity oddity, std::int64_t start,
                                     cudaStream_t stream) const override {
        const View flat = flattened(view);
        start %= flat.size.count();
        const std::int64_t distance = Machine::reduce(flat.size, OdditySearch{flat, oddity, start}, stream).distance;
        if (distance == OdditySearch::none) return std::nullopt;
        return (start + distance) % flat.size.count();
    }

    Difference difference(const View& value, const View& reference, cudaStream_t stream) const override {
        return Machine::reduce(value.size, DifferenceReduction{{value, reference}}, stream);
    }

    Array error(const View& value, const View& reference, Metric metric, cudaStream_t stream) const override {
        const auto [array, out] = newArray<float>(Type::f32, value.size, value.channels);
        Machine::forEach(value.size, ErrorTransform{{value, reference}, metric, out}, stream);
        return array;
    }

    void pack(const View& view, void* out, cudaStream_t stream) const override {
        Machine::forEach(view.size, PackTransform{view, out}, stream);
    }

protected:
    template <class T>
    static std::pair<Array, T*> newArray(Type type, Extent size, int channels) {
        const std::shared_ptr<void> storage = Machine::allocate(size.count() * channels * sizeOf(type));
        return {{View::packed(storage.get(), type, size, channels, Machine::memory), storage},
                static_cast<T*>(storage.get())};
    }

private:
    static Measures measureScaled(const View& view, const HistogramRule& rule, double scale, cudaStream_t stream) {
        return dispatch(view.type, [&](auto zero) {
            using T = decltype(zero);
            // Backwards, since the first pass has just left the end of the samples in the cache.
            Binning<T> binning(view.flipped(0), rule);
            Measures result;
            const auto total =
                Machine::reduceAndCount(MomentsReduction<T>{view, scale}, binning, result.histogram, stream);
            result.histogramRange = binning.fit(total);
            for (int c = 0; c < 4; ++c) {
                constexpr double nan = std::numeric_limits<double>::quiet_NaN();
                const auto& m = total.channel[c];
                const auto finite = static_cast<double>(view.size.count() - m.nan - m.inf);
                result.statistics[c] = m.min > m.max
                                           ? ChannelStatistics{nan, nan, nan, m.nan, m.inf}
                                           : ChannelStatistics{m.min, m.max, m.sum / finite / scale, m.nan, m.inf};
            }
            return result;
        });
    }
};

}  // namespace cuscope
