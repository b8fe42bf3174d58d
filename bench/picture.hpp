#pragma once

#include "kernels/src/engine.hpp"

namespace cuscope::bench {

constexpr Extent size1080p{1920, 1080};
constexpr Extent size4k{3840, 2160};
constexpr Extent size8k{7680, 4320};
constexpr Extent size16k{15360, 8640};

/// Gradients with noise, in whole numbers from 0 to 255, in device memory.
Array makePicture(Type type, Extent size, int channels, bool planar = false);

/// A CT-like cube of u8 or f32 in device memory. Floats are Hounsfield units, and bytes span -1000 to 1550 of those.
/// The side is a multiple of 256.
Array makePhantom(Type type, int side);

/// Points of f32 in device memory.
Array makeLandscape(std::int64_t count);

/// A square grid in device memory, with this many vertices along a side: three floats for each vertex, and two
/// triangles for each cell.
void writeWave(float* vertices, int side, float phase);
void writeGridFaces(int* faces, int side);

}  // namespace cuscope::bench
