#pragma once

#include <cstdint>

#include "interop/src/element.hpp"

namespace cuscope {

/// The texels that a pixel covers along one axis. Their weights are positive and sum to 1.
/// They begin at `first` in `tile`, and may go on through the following tiles.
struct Footprint {
    std::int64_t tile = 0;
    std::int64_t first = 0;
    std::int64_t count = 0;  ///< 0 outside the source.
    float firstWeight = 1;
    float innerWeight = 1;
    float lastWeight = 1;

    template <class Index>
    CUSCOPE_SHARED float weight(Index i) const {
        return i == 0 ? firstWeight : i == static_cast<Index>(count) - 1 ? lastWeight : innerWeight;
    }
};

/// Takes pixels to texels along one axis, on which the source may repeat as tiles with gaps between.
/// Fixed point makes the CPU and the GPU choose the same texels, and floats would run out of digits.
class AxisMap {
public:
    /// `start` is where pixel 0 begins, in texels.
    AxisMap(double start, double zoom, std::int64_t pixels, std::int64_t texels, std::int64_t tiles, std::int64_t gap);

    /// True if pixel i shows texel i, and nothing else.
    bool isIdentity() const { return step_ == one && start_ == 0 && tiles_ == 1; }

    /// Where a pixel begins. It is negative before the source.
    CUSCOPE_SHARED std::int64_t startOf(std::int64_t pixel) const { return start_ + pixel * step_; }

    /// The texel in which a pixel begins, or else the nearer of 0 and their count, where there is one tile.
    CUSCOPE_SHARED std::int64_t texelAt(std::int64_t pixel) const {
        const std::int64_t begin = startOf(pixel);
        return (begin < 0 ? 0 : begin < length_ ? begin : length_) >> fractionBits;
    }

    /// Where there is one tile.
    CUSCOPE_SHARED Footprint footprint(std::int64_t pixel) const {
        const std::int64_t begin = startOf(pixel);
        if (step_ <= one) return under(begin + step_ / 2);
        return between(begin > 0 ? begin : 0, begin + step_ < length_ ? begin + step_ : length_);
    }

    /// A reduced pixel takes the texels of every tile that it covers, and leaves the gaps out.
    CUSCOPE_SHARED Footprint tiledFootprint(std::int64_t pixel) const {
        const bool magnified = step_ <= one;
        const std::int64_t position = start_ + pixel * step_ + (magnified ? step_ / 2 : 0);
        // A tile counts from the start of the gap before it.
        const std::int64_t tile = tileAt(position + period_ - length_);
        const std::int64_t begin = position - tile * period_;
        Footprint result = under(begin);
        if (!magnified) {
            std::int64_t end = begin + step_;
            const std::int64_t further = end <= period_ ? 0 : tileAt(position + step_) - tile;
            end -= further * period_;
            result = between(begin > 0 ? begin : 0, further * length_ + (end < length_ ? end : length_));
        }
        result.tile = tile;
        return result;
    }

private:
    CUSCOPE_SHARED std::int64_t tileAt(std::int64_t position) const {
        const std::int64_t tile = position < period_ ? 0 : position / period_;
        return tile < tiles_ ? tile : tiles_ - 1;
    }

    CUSCOPE_SHARED Footprint under(std::int64_t centre) const {
        return {0, centre >> fractionBits, centre >= 0 && centre < length_ ? 1 : 0};
    }

    /// A pixel that covers any part of the source shows that part, so no edge texel goes unseen.
    CUSCOPE_SHARED static Footprint between(std::int64_t begin, std::int64_t end) {
        const auto length = static_cast<float>(end - begin);
        const auto inFirst = static_cast<float>(static_cast<int>(one - (begin & (one - 1))));
        const auto inLast = static_cast<float>(static_cast<int>((end - 1) & (one - 1)) + 1);
#ifdef __CUDA_ARCH__
        // `__fdividef` would spend four instructions on subnormal lengths, and a whole number is never one.
        float perUnit;
        asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(perUnit) : "f"(length));
#else
        const float perUnit = 1 / length;
#endif
        const std::int64_t first = begin >> fractionBits;
        const std::int64_t count = length < sliver ? 0 : ((end - 1) >> fractionBits) - first + 1;
        return {0, first, count, length <= inFirst ? 1 : inFirst * perUnit, one * perUnit, inLast * perUnit};
    }

    static constexpr int fractionBits = 24;
    static constexpr std::int64_t one = std::int64_t{1} << fractionBits;
    static constexpr std::int64_t sliver = one / 256;  ///< Less overlap than this is the rounding of `step_`.

    std::int64_t start_;
    std::int64_t step_;
    std::int64_t length_;
    std::int64_t period_;
    std::int64_t tiles_;
};

}  // namespace cuscope
