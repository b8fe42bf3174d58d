#pragma once

#include <cstdint>
#include <utility>

#include "interop/src/element.hpp"

namespace cuscope {

/// The texels that a pixel covers along one axis. Their weights are positive and sum to 1.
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

    /// The texels that a run of pixels touches, as first and end, where there is one tile.
    CUSCOPE_SHARED std::pair<std::int64_t, std::int64_t> reach(std::int64_t pixel, int pixels) const {
        const auto inside = [this](std::int64_t position) {
            return position < 0 ? 0 : position < length_ ? position : length_;
        };
        const std::int64_t begin = start_ + pixel * step_;
        return {inside(begin) >> fractionBits, (inside(begin + pixels * step_) + one - 1) >> fractionBits};
    }

    CUSCOPE_SHARED Footprint footprint(std::int64_t pixel) const {
        Footprint result;
        std::int64_t begin = start_ + pixel * step_;
        if (tiles_ > 1) {
            const std::int64_t nearest = (begin + (step_ + period_ - length_) / 2) / period_;
            result.tile = nearest < 0 ? 0 : nearest < tiles_ ? nearest : tiles_ - 1;
            begin -= result.tile * period_;
        }
        if (step_ <= one) {
            const std::int64_t centre = begin + step_ / 2;
            result.first = centre >> fractionBits;
            result.count = centre >= 0 && centre < length_ ? 1 : 0;
            return result;
        }

        // A pixel that covers any part of the source shows that part, so no edge texel goes unseen.
        const std::int64_t end = begin + step_ < length_ ? begin + step_ : length_;
        begin = begin > 0 ? begin : 0;
        if (end - begin < sliver) return result;
        const std::int64_t last = (end - 1) >> fractionBits;
        result.first = begin >> fractionBits;
        result.count = last - result.first + 1;
        if (result.count == 1) return result;

        const float perUnit = 1 / static_cast<float>(end - begin);
        result.firstWeight = static_cast<float>(static_cast<int>(one - (begin & (one - 1)))) * perUnit;
        result.innerWeight = static_cast<float>(one) * perUnit;
        result.lastWeight = static_cast<float>(static_cast<int>(end - last * one)) * perUnit;
        return result;
    }

private:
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
