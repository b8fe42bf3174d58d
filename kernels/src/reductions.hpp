#pragma once

#include <cmath>
#include <limits>

#include "kernels/src/measures.hpp"

// A reduction reads each texel with `fetch`, folds it into a Partial with `add`, and joins Partials with `merge`.
// Fetching apart from adding lets a kernel keep `inFlight` loads under way.
namespace cuscope {

template <class T>
struct TexelSamples {
    Real<T> channel[4];

    CUSCOPE_SHARED static TexelSamples at(const View& view, std::int64_t x, std::int64_t y, std::int64_t z) {
        TexelSamples samples{};
        for (int c = 0; c < 4; ++c) {
            if (c < view.channels) samples.channel[c] = load<T>(view.address(x, y, z, c));
        }
        return samples;
    }
};

template <class T>
struct MomentsReduction {
    using R = Real<T>;
    static constexpr int inFlight = 32 / sizeof(R);
    struct Moments {
        R min = std::numeric_limits<R>::infinity();
        R max = -std::numeric_limits<R>::infinity();
        double sum = 0;
        std::int64_t nan = 0;
        std::int64_t inf = 0;
    };
    struct Partial {
        Moments channel[4];
    };

    View view;
    double scale;  ///< A power of two that doubles are multiplied by, so that their sum does not overflow.

    CUSCOPE_SHARED TexelSamples<T> fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        return TexelSamples<T>::at(view, x, y, z);
    }

    CUSCOPE_SHARED void add(Partial& partial, const TexelSamples<T>& samples) const {
        for (int c = 0; c < 4; ++c) {
            if (c >= view.channels) break;
            Moments& m = partial.channel[c];
            const R value = samples.channel[c];
            if (std::is_integral_v<T> || isFinite(value)) {
                m.min = value < m.min ? value : m.min;
                m.max = value > m.max ? value : m.max;
                m.sum += std::is_same_v<T, double> ? value * scale : value;
            } else if (std::isnan(value)) {
                ++m.nan;
            } else {
                ++m.inf;
            }
        }
    }

    CUSCOPE_SHARED static void merge(Partial& partial, const Partial& other) {
        for (int c = 0; c < 4; ++c) {
            Moments& m = partial.channel[c];
            const Moments& o = other.channel[c];
            m = {o.min < m.min ? o.min : m.min, o.max > m.max ? o.max : m.max, m.sum + o.sum, m.nan + o.nan,
                 m.inf + o.inf};
        }
    }
};

/// Not a full reduction: each engine has its own way to count.
template <class T>
struct Binning {
    using R = Real<T>;
    static constexpr int inFlight = 32 / sizeof(R);

    Binning(const View& source, HistogramRule rule) : view(source), rule_(rule) {}

    /// Comes before `add`, and gives the range.
    CUSCOPE_SHARED Range fit(const typename MomentsReduction<T>::Partial& moments) {
        Range extremes{HUGE_VAL, -HUGE_VAL};
        for (int c = 0; c < rule_.channels; ++c) {
            extremes = {std::fmin(extremes.lo, double{moments.channel[c].min}),
                        std::fmax(extremes.hi, double{moments.channel[c].max})};
        }
        const Range range = rule_.rangeFor(extremes);
        halfLo_ = static_cast<R>(range.lo / 2);
        scale_ = static_cast<R>(
            std::fmin(histogramBins / (range.hi / 2 - range.lo / 2), double{std::numeric_limits<R>::max()}));
        return range;
    }

    CUSCOPE_SHARED TexelSamples<T> fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        return TexelSamples<T>::at(view, x, y, z);
    }

    /// Calls `count(channel, bin)` for each finite sample.
    template <class Count>
    CUSCOPE_SHARED void add(Count& count, const TexelSamples<T>& samples) const {
        for (int c = 0; c < 4; ++c) {
            const R value = samples.channel[c];
            if (c >= view.channels || !(std::is_integral_v<T> || isFinite(value))) continue;
            count(c, static_cast<int>(clamped((value * R{0.5} - halfLo_) * scale_, R{0}, R{histogramBins - 1})));
        }
    }

    View view;

private:
    HistogramRule rule_;
    R halfLo_ = 0;
    R scale_ = 0;
};

/// Two views may have any two types, so these read through a switch instead of a template.
struct Pair {
    View value;
    View reference;

    /// Calls `visit(channel, value, reference, difference)`. The last is zero only if the two are the same.
    template <class Visit>
    CUSCOPE_SHARED void forEachChannel(std::int64_t x, std::int64_t y, std::int64_t z, Visit&& visit) const {
        for (int c = 0; c < value.channels; ++c) {
            const void* first = value.address(x, y, z, c);
            const void* second = reference.address(x, y, z, c);
            const double a = loadDouble(value.type, first);
            const double b = loadDouble(reference.type, second);
            const bool alike = a == b || (std::isnan(a) && std::isnan(b));
            visit(c, a, b, (alike ? 0 : a - b) + (lost(value.type, first, a) - lost(reference.type, second, b)));
        }
    }

private:
    /// What a 64-bit integer lost when it was rounded to a double.
    CUSCOPE_SHARED static double lost(Type type, const void* address, double rounded) {
        if (type != Type::u64 && type != Type::i64) return 0;
        const std::uint64_t bits = *static_cast<const std::uint64_t*>(address);
        const std::uint64_t high = bits & ~std::uint64_t{0x7ff};
        const double exact =
            type == Type::u64 ? static_cast<double>(high) : static_cast<double>(static_cast<std::int64_t>(high));
        return (exact - rounded) + static_cast<double>(bits - high);
    }
};

struct DifferenceReduction {
    using Partial = Difference;
    static constexpr int inFlight = 1;

    Pair pair;

    CUSCOPE_SHARED Partial fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        Partial texel;
        const std::int64_t at = (z * pair.value.size.y + y) * pair.value.size.x + x;
        pair.forEachChannel(x, y, z, [&](int, double a, double b, double difference) {
            if (isFinite(a) && isFinite(b)) {
                merge(texel, {std::abs(difference), difference * difference, 1, difference != 0 ? 1 : 0, 0, at});
            } else if (difference != 0) {
                merge(texel, {0, 0, 0, 1, 1, Difference::nowhere, at});
            }
        });
        return texel;
    }

    CUSCOPE_SHARED void add(Partial& partial, const Partial& texel) const { merge(partial, texel); }

    CUSCOPE_SHARED static void merge(Partial& partial, const Partial& other) { partial.merge(other); }
};

/// Finds how many texels past `start`, going round in storage order, the next odd one lies.
struct OdditySearch {
    static constexpr int inFlight = 1;
    static constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
    struct Partial {
        std::int64_t distance = none;
    };

    View view;
    Oddity oddity;
    std::int64_t start;

    CUSCOPE_SHARED Partial fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        for (int c = 0; c < view.channels; ++c) {
            const double value = loadDouble(view.type, view.address(x, y, z, c));
            if (oddity == Oddity::notFinite ? isFinite(value) : value == std::trunc(value) && std::abs(value) < 0x1p63)
                continue;
            const std::int64_t distance = (z * view.size.y + y) * view.size.x + x - start;
            return {distance < 0 ? distance + view.size.count() : distance};
        }
        return {};
    }

    CUSCOPE_SHARED void add(Partial& partial, const Partial& texel) const { merge(partial, texel); }

    CUSCOPE_SHARED static void merge(Partial& p, const Partial& o) {
        p.distance = o.distance < p.distance ? o.distance : p.distance;
    }
};

}  // namespace cuscope
