#include "viewer/sources/depth.hpp"

namespace cuscope::viewer {

io::Colours coloursFor(Extent size, const Content& image, cudaStream_t stream) {
    const Engine& engine = image.engine();
    const Memory memory = image.view.memory;
    const auto ratio = [&](int axis) {
        return static_cast<double>(size[axis]) / static_cast<double>(image.view.size[axis]);
    };
    Display display = image.plainDisplay();
    display.alpha = Alpha::opaque;
    const std::shared_ptr<void> rgba = engine.allocate(4 * size.count());
    resample(image.view, Target(rgba.get(), size, memory), {0, 0, ratio(0), ratio(1) / ratio(0)}, display, stream);

    const std::shared_ptr<void> rgb = engine.allocate(3 * size.count());
    engine.pack({rgba.get(), Type::u8, {size.count()}, 3, {4, 0, 0, 1}, memory}, rgb.get(), stream);
    const View colours = View::packed(rgb.get(), Type::u8, {size.count()}, 3, memory);
    engine.probe(colours.crop(0, 0, 1, 1), stream);  // Waits, so that any stream may read them.
    return {colours, rgb};
}

Content unprojected(std::shared_ptr<const Content> depth, DepthOptions options, cudaStream_t stream) {
    const DepthCamera camera{options.intrinsics, options.scale.value_or(isFloat(depth->view.type) ? 1 : 0.001f)};
    const std::int64_t count = depth->view.size.count();
    const std::shared_ptr<void> storage = depth->engine().allocate(count * std::int64_t{sizeof(TexturedPoint)});
    unproject(depth->view, camera, {}, static_cast<TexturedPoint*>(storage.get()), stream);

    io::Decoded decoded;
    decoded.kind = Kind::points;
    decoded.view = {storage.get(),     Type::f32, {count}, 3, {sizeof(TexturedPoint), 0, 0, sizeof(float)},
                    depth->view.memory};
    decoded.storage = storage;
    if (depth->arrival && depth->range)
        decoded.range = {depth->range->lo * camera.scale, depth->range->hi * camera.scale};
    decoded.reading = "depth from " + depth->reading;
    Content points = measure(std::move(decoded), stream);
    points.note = depth->note;
    points.depth = std::move(depth);
    points.depthCamera = camera;
    return points;
}

ColorCamera registeredWith(const Content& points) { return {points.depthCamera.intrinsics, points.depth->view.size}; }

}  // namespace cuscope::viewer
