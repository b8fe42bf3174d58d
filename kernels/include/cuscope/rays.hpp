#pragma once

#include <cuscope/convert.hpp>
#include <cuscope/texture3d.hpp>

#include <cstddef>

// Pictures of a Texture3D. Each runs where the volume is, as the functions of convert.hpp do, and its output must be
// there too. Lengths are millimetres.
namespace cuscope {

/// A pinhole. A ray goes along `forward + u * right + v * down`, where v runs from -1 to 1 down the picture, and
/// u on the same scale across it, from -width / height to width / height.
struct RayCamera {
    Vec3 eye;
    Vec3 forward;
    Vec3 right;
    Vec3 down;

    /// `verticalDegrees` is the whole field of view, from top to bottom.
    static RayCamera lookAt(Vec3 eye, Vec3 target, Vec3 up, float verticalDegrees = 30);
};

/// What each value emits and absorbs. The knots span the range evenly, and the end ones go on beyond it.
struct TransferFunction {
    static constexpr int knotCount = 33;
    struct alignas(16) Knot {
        float r, g, b;     ///< 0 to 1.
        float extinction;  ///< Per millimetre, so that opacity does not depend on the step.
    };

    Range range;
    Knot knots[knotCount]{};

    /// Colours as `display` gives them. Extinction rises with the square, from none to `maxExtinction`, across its
    /// range; with the diverging map, from the middle to both ends.
    static TransferFunction ramp(const Display& display, float maxExtinction);
};

struct RayOptions {
    float step = 1;    ///< Between samples, in the finest voxel spacing. Above 0, and at most 1.
    bool skip = true;  ///< Skip empty space and stop when opaque. The picture is the same within one level.
};

/// The largest sample along each ray, as packed floats. A ray that misses the box gets `outside`.
void projectMaximum(const Texture3D& volume, const RayCamera& camera, float* image, Extent size, float outside = 0,
                    const RayOptions& options = {}, cudaStream_t stream = nullptr);

/// Emission and absorption. The pixels have straight alpha.
void renderVolume(const Texture3D& volume, const RayCamera& camera, const TransferFunction& transfer,
                  const Target& target, const RayOptions& options = {}, cudaStream_t stream = nullptr);

/// Where samples first reach `value`, shaded by their gradient. Other pixels are clear.
void renderIsosurface(const Texture3D& volume, const RayCamera& camera, float value, const Target& target,
                      const RayOptions& options = {}, cudaStream_t stream = nullptr);

/// The source is at (0, 0, distance) and the detector in z = 0, with pixel i of n at pitch * (i - (n - 1) / 2).
struct Detector {
    Extent size;  ///< Pixels.
    float distance = 1000;
    float pitch = 1;
};

/// Turns a volume about its centre by Rz Ry Rx, and puts that centre at `position`.
struct Pose {
    Vec3 position;
    Vec3 degrees;
};

/// One packed image of line integrals, in value x mm, for each pose. The volume's edges must be `zero`.
/// The poses are in host memory, and are free to change when this returns.
/// `derivatives`, unless it is null, takes six floats a pixel: by the position per mm, then by the angles per degree.
void radiograph(const Texture3D& volume, const Detector& detector, const Pose* poses, std::size_t count, float* images,
                float* derivatives = nullptr, cudaStream_t stream = nullptr);

}  // namespace cuscope
