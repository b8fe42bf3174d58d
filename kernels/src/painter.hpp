#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/src/footprint.hpp"
#include "kernels/src/painting.hpp"
#include "kernels/src/tone.hpp"

namespace cuscope {

/// The maths of a painting, for one element type. A kernel and a CPU loop both take it by value.
template <class T>
class Painter {
public:
    using R = Real<T>;
    static constexpr bool canBeNonFinite = !std::is_integral_v<T>;

    /// Colour channels, less the pivot. Alpha is as stored, and is in `a` even if it is the second channel.
    struct Texel {
        R r = 0;
        R g = 0;
        R b = 0;
        R a = 0;
    };

    /// Without `pivoted`, a Texel holds the values themselves.
    explicit Painter(const Painting& painting, bool pivoted = true)
        : view(painting.view),
          columns(painting.columnMap()),
          rows(painting.rowMap()),
          tone(painting.display),
          background(painting.background),
          alpha(hasAlpha(view, painting.display.alpha)),
          weighted(alpha && painting.display.alpha != Alpha::premultiplied),
          colours(alpha ? view.channels - 1 : std::min(view.channels, 3)),
          marks_(painting.display.markNonFinite),
          gridColumns_(painting.grid.columns),
          lastChannel_((view.channels - 1) * view.strides.channel) {
        // Measuring from black keeps the digits of a narrow range that lies far from zero.
        const auto [lo, hi] = visibleRange(painting.display);
        constexpr double largest = std::numeric_limits<R>::max();
        const double scale = std::clamp(127.5 / (hi / 2 - lo / 2), -largest, largest);
        pivot = pivoted && std::abs(lo) < largest * 1e-9 ? static_cast<R>(lo) : 0;
        scale_ = static_cast<R>(scale);
        bias_ = static_cast<R>((pivot - lo) * scale);
        if constexpr (std::is_integral_v<T>) alphaScale_ = 1 / static_cast<R>(std::numeric_limits<T>::max());
    }

    CUSCOPE_SHARED Rgba8 pixel(const Footprint& x, const Footprint& y) const {
        return covers(x, y) ? shade(average(x, y)) : background;
    }

    /// Stores what `pixel` would shade, one float a channel. Outside the source that is zero.
    CUSCOPE_SHARED void values(const Footprint& x, const Footprint& y, float* out) const {
        const Texel texel = covers(x, y) ? average(x, y) : Texel{};
        out[0] = static_cast<float>(texel.r);
        if (colours > 1) out[1] = static_cast<float>(texel.g);
        if (colours > 2) out[2] = static_cast<float>(texel.b);
        if (view.channels > colours) out[colours] = static_cast<float>(texel.a);
    }

    CUSCOPE_SHARED Texel fetch(const char* address) const {
        Texel texel{load<T>(address) - pivot};
        if (colours > 1) texel.g = load<T>(address + view.strides.channel) - pivot;
        if (colours > 2) texel.b = load<T>(address + 2 * view.strides.channel) - pivot;
        if (view.channels > colours) texel.a = load<T>(address + lastChannel_);
        return texel;
    }

    CUSCOPE_SHARED float level(R value) const { return static_cast<float>(value * scale_ + bias_); }

    /// A kernel that knows its number of channels to be 1, 3 or 4 says so, and gets less code.
    template <int Channels = 0>
    CUSCOPE_SHARED Rgba8 shade(Texel t) const {
        if (canBeNonFinite && marks_ && !(isFinite(t.r) && isFinite(t.g) && isFinite(t.b) && isFinite(t.a))) {
            return std::isnan(t.r) || std::isnan(t.g) || std::isnan(t.b) || std::isnan(t.a) ? nanColour
                                                                                            : infinityColour;
        }
        std::uint32_t opacity = 255;
        if (Channels % 2 == 0 && alpha) {
            const R share = t.a * alphaScale_;
            opacity = toByte(255 * static_cast<float>(share));
            if (!weighted && share > 0) {
                const R gain = 1 / share;
                t = {(t.r + pivot) * gain - pivot, (t.g + pivot) * gain - pivot, (t.b + pivot) * gain - pivot};
            }
        }
        return tone.colour(level(t.r), level(t.g), level(t.b),
                           Channels == 0   ? colours
                           : Channels == 1 ? 1
                                           : 3,
                           opacity);
    }

    /// What a texel's colour counts for. The floor gives a clear area a colour, and keeps an infinity from turning
    /// into a NaN.
    CUSCOPE_SHARED R coverageOf(R storedAlpha) const { return clamped(storedAlpha * alphaScale_, R{1e-12f}, R{1}); }

    View view;
    AxisMap columns;
    AxisMap rows;
    Tone tone;
    Rgba8 background;
    bool alpha;
    bool weighted;  ///< The alpha is straight, so an average must weight colours by it.
    int colours;
    R pivot;

private:
    CUSCOPE_SHARED bool covers(const Footprint& x, const Footprint& y) const {
        return x.count != 0 && y.count != 0 && y.tile * gridColumns_ + x.tile < view.size.z;
    }

    /// A sum keeps a NaN or an infinity, so one such texel shows however far the source is reduced.
    CUSCOPE_SHARED Texel average(const Footprint& x, const Footprint& y) const {
        const auto* row = static_cast<const char*>(view.address(x.first, y.first, y.tile * gridColumns_ + x.tile));
        if (x.count == 1 && y.count == 1) return fetch(row);

        Texel sum;
        R coverage = 0;
        for (std::int64_t j = 0; j < y.count; ++j) {
            const float rowWeight = y.weight(j);
            for (std::int64_t i = 0; i < x.count; ++i) {
                const Texel texel = fetch(row + (j * view.strides.y + i * view.strides.x));
                R weight = rowWeight * x.weight(i);
                sum.a += weight * texel.a;
                if (weighted) weight *= coverageOf(texel.a);
                coverage += weight;
                sum.r += weight * texel.r;
                sum.g += weight * texel.g;
                sum.b += weight * texel.b;
            }
        }
        if (!weighted) return sum;
        return {sum.r / coverage, sum.g / coverage, sum.b / coverage, sum.a};
    }

    bool marks_;
    std::int64_t gridColumns_;
    std::int64_t lastChannel_;
    R scale_;
    R bias_;
    R alphaScale_ = 1;
};

}  // namespace cuscope
