#pragma once

#include "kernels/src/marcher.hpp"

namespace cuscope {

/// A pose, as the world looks from the volume: millimetres along its axes, from its centre.
struct PoseFrame {
    PoseFrame() = default;
    PoseFrame(const Pose& pose, float distance);

    Vec3 source;
    Vec3 axes[3];    ///< The world's.
    Vec3 hinges[3];  ///< What each angle turns the volume about.
};

/// Line integrals. Samples are counted from where a ray passes nearest the volume's centre, so moving the volume along
/// the ray moves none of them within it. The sum then has no ripple, and the derivative is exactly the sum's.
class Radiographer {
public:
    Radiographer(const detail::Volume& volume, const Detector& detector);

    /// Fills six `derivatives` too, unless that is null.
    CUSCOPE_SHARED float integrate(const PoseFrame& pose, std::int64_t x, std::int64_t y, float* derivatives) const {
        const Vec3 toPixel{corner_.x + pitch_ * static_cast<float>(x), corner_.y + pitch_ * static_cast<float>(y),
                           corner_.z};
        const Vec3 unit = normalize(toPixel);
        const Vec3 direction = unit.x * pose.axes[0] + unit.y * pose.axes[1] + unit.z * pose.axes[2];
        const Span span = clip({0, length(toPixel)}, pose.source, direction, -1 * reach_, reach_);
        const float nearest = -dot(pose.source, direction);
        const float first = std::ceil((span.enter - nearest) / step_);
        const int count =
            span.enter < span.leave ? static_cast<int>(std::ceil((span.leave - nearest) / step_ - first)) : 0;
        const Vec3 start = (pose.source + nearest * direction) + first * step_ * direction;

        float sum = 0;
        Vec3 force;
        Vec3 lever;
        const Vec3 origin = Vec3{0.5f, 0.5f, 0.5f} + start * sampler_.perMillimeter;
        const Vec3 stride = step_ * direction * sampler_.perMillimeter;
        for (int i = 0; i < count; ++i) sum += sampler_.sample(origin + static_cast<float>(i) * stride);
        if (derivatives == nullptr) return sum * step_;

        for (int i = 0; i < count; ++i) {
            const Vec3 gradient = sampler_.worldGradient(origin + static_cast<float>(i) * stride);
            force = force + gradient;
            lever = lever + static_cast<float>(i) * gradient;
        }
        // Moving the volume one way is moving the samples the other. A turn moves the point q by hinge x q.
        const Vec3 torque = cross(start, force) + step_ * cross(direction, lever);
        // Along the ray the gradient integrates to the difference of the ends, which is zero unless the source or the
        // detector is inside the volume.
        const auto sampleAt = [&](float distance) {
            return sampler_.sample(Vec3{0.5f, 0.5f, 0.5f} +
                                   (pose.source + distance * direction) * sampler_.perMillimeter);
        };
        force = force + ((sampleAt(length(toPixel)) - sampleAt(0)) / step_ - dot(force, direction)) * direction;
        for (int axis = 0; axis < 3; ++axis) {
            derivatives[axis] = -step_ * dot(pose.axes[axis], force);
            derivatives[3 + axis] = -step_ * radiansPerDegree * dot(pose.hinges[axis], torque);
        }
        return sum * step_;
    }

private:
    Sampler3D sampler_;
    Vec3 reach_;   ///< Half the box, grown by the half voxel over which it fades out.
    Vec3 corner_;  ///< From the source to pixel (0, 0).
    float pitch_;
    float step_;
};

struct RadiographShader {
    Radiographer radiographer;
    PoseFrame pose;

    CUSCOPE_SHARED std::uint32_t operator()(std::int64_t x, std::int64_t y) const {
        return bitsOf(radiographer.integrate(pose, x, y, nullptr));
    }
};

/// As many poses as fit a kernel's parameters, so that a batch needs no memory of its own.
struct RadiographBatch {
    static constexpr int capacity = 40;

    Radiographer radiographer;
    Extent size;  ///< Its z counts the poses.
    float* images;
    float* derivatives;
    PoseFrame poses[capacity];

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t pose) const {
        const std::int64_t pixel = (pose * size.y + y) * size.x + x;
        images[pixel] =
            radiographer.integrate(poses[pose], x, y, derivatives != nullptr ? derivatives + 6 * pixel : nullptr);
    }
};

}  // namespace cuscope
