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
/// `forEach(size, transform, stream)`, `reduce(size, reduction, stream)` and `count(binning, stream)`.
template <class Machine>
class EngineOn : public Engine {
public:
    std::shared_ptr<void> allocate(std::int64_t bytes) const override { return Machine::allocate(bytes); }

    Array values(const Pane& pane, cudaStream_t stream) const override {
        const Extent size{pane.region.width, pane.region.height};
        const auto [array, out] = newArray<float>(Type::f32, size, pane.view.channels);
        dispatch(pane.view.type, [&, data = out](auto zero) {
            Machine::forEach(size, ValuesTransform<decltype(zero)>{Painter<decltype(zero)>(pane, false), size.x, data},
                             stream);
        });
        return array;
    }

    Statistics statistics(const View& view, cudaStream_t stream) const override {
        const Statistics plain = moments(flattened(view), 1, stream);
        const auto overflowed = [](const ChannelStatistics& c) { return isFinite(c.min) && !isFinite(c.mean); };
        return std::any_of(plain.begin(), plain.end(), overflowed) ? moments(flattened(view), 0x1p-64, stream) : plain;
    }

    Histogram histogram(const View& view, Range range, cudaStream_t stream) const override {
        // Backwards, since the statistics that gave the range have just left the end of the samples in the cache.
        View flat = flattened(view);
        flat.data = flat.address(flat.size.x - 1, 0);
        flat.strides.x = -flat.strides.x;
        return dispatch(view.type,
                        [&](auto zero) { return Machine::count(Binning<decltype(zero)>(flat, range), stream); });
    }

    std::optional<std::int64_t> findNonFinite(const View& view, std::int64_t start,
                                              cudaStream_t stream) const override {
        const View flat = flattened(view);
        start %= flat.size.count();
        const std::int64_t distance = Machine::reduce(flat.size, NonFiniteSearch{flat, start}, stream).distance;
        if (distance == NonFiniteSearch::none) return std::nullopt;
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

protected:
    template <class T>
    static std::pair<Array, T*> newArray(Type type, Extent size, int channels) {
        const std::shared_ptr<void> storage = Machine::allocate(size.count() * channels * sizeOf(type));
        return {{View::packed(storage.get(), type, size, channels, Machine::memory), storage},
                static_cast<T*>(storage.get())};
    }

private:
    static Statistics moments(const View& view, double scale, cudaStream_t stream) {
        return dispatch(view.type, [&](auto zero) {
            const auto total = Machine::reduce(view.size, MomentsReduction<decltype(zero)>{view, scale}, stream);
            constexpr double nan = std::numeric_limits<double>::quiet_NaN();
            Statistics result;
            result.fill({nan, nan, nan, 0, 0});
            for (int c = 0; c < view.channels; ++c) {
                const auto& m = total.channel[c];
                const auto finite = static_cast<double>(view.size.count() - m.nan - m.inf);
                result[c] = finite == 0 ? ChannelStatistics{nan, nan, nan, m.nan, m.inf}
                                        : ChannelStatistics{m.min, m.max, m.sum / finite / scale, m.nan, m.inf};
            }
            return result;
        });
    }
};

}  // namespace cuscope
