#pragma once

namespace cuscope {

/// The texture formats that CUDA can share with GL and Direct3D. As in GL, no suffix means unsigned and normalized,
/// `f` is float, and `i` and `ui` are integers. There are no three-channel formats: CUDA has no such arrays.
enum class Format {
    // clang-format off
    r8, r8i, r8ui, r16, r16i, r16ui, r16f, r32i, r32ui, r32f,
    rg8, rg8i, rg8ui, rg16, rg16i, rg16ui, rg16f, rg32i, rg32ui, rg32f,
    rgba8, rgba8i, rgba8ui, rgba16, rgba16i, rgba16ui, rgba16f, rgba32i, rgba32ui, rgba32f
    // clang-format on
};

/// Bytes in one texel.
int sizeOf(Format format);

}  // namespace cuscope
