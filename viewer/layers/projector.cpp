#include "viewer/layers/projector.hpp"

#include <chrono>
#include <cmath>
#include <thread>
#include <utility>

#include "kernels/src/tone.hpp"

namespace cuscope::viewer {
namespace {

float diagonalOf(const Texture3D& volume) { return length(volume.sampler().size * volume.spacing()); }

/// The eye starts in front of the patient, and turns about the head-to-foot axis. Gives the sides that it sees.
RayCamera cameraFor(const Orbit& orbit, const Content& source, float diagonal, Extent size, std::string& sides) {
    const Vec3 toEye{std::cos(orbit.pitch) * std::sin(orbit.yaw), -std::cos(orbit.pitch) * std::cos(orbit.yaw),
                     std::sin(orbit.pitch)};
    RayCamera camera = RayCamera::lookAt(orbit.distance * diagonal / 2 * toEye, {}, {0, 0, 1});
    if (source.orientation) {
        for (const Vec3 v : {-1 * camera.right, camera.right, -1 * camera.down, camera.down})
            sides += sideOf({v.x, v.y, v.z});
    }
    const float narrow = std::max(1.f, static_cast<float>(size.y) / static_cast<float>(size.x));
    const auto toVoxelAxes = [axes = source.orientation.value_or(patientFrame).axes](Vec3 v) {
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

RayShader shaderFor(const Scene& scene, const Texture3D& volume, Extent size, std::string& sides) {
    if (scene.mode == Mode::drr) return radiographOf(volume, scene.state.radiography, size);
    const float diagonal = diagonalOf(volume);
    const Marcher marcher(detail::Volume::of(volume),
                          cameraFor(scene.state.orbit, *scene.source, diagonal, size, sides), size, {.step = 0.5f});
    if (scene.mode == Mode::mip)
        return MaximumShader{marcher, static_cast<float>(scene.shown->extremes(scene.channel.value_or(0)).lo)};
    const Range visible = visibleRange(scene.display);
    if (scene.mode == Mode::iso) return IsosurfaceShader{marcher, static_cast<float>(visible.lo / 2 + visible.hi / 2)};

    // What is absorbed on the way dims every colour, so grey gets a brighter curve than in a slice.
    Display display = scene.display;
    display.gamma *= display.colormap == Colormap::grey ? 1.8f : 1;
    return EmissionShader(marcher, TransferFunction::ramp(display, 60 / diagonal));
}

/// About as many rays as the cores cast in a twentieth of a second.
int coarseBlockFor(Extent size) {
    const double rays = 6000.0 * std::max(1U, std::thread::hardware_concurrency());
    return static_cast<int>(std::ceil(std::sqrt(static_cast<double>(size.count()) / rays)));
}

}  // namespace

void Projector::project(Scene& scene, ScenePane& pane, Pace pace, cudaStream_t stream) {
    prepareTexture(scene, pane, stream);
    const Extent size{pane.region.width, pane.region.height};
    const RayShader shader = shaderFor(scene, texture_.value(), size, pane.sides);
    const bool coloured = scene.mode == Mode::volume || scene.mode == Mode::iso;
    const Display shading = coloured ? scene.display : Display{};
    const Shot shot{
        size,         scene.mode, scene.state.orbit, scene.state.radiography, visibleRange(shading), shading.colormap,
        shading.gamma};
    const Memory memory = pane.view.memory;

    if (shot_ != shot) {
        // A picture of the same size is overwritten in place, which spares the GPU an allocation each frame.
        if (const std::optional<Shot> last = std::exchange(shot_, std::nullopt); !last || last->size != size)
            pixels_ = engineFor(memory).allocate(4 * size.count());
        const int block = memory == Memory::host && pace == Pace::interactive ? coarseBlockFor(size) : 1;
        volumeEngineFor(memory).cast(shader, Target(pixels_.get(), size, memory), size, {.block = block}, stream);
        rowsDone_ = block == 1 ? size.y : 0;
        publish(size, coloured, scene, stream);
        if (block > 1) pixels_ = engineFor(memory).allocate(4 * size.count());
        shot_ = shot;
    } else if (rowsDone_ < size.y) {
        castSome(shader, size, pace);
        if (rowsDone_ == size.y) publish(size, coloured, scene, stream);
    }

    scene.raysVersion += version_;
    scene.unfinished |= rowsDone_ < size.y;
    if (radiograph_ && &pane == &scene.panes.front()) {
        scene.shown = radiograph_;
        scene.channel.reset();
        chooseDisplay(scene);
    }
    pane.samples = picture_;
    pane.view = picture_.view;
    pane.display = coloured ? Display(0, 255) : scene.display;
}

void Projector::prepareTexture(const Scene& scene, const ScenePane& pane, cudaStream_t stream) {
    const bool drr = scene.mode == Mode::drr;
    const bool isError = scene.comparison && !scene.sideBySide();
    const Voxels voxels{pane.samples.storage, pane.view.data, drr,
                        drr && scene.state.radiography.hounsfield && !isError};
    if (texture_ && voxels == voxels_) return;
    texture_.reset();
    shot_.reset();
    const auto [x, y, z] = scene.source->spacing;
    // Fading to zero would wrap a CT, whose air is -1000, in a skin of water.
    const Edge edge = drr ? Edge::zero : Edge::clamp;
    const Vec3 spacing{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
    texture_.emplace(pane.view, VolumeOptions{spacing, {}, {edge, edge, edge}, voxels.hounsfield}, stream);
    voxels_ = voxels;
}

/// Only the CPU leaves rows for later.
void Projector::castSome(const RayShader& shader, Extent size, Pace pace) {
    const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(40);
    const std::int64_t rows = 2 * std::max(1U, std::thread::hardware_concurrency());
    while (rowsDone_ < size.y && (pace == Pace::whole || std::chrono::steady_clock::now() < until)) {
        cpuVolumeEngine().cast(shader, Target(pixels_.get(), size, Memory::host), size, {rowsDone_, rows}, nullptr);
        rowsDone_ = std::min(size.y, rowsDone_ + rows);
    }
}

void Projector::publish(Extent size, bool coloured, const Scene& scene, cudaStream_t stream) {
    ++version_;
    const Memory memory = scene.panes.front().view.memory;
    picture_ = {View::packed(pixels_.get(), coloured ? Type::u8 : Type::f32, size, coloured ? 4 : 1, memory), pixels_};
    radiograph_.reset();
    if (scene.mode != Mode::drr) return;
    io::Decoded decoded;
    decoded.view = picture_.view;
    decoded.storage = pixels_;
    const auto content = std::make_shared<Content>(measure(std::move(decoded), stream));
    content->defaultRange = content->extremes();
    radiograph_ = content;
}

}  // namespace cuscope::viewer
