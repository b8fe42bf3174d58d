#pragma once

#include <cuscope/rays.hpp>

#include <cstdint>

// Point clouds. Each function has all its memory on the host or all on the device, and runs as those of convert.hpp do.
// A camera's x is to the right, its y down and its z forward.
namespace cuscope {

/// In pixels. Pixel (u, v) looks along ((u - cx) / fx, (v - cy) / fy, 1).
struct Intrinsics {
    float fx = 0;
    float fy = 0;
    float cx = 0;
    float cy = 0;
};

struct DepthCamera {
    Intrinsics intrinsics;
    float scale = 1;  ///< Metres for each unit of a sample.
};

struct ColorCamera {
    Intrinsics intrinsics;
    Extent size;  ///< Of its image.

    /// From the depth camera's frame to this one's: the rows of the rotation, and then metres.
    Vec3 rotation[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    Vec3 translation;
};

struct TexturedPoint {
    Vec3 position;  ///< Metres, in the depth camera's frame. NaN if there is no point.
    float u = 0;    ///< Across the colour image, from 0 to 1 if that camera sees the point.
    float v = 0;    ///< Down it.
};

struct alignas(16) ColoredPoint {
    Vec3 position;
    std::uint32_t color = 0;  ///< Red is the low byte. The high byte is not shown.
};

/// One point for each pixel of a one-channel depth image, in rows. A depth of zero or less, or one that is not finite,
/// makes no point. `points` may be a mapped CudaVertexBuf.
void unproject(const View& depth, const DepthCamera& camera, const ColorCamera& color, TexturedPoint* points,
               cudaStream_t stream = nullptr);

struct SplatStyle {
    int size = 1;            ///< A point is a square of this many pixels a side, from 1 to 64.
    float nearest = 0.001f;  ///< Points nearer than this, along the camera's forward, are left out. Above 0.
    float eyeDome = 0;       ///< How strongly a pixel is darkened where its neighbours are nearer.
};

/// Draws the nearest point of each pixel, with a 64-bit atomic on its depth and colour. Other pixels are clear.
/// The camera's vectors are at right angles. `points` and `scratch` are in the target's memory. `scratch` has room for
/// one element a pixel, needs no clearing, and is in use until the stream has done the drawing.
void splat(const ColoredPoint* points, std::int64_t count, const RayCamera& camera, const SplatStyle& style,
           std::uint64_t* scratch, const Target& target, cudaStream_t stream = nullptr);

}  // namespace cuscope
