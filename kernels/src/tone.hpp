#pragma once

#include <cuscope/display.hpp>

#include <array>
#include <cmath>
#include <string_view>

#include "kernels/src/rgba8.hpp"

namespace cuscope {

constexpr Rgba8 nanColour = rgba8(255, 0, 255);
constexpr Rgba8 infinityColour = rgba8(0, 255, 255);

/// A colour map, as evenly spaced 0xRRGGBB knots that are interpolated linearly.
struct Palette {
    int count;  ///< 0 leaves colours as they are.
    std::uint32_t knots[33];

    CUSCOPE_SHARED Rgba8 at(float level, std::uint32_t alpha = 255) const {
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
const std::array<ColormapRow, 4>& colormapTable();

/// The part of a Display that follows the linear mapping. A level is a value on the scale 0..255.
struct Tone {
    explicit Tone(const Display& display);

    Palette palette;
    float inverseGamma;
    bool srgb;
    bool curved;  ///< There is a gamma or an sRGB encoding.

    CUSCOPE_SHARED bool isLinear() const { return !curved && palette.count == 0; }

    CUSCOPE_SHARED float curve(float level) const {
        if (!curved) return level;
        float t = clamped(level * (1.f / 255), 0.f, 1.f);
        if (srgb) t = t <= 0.0031308f ? 12.92f * t : 1.055f * power(t, 1 / 2.4f) - 0.055f;
        return 255 * (inverseGamma == 1 ? t : power(t, inverseGamma));
    }

    /// Levels of channels beyond `colours` are not read.
    CUSCOPE_SHARED Rgba8 colour(float r, float g, float b, int colours, std::uint32_t alpha) const {
        if (palette.count != 0) {
            const float mean = colours == 1 ? r : colours == 2 ? (r + g) / 2 : (r + g + b) / 3;
            return palette.at(curve(mean), alpha);
        }
        const std::uint32_t red = toByte(curve(r));
        if (colours == 1) return rgba8(red, red, red, alpha);
        return rgba8(red, toByte(curve(g)), colours == 2 ? 0 : toByte(curve(b)), alpha);
    }

private:
    CUSCOPE_SHARED static float power(float base, float exponent) {
#ifdef __CUDA_ARCH__
        return __powf(base, exponent);
#else
        return std::pow(base, exponent);
#endif
    }
};

/// The values that a display shows as the two ends of its scale, once exposure and offset are counted.
Range visibleRange(const Display& display);

}  // namespace cuscope
