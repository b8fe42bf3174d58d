#pragma once

#include <cmath>
#include <limits>

#include "kernels/src/footprint.hpp"
#include "kernels/src/painting.hpp"
#include "kernels/src/tone.hpp"

namespace cuscope {

/// Takes values, less a pivot, to levels less an origin.
template <class R>
struct LevelMap {
    /// Measuring from the origin keeps the digits of a narrow range that lies far from zero.
    CUSCOPE_SHARED LevelMap(Range visible, float origin, bool pivoted = true) {
        const auto [lo, hi] = visible;
        constexpr double largest = std::numeric_limits<R>::max();
        const double atOrigin = origin == 0 ? lo : origin == 255 ? hi : lo / 2 + hi / 2;
        const double exactScale = clamped(127.5 / (hi / 2 - lo / 2), -largest, largest);
        pivot = pivoted && std::abs(atOrigin) < largest * 1e-9 ? static_cast<R>(atOrigin) : 0;
        scale = static_cast<R>(exactScale);
        bias = static_cast<R>((pivot - atOrigin) * exactScale);
    }

    CUSCOPE_SHARED float operator()(R value) const { return static_cast<float>(value * scale + bias); }

    R pivot;
    R scale;
    R bias;
};

/// Turns a number of channels into a template argument: calls `visit` with an integral_constant.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Visit>
CUSCOPE_SHARED void dispatchChannels(int channels, Visit&& visit) {
    switch (channels) {
        case 1: return visit(std::integral_constant<int, 1>{});
        case 2: return visit(std::integral_constant<int, 2>{});
        case 3: return visit(std::integral_constant<int, 3>{});
        default: return visit(std::integral_constant<int, 4>{});
    }
}

/// The maths of a plain image, for one element type. A kernel and a CPU loop both take it by value.
template <class T>
class Painter {
public:
    using R = Real<T>;
    static constexpr bool canBeNonFinite = !std::is_integral_v<T> && !std::is_same_v<T, Bool8>;

    /// Colour channels, less the pivot. Alpha is as stored, and is in `a` even if it is the second channel.
    struct Texel {
        R r = 0;
        R g = 0;
        R b = 0;
        R a = 0;
    };

    explicit Painter(const Painting& painting)
        : view(painting.view),
          columns(painting.columnMap()),
          rows(painting.rowMap()),
          tone(painting.display, painting.lookupTable),
          levels(visibleRange(painting.display), tone.logarithm.origin),
          background(painting.background),
          alpha(hasAlpha(view, painting.display.alpha)),
          weighted(alpha && painting.display.alpha != Alpha::premultiplied),
          colours(colourChannels(view, painting.display.alpha)),
          isLinear_(tone.isLinear() && alpha == weighted),
          marks_(painting.display.markNonFinite),
          lastChannel_((view.channels - 1) * view.strides.channel),
          alphaScale_(static_cast<R>(1 / opaqueValueOf(view.type))) {}

    CUSCOPE_SHARED Rgba8 pixel(const Footprint& x, const Footprint& y) const {
        return x.count != 0 && y.count != 0 ? shade(average(x, y)) : background;
    }

    CUSCOPE_SHARED Texel fetch(const char* address) const {
        const R pivot = levels.pivot;
        Texel texel{load<T>(address) - pivot};
        if (colours > 1) texel.g = load<T>(address + view.strides.channel) - pivot;
        if (colours > 2) texel.b = load<T>(address + 2 * view.strides.channel) - pivot;
        if (view.channels > colours) texel.a = load<T>(address + lastChannel_);
        return texel;
    }

    /// From `sample(channel)`. Samples that are no colours are there too, and count for nothing.
    template <int Channels, class Sample>
    CUSCOPE_SHARED Texel texelOf(const Sample& sample) const {
        Texel texel{sample(0) - levels.pivot};
        if constexpr (Channels > 1) texel.g = sample(1) - levels.pivot;
        if constexpr (Channels > 2) texel.b = sample(2) - levels.pivot;
        if constexpr (Channels % 2 == 0) texel.a = sample(Channels - 1);
        return texel;
    }

    /// True if `shadeLinearly` gives each of them what `shade` does, which is the usual case.
    template <int Channels, int Count>
    CUSCOPE_SHARED bool showsLinearly(const Texel (&texels)[Count]) const {
        if (!isLinear_ || !canBeNonFinite) return isLinear_;
        R sum = 0;
        for (const Texel& t : texels)
            sum += Channels == 1 ? t.r : Channels == 3 ? t.r + t.g + t.b : t.r + t.g + t.b + t.a;
        return isFinite(sum);
    }

    /// Products join the bytes, since a GPU has more units for those than for shifts.
    template <int Channels>
    CUSCOPE_SHARED Rgba8 shadeLinearly(const Texel& t) const {
        const Rgba8 opacity = (Channels % 2 == 0 && alpha ? opacityOf(t) : 255) * 0x1000000;
        const std::uint32_t red = toByte(levels(t.r));
        if (Channels == 1 || (Channels == 2 && alpha)) return red * 0x10101 + opacity;
        return red + toByte(levels(t.g)) * 0x100 + (Channels == 2 ? 0 : toByte(levels(t.b)) * 0x10000) + opacity;
    }

    /// A kernel that knows its number of channels says so, and gets less code.
    template <int Channels = 0>
    CUSCOPE_SHARED Rgba8 shade(Texel t) const {
        return shade<Channels>(t, tone);
    }

    /// With a copy of the tone that is quicker to read.
    template <int Channels = 0>
    CUSCOPE_SHARED Rgba8 shade(Texel t, const Tone& nearTone) const {
        if (canBeNonFinite && marks_ && !(isFinite(t.r) && isFinite(t.g) && isFinite(t.b) && isFinite(t.a))) {
            return std::isnan(t.r) || std::isnan(t.g) || std::isnan(t.b) || std::isnan(t.a) ? nanColour
                                                                                            : infinityColour;
        }
        std::uint32_t opacity = 255;
        if (Channels % 2 == 0 && alpha) {
            const R share = t.a * alphaScale_;
            opacity = opacityOf(t);
            if (!weighted && share > 0) {
                const R gain = 1 / share;
                const R pivot = levels.pivot;
                t = {(t.r + pivot) * gain - pivot, (t.g + pivot) * gain - pivot, (t.b + pivot) * gain - pivot};
            }
        }
        return nearTone.colourFromOrigin(levels(t.r), levels(t.g), levels(t.b),
                                         Channels == 1  ? 1
                                         : Channels > 2 ? 3
                                                        : colours,
                                         opacity);
    }

    /// What a texel's colour counts for. The floor gives a clear area a colour, and keeps an infinity from turning
    /// into a NaN.
    CUSCOPE_SHARED R coverageOf(R storedAlpha) const { return clamped(storedAlpha * alphaScale_, R{1e-12f}, R{1}); }

    View view;
    AxisMap columns;
    AxisMap rows;
    Tone tone;
    LevelMap<R> levels;
    Rgba8 background;
    bool alpha;
    bool weighted;  ///< The alpha is straight, so an average must weight colours by it.
    int colours;

private:
    /// A sum keeps a NaN or an infinity, so one such texel shows however far the source is reduced.
    CUSCOPE_SHARED Texel average(const Footprint& x, const Footprint& y) const {
        const auto* row = static_cast<const char*>(view.address(x.first, y.first));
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

    CUSCOPE_SHARED std::uint32_t opacityOf(const Texel& t) const {
        return toByte(255 * static_cast<float>(t.a * alphaScale_));
    }

    bool isLinear_;
    bool marks_;
    std::int64_t lastChannel_;
    R alphaScale_;
};

}  // namespace cuscope
