#pragma once

#include "kernels/src/segments.hpp"

// The three steps of `fitTileRanges`. The ranges are the only memory that they have.
namespace cuscope {

struct RangeClearing {
    Range* ranges;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        ranges[i] = {HUGE_VAL, -HUGE_VAL};
    }
};

/// Widens the range of each tile to its samples.
struct TileExtremes {
    Segments segments;
    std::int64_t columns;
    std::int64_t columnStride;
    std::int64_t rowStride;
    Range* ranges;

    CUSCOPE_SHARED Segment segment(std::int64_t tile) const {
        return {tile % columns * columnStride + tile / columns * rowStride, 0, segments.elements.size.count()};
    }

    /// The CPU stores one part at a time, and a GPU many.
    CUSCOPE_SHARED void store(std::int64_t tile, std::int64_t, const Moments<double>& moments) const {
        Range& range = ranges[tile];
#ifdef __CUDA_ARCH__
        // A positive double orders as a signed integer does, and a negative one as an unsigned integer in reverse.
        using Unsigned = unsigned long long;
        const long long lo = __double_as_longlong(moments.min);
        const long long hi = __double_as_longlong(moments.max);
        if (lo >= 0) atomicMin(reinterpret_cast<long long*>(&range.lo), lo);
        if (lo < 0) atomicMax(reinterpret_cast<Unsigned*>(&range.lo), static_cast<Unsigned>(lo));
        if (hi >= 0) atomicMax(reinterpret_cast<long long*>(&range.hi), hi);
        if (hi < 0) atomicMin(reinterpret_cast<Unsigned*>(&range.hi), static_cast<Unsigned>(hi));
#else
        range = {std::fmin(range.lo, moments.min), std::fmax(range.hi, moments.max)};
#endif
    }
};

/// Gives each empty range a width.
struct RangeClosing {
    Range* ranges;

    CUSCOPE_SHARED void operator()(std::int64_t i, std::int64_t, std::int64_t) const {
        ranges[i] = HistogramRule{}.rangeFor(ranges[i]);
    }
};

}  // namespace cuscope
