#pragma once

#include <cuscope/vec3.hpp>

#include <cstdint>

#include "interop/src/element.hpp"

namespace cuscope {

/// Red is the low byte.
using Rgba8 = std::uint32_t;

CUSCOPE_SHARED constexpr Rgba8 rgba8(std::uint32_t r, std::uint32_t g, std::uint32_t b, std::uint32_t a = 255) {
    return r | g << 8 | b << 16 | a << 24;
}

/// NaN gives `lo`.
template <class R>
CUSCOPE_SHARED R clamped(R value, R lo, R hi) {
#ifdef __CUDA_ARCH__
    return fmin(fmax(value, lo), hi);
#else
    const R raised = value > lo ? value : lo;
    return raised < hi ? raised : hi;
#endif
}

/// Clamps to 0..255 and rounds to nearest. NaN gives 0. Newer GPUs have a quick instruction for it. Elsewhere adding
/// 2^23 leaves the rounded value in the low bits, which is several times cheaper than a conversion.
CUSCOPE_SHARED std::uint32_t toByte(float level) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 860
    std::uint32_t byte;
    asm("cvt.rni.sat.u8.f32 %0, %1;" : "=r"(byte) : "f"(level));
    return byte;
#else
    return bitsOf(clamped(level, 0.f, 255.f) + 0x1p23f) & 0xffU;
#endif
}

/// Red, green and blue, from 0 to 255.
CUSCOPE_SHARED Vec3 levelsOf(Rgba8 colour) {
    return {static_cast<float>(colour & 0xffU), static_cast<float>(colour >> 8 & 0xffU),
            static_cast<float>(colour >> 16 & 0xffU)};
}

CUSCOPE_SHARED Rgba8 colourOfLevels(Vec3 levels, std::uint32_t alpha = 255) {
    return rgba8(toByte(levels.x), toByte(levels.y), toByte(levels.z), alpha);
}

/// The result is opaque.
CUSCOPE_SHARED Rgba8 dimmed(Rgba8 colour, float light) { return colourOfLevels(light * levelsOf(colour)); }

/// One colour over another. Alpha is not premultiplied.
CUSCOPE_SHARED Rgba8 over(Rgba8 top, Rgba8 bottom, float opacity = 1) {
    const float cover = opacity * static_cast<float>(top >> 24) / 255;
    if (!(cover > 0)) return bottom;
    const float rest = (1 - cover) * static_cast<float>(bottom >> 24) / 255;
    return colourOfLevels(1 / (cover + rest) * (cover * levelsOf(top) + rest * levelsOf(bottom)),
                          toByte(255 * (cover + rest)));
}

/// At full brightness. The hue runs from red at 0, through green at 2 and blue at 4, up to 6.
CUSCOPE_SHARED Rgba8 colourOfHue(float hue, float saturation) {
    const auto level = [&](float offset) {
        const float k = hue + offset < 6 ? hue + offset : hue + offset - 6;
        return toByte(255 * (1 - saturation * clamped(k < 2 ? k : 4 - k, 0.f, 1.f)));
    };
    return rgba8(level(5), level(3), level(1));
}

}  // namespace cuscope
