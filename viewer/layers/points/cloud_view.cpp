#include "viewer/layers/points/cloud_view.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/src/point_engine.hpp"
#include "viewer/sources/cloud.hpp"

namespace cuscope::viewer {
namespace {

/// Its radius is 0 or NaN if the points have no extent.
BoundingSphere sphereAround(const Frame& points) {
    const glm::dvec3 lo(points.box[0].lo, points.box[1].lo, points.box[2].lo);
    const glm::dvec3 hi(points.box[0].hi, points.box[1].hi, points.box[2].hi);
    const glm::dvec3 mean(points.statistics[0].mean, points.statistics[1].mean, points.statistics[2].mean);
    // A depth camera's few farthest points would shrink the rest to a speck.
    if (points.depthImage) return {mean, 0.55 * mean.z};
    return {lo / 2.0 + hi / 2.0, glm::distance(lo, hi) / 2};
}

/// They meet, and neither is a speck in the other.
bool overlap(const BoundingSphere& a, const BoundingSphere& b) {
    const auto [smaller, larger] = std::minmax(a.radius, b.radius);
    return glm::distance(a.centre, b.centre) < a.radius + b.radius && larger < 8 * smaller;
}

/// The eye starts on the side of -y if z is up, and otherwise where a camera with that up would be.
RayCamera cameraFor(const CloudView& cloud, const CloudState& state, Extent size) {
    const Vec3 up = cloud.upward();
    const Vec3 front = cloud.upAxis() == 2 ? Vec3{0, -1, 0} : Vec3{0, 0, up.x + up.y};
    const auto [yaw, pitch, distance] = state.orbit;
    const Vec3 toEye =
        std::cos(pitch) * (std::cos(yaw) * front + std::sin(yaw) * cross(up, front)) + std::sin(pitch) * up;
    const auto radius = static_cast<float>(cloud.framing.sphere.radius);
    const Vec3 target = radius * Vec3{state.pan.x, state.pan.y, state.pan.z};

    const RayCamera camera = RayCamera::lookAt(toEye, {}, up);
    const float narrow = std::max(1.f, static_cast<float>(size.y) / static_cast<float>(size.x));
    return {target + radius * distance * toEye, camera.forward, narrow * camera.right, narrow * camera.down};
}

/// The user's choice, or else the most telling that the cloud has.
PointColour colouringFor(const Subject& subject, int upAxis) {
    const std::optional<PointColour> chosen = subject.state.cloud.colour;
    if (chosen && hasColouring(subject, *chosen)) return *chosen;
    const auto varies = [&](int c) { return subject.frame->statistics[c].min != subject.frame->statistics[c].max; };
    if (hasColouring(subject, PointColour::rgb)) return PointColour::rgb;
    if (hasColouring(subject, PointColour::intensity) && varies(3)) return PointColour::intensity;
    return hasColouring(subject, PointColour::height) && varies(upAxis) ? PointColour::height : PointColour::distance;
}

Range rangeFor(const Frame& points, const CloudView& cloud, const BoundingSphere& own) {
    if (cloud.colour == PointColour::intensity) return points.extremes({3});
    if (const Range heights = points.box[cloud.upAxis()]; cloud.colour == PointColour::height)
        return heights.lo < heights.hi ? heights : points.extremes({cloud.upAxis()});
    if (points.depthImage) return points.extremes({2});
    const double middle = glm::length(own.centre);
    const Range distances{std::max(0.0, middle - own.radius), middle + own.radius};
    return distances.lo < distances.hi && std::isfinite(distances.hi) ? distances : Range{};
}

}  // namespace

bool hasColouring(const Subject& subject, PointColour colour) {
    const Frame& points = *subject.frame;
    if (colour == PointColour::rgb && subject.labels) return true;
    if (colour == PointColour::rgb)
        return points.depthImage ? subject.colourImage != nullptr : points.colours != nullptr;
    return points.depthImage ? colour == PointColour::distance
                             : colour != PointColour::intensity || hasIntensity(points);
}

CloudView::CloudView(const Subject& subject) {
    const Frame& points = *subject.frame;
    const CloudState& state = subject.state.cloud;
    BoundingSphere own = sphereAround(points);
    isSettled = own.radius > 0;
    own = {std::isnan(own.radius) ? glm::dvec3(0) : own.centre, isSettled ? std::clamp(own.radius, 1e-12, 1e12) : 1};

    // The camera stays in the world for the frames of one source, and for clouds that lie in the same place.
    framing = {own, points.box};
    if (const std::optional<CloudFraming>& held = state.framing;
        held &&
        (held->source == subject.source || subject.playing || subject.linkedDisplay || overlap(held->sphere, own))) {
        framing = *held;
        isSettled = true;
    }
    framing.source = subject.source;
    // An empty box has NaNs, and would never be equal to itself.
    for (Range& side : framing.box) side = std::isnan(side.lo) ? Range{0, 0} : side;

    const glm::dvec3 centre = framing.sphere.centre;
    reader = {subject.reading.viewOf(points.tensor), {centre.x, centre.y, centre.z}};
    if (points.isEmpty()) reader.points.size.x = 0;
    up = state.up.value_or(points.depthImage ? 1 : 0);
    camera = cameraFor(*this, state, subject.size);
    colour = colouringFor(subject, upAxis());
    fitted = rangeFor(points, *this, own);

    const std::int64_t count = reader.points.size.x;
    style.size = state.size.value_or(count < 20'000 ? 4 : count < 2'000'000 ? 2 : 1);
    style.nearest = static_cast<float>(framing.sphere.radius) * state.orbit.distance / 100;
    style.eyeDome = state.eyeDome.value_or(colour != PointColour::rgb || subject.labels) ? 40 : 0;
}

glm::mat4 CloudView::toClip(Extent size) const {
    const auto row = [&](Vec3 v) { return glm::vec4(v.x, v.y, v.z, -dot(v, camera.eye)); };
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    const glm::vec4 depth = row(camera.forward);
    return glm::transpose(glm::mat4(row(1 / (aspect * dot(camera.right, camera.right)) * camera.right),
                                    row(-1 / dot(camera.down, camera.down) * camera.down),
                                    depth - glm::vec4(0, 0, 0, 2 * style.nearest), depth));
}

std::optional<std::int64_t> CloudView::pick(glm::dvec2 pixel, Extent size, cudaStream_t stream) const {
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

glm::dvec2 CloudView::pixelOf(std::int64_t point, Extent size, cudaStream_t stream) const {
    const Array coordinates = engineFor(reader.points.memory).probe(reader.points.crop(point, 0, 1, 1), stream);
    CloudReader onHost = reader;
    onHost.points = coordinates.view;
    const Vec3 at = PointProjection(camera, size)(onHost.position(0));
    return {at.x, at.y};
}

}  // namespace cuscope::viewer
