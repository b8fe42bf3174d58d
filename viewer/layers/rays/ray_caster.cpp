#include "viewer/layers/rays/ray_caster.hpp"

#include <chrono>
#include <cmath>
#include <thread>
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

RadiographShader radiographOf(const Texture3D& volume, const Radiography& r, Extent size) {
    const float diagonal = diagonalOf(volume);
    const float distance = r.distance.value_or(4 * diagonal);
    const float pitch = r.pitch.value_or(2 * diagonal / static_cast<float>(std::min(size.x, size.y))) / r.magnification;
    const glm::vec3 position = r.position.value_or(glm::vec3(0, 0, distance / 2));
    const Pose pose{{position.x, position.y, position.z}, {r.degrees.x, r.degrees.y, r.degrees.z}};
    return {Radiographer(detail::Volume::of(volume), {size, distance, pitch}), PoseFrame(pose, distance)};
}

RayShader shaderFor(const Subject& subject, Display display, const Texture3D& volume) {
    const Mode mode = subject.reading.mode;
    if (mode == Mode::drr) return radiographOf(volume, subject.state.radiography, subject.size);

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

/// About as many rays as the cores cast in a twentieth of a second.
int coarseBlockFor(Extent size) {
    const double rays = 6000.0 * std::max(1U, std::thread::hardware_concurrency());
    return static_cast<int>(std::ceil(std::sqrt(static_cast<double>(size.count()) / rays)));
}

}  // namespace

RayCamera patientCamera(const Orbit& orbit, float diagonal) {
    const Vec3 toEye{std::cos(orbit.pitch) * std::sin(orbit.yaw), -std::cos(orbit.pitch) * std::cos(orbit.yaw),
                     std::sin(orbit.pitch)};
    return RayCamera::lookAt(orbit.distance * diagonal / 2 * toEye, {}, {0, 0, 1});
}

bool RayCaster::cast(const Subject& subject, const Display& display, Pace pace, cudaStream_t stream) {
    prepareTexture(subject, stream);
    const Extent size = subject.size;
    const Mode mode = subject.reading.mode;
    const Memory memory = subject.frame->tensor.memory;
    const RayShader shader = shaderFor(subject, display, texture_.value());
    const auto publish = [&] {
        picture_ = {
            View::packed(pixels_.get(), isShaded(mode) ? Type::u8 : Type::f32, size, isShaded(mode) ? 4 : 1, memory),
            pixels_};
        return true;
    };

    const Display shading = isShaded(mode) ? display : Display{};
    const Shot shot{size,
                    mode,
                    subject.state.orbit,
                    subject.state.radiography,
                    visibleRange(shading),
                    shading.colormap,
                    shading.gamma,
                    shading.logarithmic};
    if (shot_ == shot) {
        if (!isUnfinished()) return false;
        castSome(shader, size, pace);
        return !isUnfinished() && publish();
    }

    // A picture of the same size is overwritten in place, which spares the GPU an allocation each frame.
    if (const std::optional<Shot> last = std::exchange(shot_, std::nullopt); !last || last->size != size)
        pixels_ = engineFor(memory).allocate(4 * size.count());
    const int block = memory == Memory::host && pace == Pace::interactive ? coarseBlockFor(size) : 1;
    volumeEngineFor(memory).cast(shader, Target(pixels_.get(), size, memory), size, {.block = block}, stream);
    rowsDone_ = block == 1 ? size.y : 0;
    publish();
    if (block > 1) pixels_ = engineFor(memory).allocate(4 * size.count());
    shot_ = shot;
    return true;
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
    if (texture_ && voxels == voxels_) return;

    texture_.reset();
    shot_.reset();
    const auto spacingOf = [&](int i) { return static_cast<float>(subject.frame->spacing[order.axes[i]]); };
    // Fading to zero would wrap a CT, whose air is -1000, in a skin of water.
    const Edge edge = drr ? Edge::zero : Edge::clamp;
    const Vec3 spacing{spacingOf(0), spacingOf(1), spacingOf(2)};
    texture_.emplace(view, VolumeOptions{spacing, {}, {edge, edge, edge}, voxels.hounsfield}, stream);
    voxels_ = voxels;
}

/// Only the CPU leaves rows for later.
void RayCaster::castSome(const RayShader& shader, Extent size, Pace pace) {
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(40);
    const std::int64_t rows = 2 * std::max(1U, std::thread::hardware_concurrency());
    while (rowsDone_ < size.y && (pace == Pace::whole || std::chrono::steady_clock::now() < until)) {
        cpuVolumeEngine().cast(shader, Target(pixels_.get(), size, Memory::host), size, {rowsDone_, rows}, nullptr);
        rowsDone_ = std::min(size.y, rowsDone_ + rows);
    }
}

}  // namespace cuscope::viewer
