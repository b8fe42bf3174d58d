#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "kernels/src/moments.hpp"
#include "kernels/src/rgba8.hpp"

// A binning's `add(count, channel, value)` calls `count(bin)` for each bin that a finite value falls in. It may also
// count in `spareBin`, which is quicker on a GPU than a branch.
namespace cuscope {

constexpr int binCount = 4 * Histogram::mostBins;
constexpr int spareBin = -1;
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
        source.forEach(samples, [&](int channel, auto value) { binning.add(count, channel, value); });
    }
};

/// Equal bins for each channel, one channel after another. Their width is a power of two, and each edge is a multiple
/// of it. So a sample's bin is found without rounding, and every bin lies within one bin of any coarser binning.
template <class R>
class HistogramBinning {
public:
    HistogramBinning() = default;

    /// That of the Histogram of samples with these extremes.
    CUSCOPE_SHARED HistogramBinning(const HistogramRule& rule, Range extremes) : perChannel_(Histogram::mostBins) {
        using Limits = std::numeric_limits<R>;
        const Range range = rule.rangeFor(extremes);
        // R must be able to count the bins from zero, and to hold the inverse of their width.
        const int finest = std::max(std::ilogb(std::fmax(-range.lo, range.hi)) + 4 - Limits::digits,
                                    rule.isWhole ? 0 : Limits::min_exponent);
        exponent_ = std::max(finest, std::ilogb((range.hi / 2 - range.lo / 2) / (Histogram::mostBins / 2)));
        for (;; ++exponent_) {
            const auto [first, last] = binsOf(range);
            first_ = static_cast<R>(first);
            last_ = static_cast<R>(last);
            if (last - first < Histogram::mostBins) break;
        }
        scale_ = static_cast<R>(std::ldexp(1.0, -exponent_));
    }

    /// With more bins of the same width on both sides, `bins` in all.
    CUSCOPE_SHARED HistogramBinning widened(int bins) const {
        HistogramBinning wide = *this;
        wide.first_ -= static_cast<R>((bins - this->bins()) >> 1);
        wide.last_ = wide.first_ + static_cast<R>(bins - 1);
        wide.perChannel_ = bins;
        return wide;
    }

    template <class Count>
    CUSCOPE_SHARED void add(Count& count, int channel, R value) const {
        const int bin = channel * perChannel_ + binOf(value);
        count(isFinite(value) ? bin : spareBin);
    }

    /// True if these bins' counts give those of a binning that was made for this range.
    CUSCOPE_SHARED bool serves(const HistogramBinning& coarse, Range range) const {
        const auto [first, last] = binsOf(range);
        return exponent_ <= coarse.exponent_ && first >= first_ && last <= last_;
    }

    /// The bin of such a binning in which one of these lies.
    CUSCOPE_SHARED int binIn(const HistogramBinning& coarse, int bin) const {
        const int channel = bin / perChannel_;
        const Whole fromZero = static_cast<Whole>(first_) + (bin - channel * perChannel_);
        const Whole within = fromZero >> std::min(coarse.exponent_ - exponent_, int{8 * sizeof(Whole) - 1});
        return channel * coarse.perChannel_ +
               static_cast<int>(clamped(static_cast<R>(within), coarse.first_, coarse.last_) - coarse.first_);
    }

    CUSCOPE_SHARED int bins() const { return static_cast<int>(last_ - first_) + 1; }

    Range range() const {
        constexpr double largest = std::numeric_limits<double>::max();
        return {std::fmax(std::ldexp(double{first_}, exponent_), -largest),
                std::fmin(std::ldexp(double{last_} + 1, exponent_), largest)};
    }

private:
    using Whole = std::conditional_t<sizeof(R) == 4, std::int32_t, std::int64_t>;

    CUSCOPE_SHARED int binOf(R value) const {
#ifdef __CUDA_ARCH__
        if constexpr (std::is_same_v<R, float>) {
            // The floats around this one are whole numbers, so rounding down to one leaves the bin in its bits.
            constexpr float zero = 0x1.8p23f;
            const float bin = clamped(__fmaf_rd(value, scale_, zero - first_), zero, zero + (last_ - first_));
            return static_cast<int>(bitsOf(bin) - bitsOf(zero));
        }
#endif
        return static_cast<int>(std::floor(clamped<double>(double{value} * scale_, first_, last_)) - first_);
    }

    /// The first and the last, counted from zero. The last also takes a value on its upper edge.
    CUSCOPE_SHARED std::pair<double, double> binsOf(Range range) const {
        const double first = std::floor(std::ldexp(range.lo, -exponent_));
        return {first, std::fmax(std::ceil(std::ldexp(range.hi, -exponent_)) - 1, first)};
    }

    int exponent_;  ///< Of the width.
    R scale_;
    R first_;
    R last_;
    int perChannel_;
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
        if (!isFinite(value)) return;
        using Bits = typename SortKey<R>::Bits;
        const Bits key = SortKey<R>::of(value);
        for (int window = 0; window < 2; ++window) {
            const Bits bin = (key - static_cast<Bits>(firstKey[window])) >> shift;
            if (bin < binsInWindow) count(window * binsInWindow + static_cast<int>(bin));
        }
    }
};

}  // namespace cuscope
