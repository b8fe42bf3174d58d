#include "viewer/layers/cloud_scene.hpp"

#include <glm/geometric.hpp>

#include "kernels/src/point_engine.hpp"
#include "viewer/layers/scene.hpp"

namespace cuscope::viewer {
namespace {

Ball ballAround(const Content& points) {
    const auto& [x, y, z, intensity] = points.statistics;
    const glm::dvec3 lo(points.box[0].lo, points.box[1].lo, points.box[2].lo);
    const glm::dvec3 hi(points.box[0].hi, points.box[1].hi, points.box[2].hi);
    const double radius = glm::distance(lo, hi) / 2;
    if (std::isnan(radius)) return {};
    // A depth camera's few farthest points would shrink the rest to a speck.
    if (points.depth) return {{x.mean, y.mean, z.mean}, 0.55 * z.mean};
    return {lo / 2.0 + hi / 2.0, radius > 0 ? std::clamp(radius, 1e-12, 1e12) : 1};
}

Ball steadied(const Scene& scene, const Ball& fitted) {
    if (!scene.source->arrival) return fitted;
    Ball ball{{}, 0};
    for (int axis = 0; axis < 3; ++axis) {
        const Range reach{fitted.centre[axis] - fitted.radius, fitted.centre[axis] + fitted.radius};
        const auto [lo, hi] = scene.steadied(Steadier::Subject::pointAxis, axis, reach);
        ball.centre[axis] = lo / 2 + hi / 2;
        ball.radius = std::max({ball.radius, hi / 2 - lo / 2, fitted.radius});
    }
    return ball;
}

/// The eye starts on the side of -y if z is up, and otherwise where a camera with that up would be.
RayCamera cameraFor(const CloudScene& cloud, const ViewState& state, Extent size) {
    const Vec3 up = cloud.upward();
    const Vec3 front = cloud.upAxis() == 2 ? Vec3{0, -1, 0} : Vec3{0, 0, up.x + up.y};
    const auto [yaw, pitch, distance] = state.cloud.orbit;
    const Vec3 toEye =
        std::cos(pitch) * (std::cos(yaw) * front + std::sin(yaw) * cross(up, front)) + std::sin(pitch) * up;
    const auto radius = static_cast<float>(cloud.ball.radius);
    const Vec3 target = radius * Vec3{state.cloud.pan.x, state.cloud.pan.y, state.cloud.pan.z};
    RayCamera camera = RayCamera::lookAt(toEye, {}, up);
    camera.eye = target + radius * distance * toEye;
    const float narrow = std::max(1.f, static_cast<float>(size.y) / static_cast<float>(size.x));
    return {camera.eye, camera.forward, narrow * camera.right, narrow * camera.down};
}

Range rangeFor(const Content& points, const CloudScene& cloud) {
    if (cloud.colour == PointColour::intensity) return points.extremes(3);
    if (const Range heights = points.box[cloud.upAxis()]; cloud.colour == PointColour::height) {
        return heights.lo < heights.hi ? heights : points.extremes(cloud.upAxis());
    }
    if (points.depth) return points.extremes(2);
    const double middle = glm::length(cloud.ball.centre);
    return {std::max(0.0, middle - cloud.ball.radius), middle + cloud.ball.radius};
}

/// The colour pane follows the depth pane's pan and zoom.
void composeImages(Scene& scene, const std::shared_ptr<const Content>& image) {
    Scene flat{scene.state, {image ? std::max<std::int64_t>(scene.size.x / 2, 1) : scene.size.x, scene.size.y}};
    flat.state.colormap = scene.state.colormap.value_or(scene.source->colormap.value_or(Colormap::turbo));
    flat.source = scene.source->depth;
    flat.steadier = scene.steadier;
    compose(flat, nullptr, nullptr);
    if (image && scene.size.x > 1) {
        const double ratio = static_cast<double>(image->view.size.x) / static_cast<double>(flat.source->view.size.x);
        ScenePane pane{
            {image->view, image->plainDisplay(), {}, {flat.size.x, 0, scene.size.x - flat.size.x, scene.size.y}},
            {image->view, image->storage}};
        pane.content = image;
        pane.aim(flat.camera.centre * ratio, flat.camera.zoom / ratio);
        flat.panes.push_back(pane);
    }
    flat.state = scene.state;
    flat.size = scene.size;
    flat.image = image;
    flat.problem = scene.problem;
    flat.isDepth = true;
    scene = flat;
}

}  // namespace

Vec3 CloudScene::positionOf(std::int64_t index, cudaStream_t stream) const {
    const Array point = engineFor(reader.points.memory).probe(reader.points.crop(index, 0, 1, 1), stream);
    CloudReader onHost = reader;
    onHost.points = point.view;
    return onHost.position(0);
}

std::optional<std::int64_t> CloudScene::pick(glm::dvec2 pixel, Extent size, cudaStream_t stream) const {
    if (reader.points.size.x == 0) return std::nullopt;
    const PointSearch search{reader,
                             {camera, size},
                             style.nearest,
                             static_cast<float>(pixel.x),
                             static_cast<float>(pixel.y),
                             static_cast<float>(style.size) / 2 + 2};
    const std::int64_t index = pointEngineFor(reader.points.memory).run(search, stream);
    return index >= 0 ? std::optional(index) : std::nullopt;
}

bool hasColouring(const Scene& scene, PointColour colour) {
    const Content& points = *scene.source;
    if (colour == PointColour::rgb) return points.colours || (points.depth && scene.image);
    return points.depth ? colour == PointColour::distance
                        : colour != PointColour::intensity || points.view.channels == 4;
}

void composeCloud(Scene& scene) {
    const Content& points = *scene.source;
    const ViewState& state = scene.state;
    if (const std::shared_ptr<const Content>& image = scene.image; image && points.depth) {
        const Extent depth = points.depth->view.size;
        const Extent colours = image->view.size;
        if (image->kind != Kind::image || colours.z != 1 ||
            std::abs(colours.x * depth.y - colours.y * depth.x) > colours.x) {
            throw InputError("the colour image must be registered with the depth image, and so have its proportions");
        }
        if (image->view.memory != points.view.memory)
            throw MachineError("the depth and the colours do not both fit the GPU");
    }
    if (points.depth && state.cloud.flat) return composeImages(scene, scene.image);

    CloudScene& cloud = scene.cloud.emplace();
    scene.shown = scene.source;
    scene.position.z =
        std::clamp<std::int64_t>(state.position[2].value_or(state.slice.value_or(0)), 0, points.view.size.z - 1);
    cloud.ball = state.cloud.ball.value_or(steadied(scene, ballAround(points)));
    cloud.reader = {points.view.slice(scene.position.z),
                    {cloud.ball.centre.x, cloud.ball.centre.y, cloud.ball.centre.z}};
    cloud.up = state.cloud.up.value_or(points.depth ? 1 : 0);
    cloud.camera = cameraFor(cloud, state, scene.size);
    const std::int64_t count = points.view.size.x;
    cloud.style = {state.cloud.size.value_or(count < 20'000      ? 4
                                             : count < 2'000'000 ? 2
                                                                 : 1),
                   static_cast<float>(cloud.ball.radius) * state.cloud.orbit.distance / 100};

    for (const PointColour colour : {PointColour::distance, PointColour::height, PointColour::intensity,
                                     PointColour::rgb, state.cloud.colour.value_or(PointColour::rgb)}) {
        const ChannelStatistics& values = points.statistics[colour == PointColour::height ? cloud.upAxis() : 3];
        const bool constant =
            (colour == PointColour::height || colour == PointColour::intensity) && values.min == values.max;
        if (hasColouring(scene, colour) && (!constant || colour == state.cloud.colour)) cloud.colour = colour;
    }
    cloud.style.eyeDome = state.cloud.eyeDome.value_or(cloud.colour != PointColour::rgb) ? 40 : 0;
    const int colouring = 3 * static_cast<int>(cloud.colour) + cloud.upAxis();
    const Range fitted = scene.steadied(Steadier::Subject::pointColour, colouring, rangeFor(points, cloud));
    scene.range = state.range.value_or(points.range.value_or(fitted));
    scene.display = scene.range;
    scene.display.exposure = state.exposure;
    scene.display.offset = state.offset;
    scene.display.gamma = state.gamma;
    scene.display.colormap = state.colormap.value_or(points.colormap.value_or(Colormap::turbo));
}

void paintPoints(const Scene& scene, const std::optional<io::Colours>& colours, ColoredPoint* out,
                 cudaStream_t stream) {
    const CloudScene& cloud = scene.cloud.value();
    const auto* rgb = static_cast<const std::uint8_t*>(colours ? colours->view.data : nullptr);
    Range range = visibleRange(scene.display);
    if (cloud.colour == PointColour::height && cloud.upward()[cloud.upAxis()] < 0) std::swap(range.lo, range.hi);
    const PointColour colour =
        cloud.colour == PointColour::rgb && rgb == nullptr ? PointColour::distance : cloud.colour;
    pointEngineFor(cloud.reader.points.memory)
        .run(PointPainting{cloud.reader, colour, rgb, cloud.upAxis(), range, Tone(scene.display), out}, stream);
}

}  // namespace cuscope::viewer
