#pragma once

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

/// Clamps to 0..255 and rounds to nearest. Adding 2^23 leaves the rounded value in the low bits, and is several times
/// cheaper on a GPU than a conversion.
CUSCOPE_SHARED std::uint32_t toByte(float level) { return bitsOf(clamped(level, 0.f, 255.f) + 0x1p23f) & 0xffU; }

}  // namespace cuscope
