#pragma once

#include <cuscope/display.hpp>

#include <array>
#include <cmath>
#include <optional>
#include <string_view>
#include <vector>

#include "kernels/src/rgba8.hpp"

namespace cuscope {

constexpr Rgba8 nanColour = rgba8(255, 0, 255);
constexpr Rgba8 infinityColour = rgba8(0, 255, 255);

/// A colour map, as evenly spaced 0xRRGGBB knots that are interpolated linearly.
struct Palette {
    int count;  ///< 0 leaves colours as they are.
    std::uint32_t knots[33];
    const Rgba8* table = nullptr;  ///< 256 colours, in the kernel's memory, in place of the knots.

    CUSCOPE_SHARED Rgba8 at(float level, std::uint32_t alpha = 255) const {
        if (table != nullptr) return (table[toByte(level)] & 0xffffffU) | alpha << 24;
        const float position = clamped(level, 0.f, 255.f) * (static_cast<float>(count - 1) / 255);
        const int below = position < static_cast<float>(count - 2) ? static_cast<int>(position) : count - 2;
        const float fraction = position - static_cast<float>(below);
        const auto blend = [&](int shift) {
            const auto from = static_cast<float>(knots[below] >> shift & 0xffU);
            const auto to = static_cast<float>(knots[below + 1] >> shift & 0xffU);
            return toByte(from + fraction * (to - from));
        };
        return rgba8(blend(16), blend(8), blend(0), alpha);
    }
};

struct ColormapRow {
    Colormap colormap;
    std::string_view name;
    Palette palette;
};

/// In the order of `Colormap`.
const std::array<ColormapRow, 7>& colormapTable();
std::vector<std::string_view> colormapNames();

/// It also knows "gray".
std::optional<Colormap> colormapNamed(std::string_view name);

/// The curve log(1 + k t) / log(1 + k), on both sides of an origin. With k = hi / lo - 1 it is a true log scale.
struct LogCurve {
    LogCurve() = default;

    CUSCOPE_SHARED LogCurve(Range visible, bool diverging) {
        const auto [lo, hi] = visible;
        double ratio = 1e4;
        if (diverging) {
            origin = 127.5f;
        } else if ((lo > 0 && hi > 0) || (lo < 0 && hi < 0)) {
            origin = std::abs(lo) < std::abs(hi) ? 0.f : 255.f;
            ratio = origin == 0 ? hi / lo : lo / hi;
        }
        // Below these bounds the curve is a straight line, and above them a level cannot tell the values apart.
        const auto k = static_cast<float>(clamped(ratio - 1, 1e-3, 1e37));
        const float span = diverging ? 127.5f : 255.f;
        gain = k / span;
        scale = span / binaryLog(1 + k);
    }

    /// Takes a level less the origin, and gives a level.
    CUSCOPE_SHARED float operator()(float fromOrigin) const {
        return origin + std::copysign(scale * binaryLog(1 + gain * std::abs(fromOrigin)), fromOrigin);
    }

    CUSCOPE_SHARED bool applies() const { return gain != 0; }

    float origin = 0;  ///< The level at which the curve is steepest.
    float gain = 0;
    float scale = 0;

private:
    CUSCOPE_SHARED static float binaryLog(float value) {
#ifdef __CUDA_ARCH__
        return __log2f(value);
#else
        return std::log2(value);
#endif
    }
};

/// The part of a Display that follows the linear mapping. A level is a value on the scale 0..255.
struct Tone {
    explicit Tone(const Display& display, const Rgba8* lookupTable = nullptr);

    Palette palette;
    LogCurve logarithm;

    CUSCOPE_SHARED bool isLinear() const { return !curved_ && palette.count == 0; }

    /// Levels of channels beyond `colours` are not read.
    CUSCOPE_SHARED Rgba8 colour(float r, float g, float b, int colours, std::uint32_t alpha) const {
        return colourFromOrigin(r - logarithm.origin, g - logarithm.origin, b - logarithm.origin, colours, alpha);
    }

    /// Takes levels less `logarithm.origin`, which keep their digits where the curve is steep.
    CUSCOPE_SHARED Rgba8 colourFromOrigin(float r, float g, float b, int colours, std::uint32_t alpha) const {
        if (palette.count != 0) {
            const float mean = colours == 1 ? r : colours == 2 ? (r + g) / 2 : (r + g + b) / 3;
            return palette.at(curve(mean), alpha);
        }
        const std::uint32_t red = toByte(curve(r));
        if (colours == 1) return rgba8(red, red, red, alpha);
        return rgba8(red, toByte(curve(g)), colours == 2 ? 0 : toByte(curve(b)), alpha);
    }

private:
    CUSCOPE_SHARED float curve(float level) const {
        if (!curved_) return level;
        float t = clamped((logarithm.applies() ? logarithm(level) : level) * (1.f / 255), 0.f, 1.f);
        if (srgb_) t = t <= 0.0031308f ? 12.92f * t : 1.055f * power(t, 1 / 2.4f) - 0.055f;
        return 255 * (inverseGamma_ == 1 ? t : power(t, inverseGamma_));
    }

    CUSCOPE_SHARED static float power(float base, float exponent) {
#ifdef __CUDA_ARCH__
        return __powf(base, exponent);
#else
        return std::pow(base, exponent);
#endif
    }

    float inverseGamma_ = 1;
    bool srgb_ = false;
    bool curved_;  ///< There is a logarithm, a gamma or an sRGB encoding.
};

/// The part of a Display that moves the ends of a range.
struct Exposure {
    explicit Exposure(const Display& display);

    CUSCOPE_SHARED Range visiblePartOf(Range range) const {
        // Halves, because the width of a range of doubles may not be a double.
        const auto [lo, hi] = range;
        if (symmetric) {
            const double reach = std::copysign(std::fmax(std::abs(lo), std::abs(hi)), hi / 2 - lo / 2) * dimming;
            return {-reach * (1 + 2 * offset), reach * (1 - 2 * offset)};
        }
        if (dimming == 1 && offset == 0) return range;
        const double halfWidth = (hi / 2 - lo / 2) * dimming;
        return {2 * (lo / 2 - offset * halfWidth), 2 * (lo / 2 + (1 - offset) * halfWidth)};
    }

    double dimming;
    double offset;
    bool symmetric;
};

/// Throws an InputError unless the ends are finite and differ.
void validate(Range range);

/// The values that a display shows as the two ends of its scale, once exposure and offset are counted.
Range visibleRange(const Display& display);

}  // namespace cuscope
