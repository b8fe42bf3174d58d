#pragma once

#include "kernels/src/marcher.hpp"

// Each gives the four bytes of a pixel: a colour, or the bits of a float.
namespace cuscope {

struct MaximumShader {
    Marcher marcher;
    float outside;

    CUSCOPE_SHARED std::uint32_t operator()(std::int64_t x, std::int64_t y) const {
        Largest largest;
        marcher.march(marcher.rayAt(x, y), largest);
        return bitsOf(largest.value > -HUGE_VALF ? largest.value : outside);
    }

private:
    struct Largest {
        float value = -HUGE_VALF;

        CUSCOPE_SHARED bool wants(Bounds bounds) const { return bounds.max > value; }
        CUSCOPE_SHARED void take(int, float sample) { value = sample > value ? sample : value; }
        CUSCOPE_SHARED bool isDone() const { return false; }
    };
};

class EmissionShader {
public:
    using Knot = TransferFunction::Knot;

    EmissionShader(const Marcher& marcher, const TransferFunction& function);

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y) const { return shade(x, y, transfer.knots); }

    /// With a copy of the knots in memory that is faster to index.
    CUSCOPE_SHARED Rgba8 shade(std::int64_t x, std::int64_t y, const Knot* knots) const {
        const Ray ray = marcher_.rayAt(x, y);
        Light light{*this, knots, ray.millimetres};
        marcher_.march(ray, light);
        const float opacity = 1 - light.through;
        const std::uint32_t alpha = toByte(255 * opacity);
        if (alpha == 0) return 0;
        const Vec3 level = 255 / opacity * light.colour;
        return rgba8(toByte(level.x), toByte(level.y), toByte(level.z), alpha);
    }

    TransferFunction transfer;

private:
    struct Light {
        const EmissionShader& shader;
        const Knot* knots;
        float millimetres;
        Vec3 colour{};
        float through = 1;

        CUSCOPE_SHARED bool wants(Bounds bounds) const {
            return bounds.max > shader.visible_.min && bounds.min < shader.visible_.max;
        }

        CUSCOPE_SHARED void take(int, float sample) {
            if (!wants({sample, sample})) return;
            constexpr int last = TransferFunction::knotCount - 1;
            const float position = clamped((sample - shader.lo_) * shader.knotsPerValue_, 0.f, last - 0.001f);
            const auto below = static_cast<int>(position);
            const float f = position - static_cast<float>(below);
            const Knot a = knots[below];
            const Knot b = knots[below + 1];
            const float passed = through * decay((a.extinction + f * (b.extinction - a.extinction)) * millimetres);
            colour =
                colour + (through - passed) * Vec3{a.r + f * (b.r - a.r), a.g + f * (b.g - a.g), a.b + f * (b.b - a.b)};
            through = passed;
        }

        /// What could still come is under half a level.
        CUSCOPE_SHARED bool isDone() const { return through < 0.0019f; }
    };

    CUSCOPE_SHARED static float decay(float depth) {
#ifdef __CUDA_ARCH__
        return __expf(-depth);
#else
        return std::exp(-depth);
#endif
    }

    Marcher marcher_;
    Bounds visible_;  ///< Values outside these have no extinction.
    float lo_;
    float knotsPerValue_;
};

struct IsosurfaceShader {
    Marcher marcher;
    float value;

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        const Ray ray = marcher.rayAt(x, y);
        FirstHit hit{value};
        marcher.march(ray, hit);
        if (!hit.isDone()) return 0;

        // A hit at the first sample is the face of the box, which is shaded flat.
        const float facing = hit.step == 0 ? 0.55f : facingAt(refine(ray, static_cast<float>(hit.step)), ray.direction);
        const float squared = facing * facing;
        const float shine = 45 * squared * squared * squared * squared * squared * squared;
        const Vec3 level = (0.14f + 0.76f * facing) * Vec3{232, 218, 196} + Vec3{shine, shine, shine};
        return rgba8(toByte(level.x), toByte(level.y), toByte(level.z));
    }

private:
    struct FirstHit {
        float value;
        int step = -1;

        CUSCOPE_SHARED bool wants(Bounds bounds) const { return bounds.max >= value; }
        CUSCOPE_SHARED void take(int at, float sample) { step = step < 0 && sample >= value ? at : step; }
        CUSCOPE_SHARED bool isDone() const { return step >= 0; }
    };

    /// Bisects the step before a hit.
    CUSCOPE_SHARED Vec3 refine(const Ray& ray, float inside) const {
        float half = 0.5f;
        for (int i = 0; i < 5; ++i, half /= 2) {
            if (marcher.sampler.sample(ray.at(inside - half)) >= value) inside -= half;
        }
        return ray.at(inside - half);
    }

    /// The light is at the eye. The interpolant's gradient jumps at each voxel's centre, which would show as facets, so
    /// each derivative is averaged over a voxel's width along its axis. That average is a central difference.
    CUSCOPE_SHARED float facingAt(Vec3 t, Vec3 direction) const {
        const Sampler3D& sampler = marcher.sampler;
        const auto derivative = [&](int axis) {
            const float half = 0.5f / sampler.size[axis];
            return sampler.size[axis] *
                   (sampler.sample(t.with(axis, t[axis] + half)) - sampler.sample(t.with(axis, t[axis] - half)));
        };
        const Vec3 gradient = Vec3{derivative(0), derivative(1), derivative(2)} * sampler.perMillimeter;
        return clamped(std::abs(dot(gradient, direction)) / length(gradient), 0.f, 1.f);
    }
};

}  // namespace cuscope
