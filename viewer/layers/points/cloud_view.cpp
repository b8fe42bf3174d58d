#include "viewer/layers/points/cloud_view.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

#include "kernels/src/point_engine.hpp"
#include "viewer/layers/top/top_layer.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/sources/cloud.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

using Box = std::array<Range, 3>;

glm::dmat4 worldOf(const Frame& frame, std::int64_t item) {
    if (frame.kind() == Kind::points) return frame.transformOf(item);
    return frame.transformOf(item) * glm::translate(voxelsToWorld(frame), glm::dvec3(-0.5));
}

/// Widens a box of the world, which begins as NaN, to hold a frame.
void include(Box& box, const Frame& frame, const glm::dmat4& toWorld) {
    for (int corner = 0; corner < 8; ++corner) {
        glm::dvec4 place(1);
        for (int axis = 0; axis < 3; ++axis) {
            const Range side = frame.kind() == Kind::points
                                   ? frame.box[axis]
                                   : Range{0, static_cast<double>(frame.length(spaceAxes[axis]))};
            place[axis] = (corner >> axis & 1) == 0 ? side.lo : side.hi;
        }
        place = toWorld * place;
        for (int axis = 0; axis < 3; ++axis)
            box[axis] = {std::fmin(box[axis].lo, place[axis]), std::fmax(box[axis].hi, place[axis])};
    }
}

Box boxOf(const Frame& frame, const glm::dmat4& toWorld) {
    Box box;
    box.fill({NAN, NAN});
    include(box, frame, toWorld);
    return box;
}

/// Its radius is 0 or NaN if the box has no extent.
BoundingSphere sphereAround(const Box& box) {
    const glm::dvec3 lo(box[0].lo, box[1].lo, box[2].lo);
    const glm::dvec3 hi(box[0].hi, box[1].hi, box[2].hi);
    return {lo / 2.0 + hi / 2.0, glm::distance(lo, hi) / 2};
}

CloudFraming framingOf(const Subject& subject, const glm::dmat4& toWorld) {
    const Frame& own = *subject.frame;
    CloudFraming framing{.box = boxOf(own, toWorld), .source = subject.source};
    std::uint64_t digest = 0;
    for (const auto& [id, frame] : subject.company) {
        if (id != subject.source) include(framing.box, *frame, worldOf(*frame, 0));
        digest = (digest + id) * 0x9e3779b97f4a7c15ULL;
    }
    framing.sphere = sphereAround(framing.box);
    if (!subject.company.empty()) {
        framing.source = -1 - static_cast<SourceId>(digest >> 2);
    } else if (own.depthImage) {
        // A depth camera's few farthest points would shrink the rest to a speck.
        const glm::dvec4 mean(own.statistics[0].mean, own.statistics[1].mean, own.statistics[2].mean, 1);
        framing.sphere = {toWorld * mean, 0.55 * mean.z};
    }
    return framing;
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

/// The column of the points that the user has chosen to colour them by.
std::optional<std::int64_t> columnOf(const Subject& subject) {
    const std::optional<double> column = subject.style.number("points.column");
    return column ? std::optional(std::min<std::int64_t>(std::llround(*column), subject.frame->channels() - 1))
                  : std::nullopt;
}

/// The user's choice, or else the most telling that the cloud has.
PointColour colouringFor(const Subject& subject, int upAxis) {
    const std::optional<PointColour> chosen = subject.state.cloud.colour;
    if (chosen && hasColouring(subject, *chosen)) return *chosen;
    const auto varies = [&](int c) { return subject.frame->statistics[c].min != subject.frame->statistics[c].max; };
    if (hasColouring(subject, PointColour::values)) return PointColour::values;
    if (subject.style.word("points.color") != "auto" && hasColouring(subject, PointColour::plain))
        return PointColour::plain;
    if (hasColouring(subject, PointColour::rgb)) return PointColour::rgb;
    if (hasColouring(subject, PointColour::plain)) return PointColour::plain;
    if (hasColouring(subject, PointColour::intensity) && varies(3)) return PointColour::intensity;
    return hasColouring(subject, PointColour::height) && varies(upAxis) ? PointColour::height : PointColour::distance;
}

Range rangeFor(const Subject& subject, const CloudView& cloud) {
    const Frame& points = *subject.frame;
    if (cloud.colour == PointColour::values)
        return columnOf(subject) ? points.extremes({*columnOf(subject)}) : points.valueRange;
    if (cloud.colour == PointColour::intensity) return points.extremes({3});
    if (const Range heights = boxOf(points, cloud.toWorld)[cloud.upAxis()]; cloud.colour == PointColour::height)
        return heights.lo < heights.hi ? heights : points.extremes({cloud.upAxis()});
    if (points.depthImage) return points.extremes({2});
    const BoundingSphere own = sphereAround(points.box);
    const double middle = glm::length(own.centre);
    const double radius = own.radius > 0 ? std::clamp(own.radius, 1e-12, 1e12) : 1;
    const Range distances{std::max(0.0, middle - radius), middle + radius};
    return distances.lo < distances.hi && std::isfinite(distances.hi) ? distances : Range{};
}

}  // namespace

bool hasColouring(const Subject& subject, PointColour colour) {
    const Frame& points = *subject.frame;
    if (colour == PointColour::values) return points.values || columnOf(subject);
    if (colour == PointColour::plain)
        return points.faces || !subject.company.empty() || subject.style.word("points.color") != "auto";
    if (colour == PointColour::rgb && subject.labels) return true;
    if (colour == PointColour::rgb)
        return points.depthImage ? subject.colourImage != nullptr : points.colours != nullptr;
    return points.depthImage ? colour == PointColour::distance
                             : colour != PointColour::intensity || hasIntensity(points);
}

Numbers facesOf(const Subject& subject) {
    const Frame& frame = *subject.frame;
    if (!frame.faces || subject.style.word("mesh.shading") == "points") return {};
    return Numbers(itemOf(frame, &Part::faces, itemAt(frame, subject.reading.position)));
}

Rgba8 colourInCompany(const Subject& subject) {
    const auto own = std::ranges::find(subject.company, subject.source, [](const auto& each) { return each.first; });
    return subject.company.empty() ? rgba8(205, 210, 220)
                                   : over(labelColour(2 + (own - subject.company.begin())), rgba8(255, 255, 255), 0.8f);
}

Tensor valuesOf(const Subject& subject, PointColour colour) {
    const Frame& frame = *subject.frame;
    const std::optional<std::int64_t> column = colour == PointColour::intensity ? 3 : columnOf(subject);
    if (!column) return itemOf(frame, &Part::values, itemAt(frame, subject.reading.position));
    const View points = subject.reading.viewOf(narrowed(frame.tensor, frame.axes.find("c").value(), *column));
    return {points.data, points.type, {points.size.x}, {points.strides.x}, points.memory};
}

CloudView::CloudView(const Subject& subject)
    : toWorld(worldOf(*subject.frame, itemAt(*subject.frame, subject.reading.position))) {
    const Frame& points = *subject.frame;
    const CloudState& state = subject.state.cloud;
    framing = framingOf(subject, toWorld);
    BoundingSphere& own = framing.sphere;
    isSettled = own.radius > 0;
    own = {std::isnan(own.radius) ? glm::dvec3(0) : own.centre, isSettled ? std::clamp(own.radius, 1e-12, 1e12) : 1};

    // The camera stays in the world for the frames of one source, and for clouds that lie in the same place.
    if (const std::optional<CloudFraming>& held = state.framing;
        held &&
        (held->source == framing.source || subject.isGuest ||
         (subject.company.empty() && (subject.playing || subject.linkedDisplay || overlap(held->sphere, own))))) {
        framing = {held->sphere, held->box, framing.source};
        isSettled = true;
    }
    // An empty box has NaNs, and would never be equal to itself.
    for (Range& side : framing.box) side = std::isnan(side.lo) ? Range{0, 0} : side;

    toScene = glm::translate(glm::dmat4(1), -framing.sphere.centre) * toWorld;
    reader = {subject.reading.viewOf(points.tensor), affineOf(toScene)};
    if (points.isEmpty() || points.kind() != Kind::points) reader.points.size.x = 0;
    up = state.up.value_or(points.depthImage ? 1 : 0);
    camera = cameraFor(*this, state, subject.size);
    style.nearest = static_cast<float>(framing.sphere.radius) * state.orbit.distance / 100;
    if (points.kind() == Kind::points) {
        colour = colouringFor(subject, upAxis());
        fitted = rangeFor(subject, *this);
    }

    const std::int64_t count = reader.points.size.x;
    const bool isCloud = points.kind() == Kind::points && facesOf(subject).rows() == 0;
    style.size = state.size.value_or(count < 20'000 ? 4 : count < 2'000'000 ? 2 : 1);
    style.eyeDome = state.eyeDome.value_or(isCloud && (colour != PointColour::rgb || subject.labels)) ? 40 : 0;
}

glm::mat4 CloudView::toClip(Extent size) const {
    const auto row = [&](Vec3 v) { return glm::vec4(v.x, v.y, v.z, -dot(v, camera.eye)); };
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    const glm::vec4 depth = row(camera.forward);
    return glm::transpose(glm::mat4(row(1 / (aspect * dot(camera.right, camera.right)) * camera.right),
                                    row(-1 / dot(camera.down, camera.down) * camera.down),
                                    depth - glm::vec4(0, 0, 0, 2 * style.nearest), depth));
}

Nearest CloudView::pick(glm::dvec2 pixel, Extent size, const Numbers& faces, cudaStream_t stream) const {
    const std::int64_t count = reader.points.size.x;
    if (count == 0) return {};
    const Vec3 at{static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
    const Memory memory = reader.points.memory;
    if (faces.rows() > 0)
        return layerEngineFor(memory).run(
            FaceSearch{{}, {nullptr, count, faces}, reader, {camera, size}, style.nearest, at}, stream);
    return pointEngineFor(memory).run(
        PointSearch{{}, reader, {camera, size}, style.nearest, at.x, at.y, static_cast<float>(style.size) / 2 + 2},
        stream);
}

glm::dvec3 CloudView::positionOf(std::int64_t point, cudaStream_t stream) const {
    const Probe coordinates(reader.points.crop(point, 0, 1, 1), stream);
    return toWorld * glm::dvec4(coordinates.real(0), coordinates.real(1), coordinates.real(2), 1);
}

glm::dvec2 CloudView::pixelOf(std::int64_t point, Extent size, cudaStream_t stream) const {
    const glm::vec3 inScene = positionOf(point, stream) - framing.sphere.centre;
    const Vec3 at = PointProjection(camera, size)({inScene.x, inScene.y, inScene.z});
    return at.z >= style.nearest ? glm::dvec2(at.x, at.y) : glm::dvec2(NAN);
}

}  // namespace cuscope::viewer
