#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/src/measures.hpp"

namespace cuscope {

/// The extremes and the sum of finite values, and the counts of the others.
/// `scale` is a power of two that doubles are multiplied by, so that their sum does not overflow.
template <class R>
struct Moments {
    R min = std::numeric_limits<R>::infinity();
    R max = -std::numeric_limits<R>::infinity();
    double sum = 0;
    std::int64_t nan = 0;
    std::int64_t inf = 0;

    CUSCOPE_SHARED void addFinite(R value, double scale) {
        widen(value, value);
        sum += scaled(value, scale);
    }

    CUSCOPE_SHARED void add(R value, double scale) {
        if (isFinite(value)) {
            addFinite(value, scale);
        } else if (std::isnan(value)) {
            ++nan;
        } else {
            ++inf;
        }
    }

    /// One test of their sum finds that all are finite, which is the usual case.
    template <int Count>
    CUSCOPE_SHARED void addAll(const R (&values)[Count], double scale) {
        double total = 0;
        for (const R value : values) total += scaled(value, scale);
        if (isFinite(total)) {
            for (const R value : values) widen(value, value);
            sum += total;
        } else {
            for (const R value : values) add(value, scale);
        }
    }

    template <class Other>
    CUSCOPE_SHARED void merge(const Moments<Other>& other) {
        widen(other.min, other.max);
        sum += other.sum;
        nan += other.nan;
        inf += other.inf;
    }

    /// Of `count` values, each of which stands for `repeats` elements.
    ChannelStatistics statistics(std::int64_t count, std::int64_t repeats, double scale) const {
        constexpr double none = std::numeric_limits<double>::quiet_NaN();
        if (min > max) return {none, none, none, nan * repeats, inf * repeats};
        double mean = sum / static_cast<double>(count - nan - inf) / scale;
        // The rounding of a long sum can be more than a narrow range's width. An overflow is left for callers to see.
        if (std::isfinite(sum)) mean = std::clamp<double>(mean, min, max);
        return {min, max, mean, nan * repeats, inf * repeats};
    }

private:
    CUSCOPE_SHARED static double scaled(R value, double scale) {
        return std::is_same_v<R, double> ? value * scale : value;
    }

    CUSCOPE_SHARED void widen(R lo, R hi) {
#ifdef __CUDA_ARCH__
        min = fmin(lo, min);
        max = fmax(hi, max);
#else
        min = lo < min ? lo : min;
        max = hi > max ? hi : max;
#endif
    }
};

template <class R, int Channels>
struct ChannelMoments {
    Moments<R> channel[Channels];

    /// Of the first few channels. They are infinite and reversed if no value is finite.
    CUSCOPE_SHARED Range extremes(int channels) const {
        Range all{HUGE_VAL, -HUGE_VAL};
        for (int c = 0; c < Channels; ++c) {
            if (c < channels)
                all = {std::fmin(all.lo, double{channel[c].min}), std::fmax(all.hi, double{channel[c].max})};
        }
        return all;
    }
};

/// A reduction reads each texel with `fetch`, folds it into a Partial with `add`, and joins Partials with `merge`.
/// Fetching apart from adding lets a kernel keep `inFlight` loads under way. A Source is as in sample_sources.hpp.
template <class Source>
struct MomentsReduction {
    using Partial = ChannelMoments<typename Source::R, Source::mostChannels>;
    static constexpr int inFlight = Source::inFlight;

    Source source;
    double scale;

    CUSCOPE_SHARED auto fetch(std::int64_t x, std::int64_t y, std::int64_t z) const { return source.fetch(x, y, z); }

    CUSCOPE_SHARED void add(Partial& partial, const typename Source::Samples& samples) const {
        source.addTo(partial, samples, scale);
    }

    CUSCOPE_SHARED static void merge(Partial& partial, const Partial& other) {
        for (int c = 0; c < Source::mostChannels; ++c) partial.channel[c].merge(other.channel[c]);
    }
};

}  // namespace cuscope
