// The host's share of the rays: it checks their arguments, and works out what is the same for every pixel.
#include <cuscope/error.hpp>

#include "kernels/src/radiographer.hpp"
#include "kernels/src/ray_shaders.hpp"
#include "kernels/src/tone.hpp"

namespace cuscope {
namespace {

bool isFinite(Vec3 v) { return std::isfinite(v.x) && std::isfinite(v.y) && std::isfinite(v.z); }

/// The step for a fraction of the finest spacing. A volume too uneven for that is refused, since it would never end.
float stepFor(const detail::Volume& volume, float fraction) {
    const float step = fraction * volume.finestSpacing();
    if (!(length(volume.sampler.size * volume.spacing) / step < 1e5f)) {
        throw InputError("a ray would take more than 100000 steps: the spacing is too uneven, or the step too short");
    }
    return step;
}

/// Turns `v` about one of the axes.
Vec3 turned(Vec3 v, int axis, float degrees) {
    const int a = (axis + 1) % 3;
    const int b = (axis + 2) % 3;
    const float cosine = std::cos(degrees * radiansPerDegree);
    const float sine = std::sin(degrees * radiansPerDegree);
    return v.with(a, cosine * v[a] - sine * v[b]).with(b, sine * v[a] + cosine * v[b]);
}

}  // namespace

RayCamera RayCamera::lookAt(Vec3 eye, Vec3 target, Vec3 up, float verticalDegrees) {
    const Vec3 forward = normalize(target - eye);
    const Vec3 right = std::tan(verticalDegrees / 2 * radiansPerDegree) * normalize(cross(forward, up));
    return {eye, forward, right, cross(forward, right)};
}

TransferFunction TransferFunction::ramp(const Display& display, float maxExtinction) {
    const Tone tone(display);
    TransferFunction function{visibleRange(display)};
    for (int i = 0; i < knotCount; ++i) {
        const float t = static_cast<float>(i) / (knotCount - 1);
        const Rgba8 colour = tone.colour(255 * t, 0, 0, 1, 255);
        const auto share = [&](int shift) { return static_cast<float>(colour >> shift & 0xffU) / 255; };
        const float strength = display.colormap == Colormap::diverging ? 2 * t - 1 : t;
        function.knots[i] = {share(0), share(8), share(16), maxExtinction * strength * strength};
    }
    return function;
}

Marcher::Marcher(const detail::Volume& volume, const RayCamera& camera, Extent size, RayOptions options)
    : sampler(volume.sampler),
      fine_(volume.fine),
      coarse_(volume.coarse),
      eye_(sampler.toTexture(camera.eye)),
      skip_(options.skip) {
    if (!(options.step > 0 && options.step <= 1)) throw InputError("a ray's step must be above 0 and at most 1");
    if (!isFinite(eye_ + camera.right + camera.down + normalize(camera.forward))) {
        throw InputError("a camera needs finite vectors, a direction, and an up that is not that direction");
    }
    step_ = stepFor(volume, options.step);
    const float pixel = 2 / static_cast<float>(size.y);
    right_ = pixel * camera.right;
    down_ = pixel * camera.down;
    corner_ = camera.forward - static_cast<float>(size.x - 1) / 2 * right_ - static_cast<float>(size.y - 1) / 2 * down_;
}

EmissionShader::EmissionShader(const Marcher& marcher, const TransferFunction& function)
    : transfer(function), marcher_(marcher) {
    constexpr int last = TransferFunction::knotCount - 1;
    const auto [lo, hi] = visibleRange(function.range);
    lo_ = static_cast<float>(lo);
    knotsPerValue_ = static_cast<float>(last / (hi - lo));
    // A knot has its effect as far as its neighbours, and an end knot for ever.
    const auto valueAt = [&](int knot) {
        const float position = knot < 0 ? -HUGE_VALF : knot > last ? HUGE_VALF : static_cast<float>(knot);
        return lo_ + position / knotsPerValue_;
    };
    for (int i = 0; i <= last; ++i) {
        if (!(function.knots[i].extinction >= 0)) throw InputError("extinction cannot be negative");
        if (function.knots[i].extinction == 0) continue;
        for (const float value : {valueAt(i - 1), valueAt(i + 1)}) visible_.include({value, value});
    }
}

PoseFrame::PoseFrame(const Pose& pose, float distance) {
    if (!isFinite(pose.position + pose.degrees)) throw InputError("a pose must be finite");
    // Undoes the turns from the one about `axis` down to the first.
    const auto undo = [&](Vec3 v, int axis) {
        for (; axis >= 0; --axis) v = turned(v, axis, -pose.degrees[axis]);
        return v;
    };
    source = undo(Vec3{0, 0, distance} - pose.position, 2);
    for (int axis = 0; axis < 3; ++axis) {
        axes[axis] = undo(Vec3{}.with(axis, 1), 2);
        hinges[axis] = undo(Vec3{}.with(axis, 1), axis);
    }
}

Radiographer::Radiographer(const detail::Volume& volume, const Detector& detector)
    : sampler_(volume.sampler),
      reach_(0.5f * (volume.sampler.size + Vec3{1, 1, 1}) * volume.spacing),
      corner_{-detector.pitch * static_cast<float>(detector.size.x - 1) / 2,
              -detector.pitch * static_cast<float>(detector.size.y - 1) / 2, -detector.distance},
      pitch_(detector.pitch),
      step_(stepFor(volume, 0.5f)) {
    if (!(detector.distance > 0 && detector.pitch > 0 && isFinite(corner_)) || detector.size.x < 1 ||
        detector.size.y < 1 || detector.size.z != 1) {
        throw InputError("a detector needs a 2D size, and a distance and a pitch above zero");
    }
    if (detector.distance / step_ > 0x1p22f) throw InputError("the detector is more than 2^21 voxels from the source");
    if (std::count(std::begin(sampler_.edges), std::end(sampler_.edges), Edge::zero) != 3) {
        throw InputError("a radiograph needs a volume that is zero outside");
    }
}

}  // namespace cuscope
