#pragma once

#include <algorithm>
#include <array>
#include <optional>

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

    /// That of a Histogram with this range.
    CUSCOPE_SHARED HistogramBinning(Range range, bool isWhole) : perChannel_(Histogram::mostBins) {
        // With ends that R can hold, it can also hold the number of the first bin, and the inverse of the width.
        constexpr double largest = std::numeric_limits<R>::max();
        const double lo = static_cast<R>(clamped(range.lo, -largest, largest));
        const double hi = static_cast<R>(clamped(range.hi, -largest, largest));
        const int finest = isWhole ? 0 : std::numeric_limits<R>::min_exponent;
        // Ends that have become equal still get a width, of a small part of their size.
        const double width = std::fmax(hi / 2 - lo / 2, std::fabs(lo) * 0x1p-60) / (Histogram::mostBins / 2.0);
        for (exponent_ = std::max(finest, std::ilogb(width));; ++exponent_) {
            first_ = static_cast<R>(std::floor(std::ldexp(lo, -exponent_)));
            // The last bin also takes a value on its upper edge.
            bins_ = std::max(static_cast<int>(std::ceil(std::ldexp(hi, -exponent_)) - first_), 1);
            if (bins_ <= Histogram::mostBins) break;
        }
        scale_ = static_cast<R>(std::ldexp(1.0, -exponent_));
    }

    /// With more bins of the same width on both sides, `bins` in all.
    CUSCOPE_SHARED HistogramBinning widened(int bins) const {
        HistogramBinning wide = *this;
        wide.first_ -= static_cast<R>((bins - bins_) >> 1);
        wide.bins_ = wide.perChannel_ = bins;
        return wide;
    }

    template <class Count>
    CUSCOPE_SHARED void add(Count& count, int channel, R value) const {
        const int bin = channel * perChannel_ + binOf(value);
        count(isFinite(value) ? bin : spareBin);
    }

    /// How the bins of one binning join into those of a coarser one.
    struct Joining {
        int perChannel;
        int skipped;  ///< The bins before the coarse one's first.
        int shift;
        int lastCoarse;

        CUSCOPE_SHARED int operator()(int bin) const {
            const int channel = bin / perChannel;
            const int within = std::max(bin - channel * perChannel - skipped, 0) >> shift;
            return channel * Histogram::mostBins + std::min(within, lastCoarse);
        }
    };

    /// Nothing unless these bins cover those of a Histogram's binning, and are at least as fine.
    CUSCOPE_SHARED std::optional<Joining> joiningInto(const HistogramBinning& coarse) const {
        const int shift = coarse.exponent_ - exponent_;
        const double skipped = std::ldexp(double{coarse.first_}, shift) - first_;
        if (!(shift >= 0 && skipped >= 0 && skipped + std::ldexp(1.0 * coarse.bins_, shift) <= bins_))
            return std::nullopt;
        return Joining{perChannel_, static_cast<int>(skipped), shift, coarse.bins_ - 1};
    }

    int bins() const { return bins_; }

    /// Of the first bin and the last.
    Range outerEdges() const {
        constexpr double largest = std::numeric_limits<double>::max();
        return {std::fmax(std::ldexp(double{first_}, exponent_), -largest),
                std::fmin(std::ldexp(double{first_} + bins_, exponent_), largest)};
    }

private:
    CUSCOPE_SHARED int binOf(R value) const {
        const auto last = static_cast<R>(bins_ - 1);
#ifdef __CUDA_ARCH__
        if constexpr (std::is_same_v<R, float>) {
            // The floats from this one on are whole numbers, so rounding down to one leaves the bin in its bits.
            constexpr float zero = 0x1p23f;
            const float place = clamped(__fmaf_rd(value, scale_, -first_), 0.f, last);
            return static_cast<int>(bitsOf(__fadd_rd(place, zero)) - bitsOf(zero));
        }
#endif
        return static_cast<int>(clamped<double>(std::floor(double{value} * scale_) - first_, 0, last));
    }

    int exponent_;  ///< Of the width.
    R scale_;
    R first_;  ///< Counted from the bin that begins at zero.
    int bins_;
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
