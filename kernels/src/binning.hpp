#pragma once

#include <array>

#include "kernels/src/moments.hpp"
#include "kernels/src/rgba8.hpp"

// A binning's `add(count, channel, value)` calls `count(bin)` for each bin that a finite value falls in.
namespace cuscope {

constexpr int binCount = 4 * histogramBins;
using Bins = std::array<std::int64_t, binCount>;

/// Walks a source as a reduction does, but each machine has its own way to count.
template <class Source, class Binning>
struct Counting {
    static constexpr int inFlight = Source::inFlight;

    const Source& source;
    Binning binning;

    CUSCOPE_SHARED auto fetch(std::int64_t x, std::int64_t y, std::int64_t z) const { return source.fetch(x, y, z); }

    template <class Count>
    CUSCOPE_SHARED void add(Count& count, const typename Source::Samples& samples) const {
        source.forEachFinite(samples, [&](int channel, auto value) { binning.add(count, channel, value); });
    }
};

/// The bins of a Histogram, one channel after another.
template <class R>
class HistogramBinning {
public:
    explicit HistogramBinning(HistogramRule rule) : rule_(rule) {}

    /// Comes before `add`, and gives the range.
    template <int Channels>
    CUSCOPE_SHARED Range fit(const ChannelMoments<R, Channels>& moments) {
        Range extremes{HUGE_VAL, -HUGE_VAL};
        for (int c = 0; c < Channels && c < rule_.channels; ++c) {
            extremes = {std::fmin(extremes.lo, double{moments.channel[c].min}),
                        std::fmax(extremes.hi, double{moments.channel[c].max})};
        }
        const Range range = rule_.rangeFor(extremes);
        halfLo_ = static_cast<R>(range.lo / 2);
        scale_ = static_cast<R>(
            std::fmin(histogramBins / (range.hi / 2 - range.lo / 2), double{std::numeric_limits<R>::max()}));
        return range;
    }

    template <class Count>
    CUSCOPE_SHARED void add(Count& count, int channel, R value) const {
        count(channel * histogramBins +
              static_cast<int>(clamped((value * R{0.5} - halfLo_) * scale_, R{0}, R{histogramBins - 1})));
    }

private:
    HistogramRule rule_;
    R halfLo_ = 0;
    R scale_ = 0;
};

/// An unsigned integer that orders as a float or a double does.
template <class R>
struct SortKey {
    using Bits = std::conditional_t<sizeof(R) == 4, std::uint32_t, std::uint64_t>;
    static constexpr Bits sign = Bits{1} << (8 * sizeof(R) - 1);

    CUSCOPE_SHARED static Bits of(R value) {
        value += R{0};  // Turns -0 into 0.
        Bits bits;
        memcpy(&bits, &value, sizeof bits);
        return (bits & sign) != 0 ? ~bits : bits | sign;
    }

    CUSCOPE_SHARED static double valueOf(std::uint64_t key) {
        const auto bits = static_cast<Bits>((key & sign) != 0 ? key ^ sign : ~key);
        R value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
};

/// One pass of a radix selection. Each half of the bins counts a window of sort keys, with 2^shift keys in a bin.
struct RadixBinning {
    static constexpr int bits = 9;
    static constexpr int binsInWindow = 1 << bits;
    static_assert(2 * binsInWindow == binCount);

    std::uint64_t firstKey[2];
    int shift;

    template <class Count, class R>
    CUSCOPE_SHARED void add(Count& count, int, R value) const {
        using Bits = typename SortKey<R>::Bits;
        const Bits key = SortKey<R>::of(value);
        for (int window = 0; window < 2; ++window) {
            const Bits bin = (key - static_cast<Bits>(firstKey[window])) >> shift;
            if (bin < binsInWindow) count(window * binsInWindow + static_cast<int>(bin));
        }
    }
};

}  // namespace cuscope
