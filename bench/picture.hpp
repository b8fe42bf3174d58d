#pragma once

#include "kernels/src/engine.hpp"

namespace cuscope::bench {

constexpr Extent size1080p{1920, 1080};
constexpr Extent size4k{3840, 2160};
constexpr Extent size8k{7680, 4320};
constexpr Extent size16k{15360, 8640};

/// Gradients with noise, in whole numbers from 0 to 255, in device memory.
Array makePicture(Type type, Extent size, int channels, bool planar = false);

/// Points of f32 in device memory.
Array makeLandscape(std::int64_t count);

}  // namespace cuscope::bench
