#pragma once

#include "kernels/src/painter.hpp"
#include "kernels/src/reductions.hpp"

// A transform is called once for each texel, and writes that texel of a packed array.
namespace cuscope {

CUSCOPE_SHARED std::int64_t firstSampleOf(const View& view, std::int64_t x, std::int64_t y, std::int64_t z) {
    return ((z * view.size.y + y) * view.size.x + x) * view.channels;
}

struct PackTransform {
    View view;
    void* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
        dispatch(view.type, [&](auto zero) {
            using T = decltype(zero);
            T* texel = static_cast<T*>(out) + firstSampleOf(view, x, y, z);
            for (int c = 0; c < view.channels; ++c) texel[c] = *static_cast<const T*>(view.address(x, y, z, c));
        });
    }
};

template <class T>
struct ValuesTransform {
    Painter<T> painter;
    std::int64_t width;
    float* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t) const {
        painter.values(painter.columns.footprint(x), painter.rows.footprint(y),
                       out + (y * width + x) * painter.view.channels);
    }
};

struct ErrorTransform {
    Pair pair;
    Metric metric;
    float* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
        float* texel = out + firstSampleOf(pair.value, x, y, z);
        pair.forEachChannel(x, y, z, [&](int c, double, double reference, double difference) {
            texel[c] = difference == 0 ? 0 : static_cast<float>(error(difference, reference));
        });
    }

    CUSCOPE_SHARED double error(double difference, double reference) const {
        if (metric == Metric::signedError) return difference;
        if (metric == Metric::squared) return difference * difference;
        return metric == Metric::absolute ? std::abs(difference) : std::abs(difference) / (std::abs(reference) + 0.01);
    }
};

}  // namespace cuscope
