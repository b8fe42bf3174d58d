#include "viewer/layers/rays/ray_caster.hpp"

#include <cmath>
#include <utility>

#include "kernels/src/tone.hpp"
#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {
namespace {

float diagonalOf(const Texture3D& volume) { return length(volume.sampler().size * volume.spacing()); }

RayCamera cameraFor(const Subject& subject, float diagonal) {
    const RayCamera camera = patientCamera(subject.state.orbit, diagonal);
    const float narrow = std::max(1.f, static_cast<float>(subject.size.y) / static_cast<float>(subject.size.x));
    const auto toVoxelAxes = [axes = subject.frame->orientation.value_or(patientFrame).axes](Vec3 v) {
        const auto along = [&](int i) {
            return static_cast<float>(v.x * axes[i][0] + v.y * axes[i][1] + v.z * axes[i][2]);
        };
        return Vec3{along(0), along(1), along(2)};
    };
    return {toVoxelAxes(camera.eye), toVoxelAxes(camera.forward), toVoxelAxes(narrow * camera.right),
            toVoxelAxes(narrow * camera.down)};
}

std::pair<Detector, Pose> setUpOf(const Texture3D& volume, const Radiography& r, Extent size) {
    const float diagonal = diagonalOf(volume);
    const float distance = r.distance.value_or(4 * diagonal);
    const float pitch = r.pitch.value_or(2 * diagonal / static_cast<float>(std::min(size.x, size.y))) / r.magnification;
    const glm::vec3 position = r.position.value_or(glm::vec3(0, 0, distance / 2));
    const Pose pose{{position.x, position.y, position.z}, {r.degrees.x, r.degrees.y, r.degrees.z}};
    return {{size, distance, pitch}, pose};
}

RayShader shaderFor(const Subject& subject, Display display, const Texture3D& volume) {
    const Mode mode = subject.reading.mode;
    if (mode == Mode::drr) {
        const auto [detector, pose] = setUpOf(volume, subject.state.radiography, subject.size);
        return RadiographShader{Radiographer(detail::Volume::of(volume), detector), PoseFrame(pose, detector.distance)};
    }

    const float diagonal = diagonalOf(volume);
    const Marcher marcher(detail::Volume::of(volume), cameraFor(subject, diagonal), subject.size, {.step = 0.5f});
    if (mode == Mode::mip)
        return MaximumShader{marcher, static_cast<float>(subject.frame->extremes({rayChannelOf(subject.reading)}).lo)};
    const Range visible = visibleRange(display);
    if (mode == Mode::iso) return IsosurfaceShader{marcher, static_cast<float>(visible.lo / 2 + visible.hi / 2)};

    // What is absorbed on the way dims every colour, so grey gets a brighter curve than in a slice.
    display.gamma *= display.colormap == Colormap::grey ? 1.8f : 1;
    return EmissionShader(marcher, TransferFunction::ramp(display, 60 / diagonal));
}

}  // namespace

RayCamera patientCamera(const Orbit& orbit, float diagonal) {
    const Vec3 toEye{std::cos(orbit.pitch) * std::sin(orbit.yaw), -std::cos(orbit.pitch) * std::cos(orbit.yaw),
                     std::sin(orbit.pitch)};
    return RayCamera::lookAt(orbit.distance * diagonal / 2 * toEye, {}, {0, 0, 1});
}

bool RayCaster::cast(const Subject& subject, const Display& display, Pace pace, cudaStream_t stream) {
    prepareTexture(subject, stream);
    if (isWaiting()) return false;
    const Extent size = subject.size;
    const Mode mode = subject.reading.mode;
    const Memory memory = subject.frame->tensor.memory;
    const RayShader shader = shaderFor(subject, display, *texture_);

    const Display shading = isShaded(mode) ? display : Display{};
    const Shot shot{size,
                    mode,
                    subject.state.orbit,
                    subject.state.radiography,
                    visibleRange(shading),
                    shading.colormap,
                    shading.gamma,
                    shading.logarithmic};
    const bool isNew = std::exchange(shot_, std::nullopt) != shot;
    const bool hasChanged = rays_.cast(shader, isNew, size, memory, pace, stream);
    shot_ = shot;
    picture_ = {
        View::packed(rays_.pixels().get(), isShaded(mode) ? Type::u8 : Type::f32, size, isShaded(mode) ? 4 : 1, memory),
        rays_.pixels()};
    return hasChanged;
}

RayCamera RayCaster::camera(const Subject& subject) const {
    const Texture3D& volume = *texture_;
    if (subject.reading.mode != Mode::drr) return cameraFor(subject, diagonalOf(volume));
    const auto [detector, pose] = setUpOf(volume, subject.state.radiography, subject.size);
    const PoseFrame frame(pose, detector.distance);
    const float half = detector.pitch * static_cast<float>(subject.size.y) / 2 / detector.distance;
    return {frame.source, -1 * frame.axes[2], half * frame.axes[0], half * frame.axes[1]};
}

glm::dmat4 RayCaster::toTexels(const Frame& frame) const {
    glm::dmat4 matrix(0);
    for (int i = 0; i < 3; ++i) {
        const int stored = voxels_.order.axes[i];
        matrix[i][stored] = (voxels_.order.flips[i] ? -1 : 1) / frame.spacing[stored];
        matrix[3][stored] = static_cast<double>(frame.length(spaceAxes[stored])) / 2;
    }
    matrix[3][3] = 1;
    return matrix;
}

void RayCaster::prepareTexture(const Subject& subject, cudaStream_t stream) {
    const Reading& reading = subject.reading;
    const bool drr = reading.mode == Mode::drr;
    // A pose that was given turns the stored axes. Any other radiograph of a scan is taken in the patient's.
    const bool turned = drr && subject.state.radiological && !subject.state.radiography.position;
    const AxisOrder order = turned ? patientOrderOf(*subject.frame) : AxisOrder{};
    const View view = order.apply(reading.viewOf(subject.frame->tensor).channel(0));
    const Voxels voxels{subject.frame, view.data, order, drr,
                        drr && subject.state.radiography.hounsfield && !subject.error};
    if (std::exchange(voxels_, voxels) != voxels) shot_.reset();

    const auto spacingOf = [&](int i) { return static_cast<float>(subject.frame->spacing[order.axes[i]]); };
    // Fading to zero would wrap a CT, whose air is -1000, in a skin of water.
    const Edge edge = drr ? Edge::zero : Edge::clamp;
    const VolumeOptions options{{spacingOf(0), spacingOf(1), spacingOf(2)}, {}, {edge, edge, edge}, voxels.hounsfield};
    texture_ = nullptr;
    texture_ =
        textures_.get(voxels, subject.background, stream,
                      [view, options, owner = subject.frame](cudaStream_t in) { return Texture3D(view, options, in); });
}

}  // namespace cuscope::viewer
