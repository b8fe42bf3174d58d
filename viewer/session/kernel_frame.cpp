#include "viewer/session/kernel_frame.hpp"

#include "kernels/src/volume_engine.hpp"
#include "viewer/sources/depth.hpp"

namespace cuscope::viewer {
namespace {

void splatScene(const Scene& scene, const Target& target, cudaStream_t stream) {
    const CloudScene& cloud = scene.cloud.value();
    std::optional<io::Colours> colours = scene.source->colours;
    if (scene.source->depth && cloud.colour == PointColour::rgb)
        colours = coloursFor(scene.source->depth->view.size, *scene.image, stream);
    const std::int64_t count = cloud.reader.points.size.x;
    const Engine& engine = engineFor(target.memory);
    const std::shared_ptr<void> vertices = engine.allocate((count + 1) * std::int64_t{sizeof(ColoredPoint)});
    const std::shared_ptr<void> keys = engine.allocate(8 * scene.size.count());
    if (count > 0) paintPoints(scene, colours, static_cast<ColoredPoint*>(vertices.get()), stream);
    splat(static_cast<const ColoredPoint*>(vertices.get()), count, cloud.camera, cloud.style,
          static_cast<std::uint64_t*>(keys.get()), target, stream);
}

}  // namespace

void paintPanes(const Scene& scene, const Target& target, Rgba8 background, cudaStream_t stream) {
    for (const ScenePane& laidOut : scene.panes) {
        Painting pane = laidOut;
        pane.background = background;
        engineFor(pane.view.memory).render(pane, target, stream);
        if (!laidOut.labels) continue;
        pane.view = scene.mode == Mode::grid ? *laidOut.labels : laidOut.labels->slice(laidOut.firstSlice);
        volumeEngineFor(pane.view.memory).overlay(pane, scene.labelStyle, target, stream);
    }
}

Array kernelFrame(const Scene& scene, cudaStream_t stream) {
    const Memory memory = scene.cloud ? scene.source->view.memory : scene.panes.front().view.memory;
    const Engine& engine = engineFor(memory);
    const std::shared_ptr<void> pixels = engine.allocate(4 * scene.size.count());
    const Target target(pixels.get(), scene.size, memory);
    scene.cloud ? splatScene(scene, target, stream) : paintPanes(scene, target, 0, stream);
    const Array frame{View::packed(pixels.get(), Type::u8, scene.size, 4, memory), pixels};
    return memory == Memory::host ? frame : engine.probe(frame.view, stream);
}

}  // namespace cuscope::viewer
