// A cloud: as GL_POINTS, or through the CUDA rasterizer where that is faster or there is no GL.
#include <fmt/format.h>

#include <algorithm>

#include "kernels/src/point_engine.hpp"
#include "kernels/src/volume_engine.hpp"
#include "viewer/base/names.hpp"
#include "viewer/layers/kinds.hpp"
#include "viewer/layers/points/cloud_view.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/sources/cloud.hpp"

namespace cuscope::viewer {
namespace {

/// On a GPU, a cloud of this many points is drawn faster by the CUDA rasterizer than as GL_POINTS.
constexpr std::int64_t splatsFrom = 30'000;

class PointsLayer final : public Layer {
public:
    bool prepare(const Drawing& drawing, std::optional<glm::dvec2>, cudaStream_t stream) override {
        const Subject& s = subject();
        const Display& d = display();
        const Colouring colouring{s.frame,
                                  s.colourImage,
                                  s.labels ? s.labels->part : nullptr,
                                  points().data,
                                  cloud_->framing.sphere.centre,
                                  cloud_->up,
                                  cloud_->colour,
                                  visibleRange(d),
                                  d.colormap,
                                  d.gamma,
                                  d.logarithmic};
        if (colouring_ != colouring) {
            colouring_.reset();
            version_ = newVersion();
            vertices_.reset();
            colours_ = s.labels && cloud_->colour == PointColour::rgb && points().size.x > 0 ? labelColours(stream)
                                                                                             : s.frame->colours;
            colouring_ = colouring;
        }

        const bool splats = !drawing.withGl || (points().memory == Memory::device && !isTextured() &&
                                                s.state.cloud.splats.value_or(points().size.x >= splatsFrom));
        if (splats) prepareSplats(stream);
        geometry_.reset();
        if (drawing.withGl) geometry_ = geometryFor(splats);
        return false;
    }

    /// This is called only where there is no GL, and there each pane has a target of its own.
    void paint(const Target& target, Rect, Rgba8, cudaStream_t stream) const override { splatInto(target, stream); }

    const Geometry* geometry() const override { return geometry_ ? &*geometry_ : nullptr; }

    std::vector<Overlay::Line> guides() const override {
        return subject().state.cloud.guides ? cloud_->guideLinesIn(subject().size) : std::vector<Overlay::Line>{};
    }

    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const override {
        const Subject& s = subject();
        if (points().size.x == 0)
            overlay.labels.push_back(
                {glm::dvec2(s.size.x, s.size.y) / 2.0, {0.5, 0.5}, {{"The cloud has no points", dimColour}}});
        const std::optional<std::int64_t> point = cursor ? cloud_->pick(*cursor, s.size, stream) : std::nullopt;
        if (!point) return;
        overlay.rings.push_back(cloud_->pixelOf(*point, s.size, stream));
        Index element = s.reading.position;
        if (const std::optional<std::size_t> axis = s.reading.axes.find("p")) element[*axis] = *point;
        describeTexel(overlay, s, element, stream);
    }

    std::vector<Control> controls() const override {
        std::vector<std::string_view> colourings;
        for (std::size_t i = 0; i < pointColourNames.size(); ++i) {
            if (hasColouring(subject(), static_cast<PointColour>(i))) colourings.push_back(pointColourNames[i]);
        }
        return {
            Control::choice("Colour by", Action("point-colour"), wordFor(cloud_->colour, pointColourNames), colourings),
            Control::choice("Up", Action("up"), upNames.at(cloud_->up), {upNames.begin(), upNames.end()}),
            Control::slider("Size", Action("point-size"), cloud_->style.size, 1, largestPoint),
            Control::toggle("Eye-dome lighting", Action("eye-dome"), cloud_->style.eyeDome > 0),
            Control::toggle("Axes, and a grid of " + brief(cloud_->gridStep()), Action("guides"),
                            subject().state.cloud.guides)};
    }

    bool mapsValues() const override { return cloud_->colour != PointColour::rgb; }

    void drag(PaneState& state, const Drag& drag) const override {
        if (drag.button == Button::left) return state.cloud.orbit.turn(heights(drag.distance));
        state.cloud.pan -= state.cloud.orbit.distance * sideways(drag.distance);
    }

    /// What is under the cursor, at the depth that the eye circles, stays there.
    void zoom(PaneState& state, double factor, std::optional<glm::dvec2> cursor) const override {
        const float before = state.cloud.orbit.distance;
        state.cloud.orbit.zoom(factor, 0.001f);
        const glm::dvec2 middle = glm::dvec2(subject().size.x, subject().size.y) / 2.0;
        state.cloud.pan += (before - state.cloud.orbit.distance) * sideways(cursor.value_or(middle) - middle);
    }

    void normalize(PaneState& state) const override { state.display.range.reset(); }
    void toggleGuides(PaneState& state) const override { state.cloud.guides = !state.cloud.guides; }
    void stepUpAxis(PaneState& state) const override { state.cloud.up = cycled(cloud_->up, 1, upNames.size()); }

    void stepStrength(PaneState& state, int steps) const override {
        state.cloud.size = std::clamp(cloud_->style.size + steps, 1, largestPoint);
    }

    bool stepMode(PaneState& state, int steps) const override {
        PointColour colour = cloud_->colour;
        do {
            colour = cycled(colour, steps, pointColourNames.size());
        } while (!hasColouring(subject(), colour));
        state.cloud.colour = colour;
        state.display.releaseRange();
        return true;
    }

    void remember(PaneState& state) const override {
        if (cloud_->isSettled) state.cloud.framing = cloud_->framing;
    }

    void lead(PaneState& follower) const override {
        follower.cloud.framing = cloud_->framing;
        follower.cloud.up = cloud_->up;
        follower.cloud.colour = cloud_->colour;
        follower.cloud.size = cloud_->style.size;
    }

private:
    /// All that the vertices depend on.
    struct Colouring {
        FramePtr frame;
        FramePtr image;
        std::shared_ptr<const Part> labels;
        const void* first;
        glm::dvec3 centre;
        int up;
        PointColour colour;
        Range range;
        Colormap colormap;
        float gamma;
        bool logarithmic;

        friend bool operator==(const Colouring&, const Colouring&) = default;
    };

    void frame() override {
        cloud_.emplace(subject());
        shade(subject().frame->range.value_or(cloud_->fitted),
              fmt::format("{} {}", wordFor(cloud_->colour, pointColourNames), cloud_->upAxis()), Colormap::turbo);
    }

    const View& points() const { return cloud_->reader.points; }

    bool isTextured() const { return subject().frame->depthImage && !subject().labels; }

    /// Each point has the colour of its label, and one with none is grey.
    std::shared_ptr<const Part> labelColours(cudaStream_t stream) const {
        const Subject& s = subject();
        const Extent size{points().size.x};
        const std::shared_ptr<void> pixels = s.frame->engine().allocate(4 * size.x);
        const Target row(pixels.get(), size, points().memory);
        paintBackground(row, {0, 0, size.x, 1}, rgba8(110, 114, 122), stream);
        volumeEngineFor(row.memory)
            .overlay({s.reading.viewOf(s.labels->ids).channel(0), {}, {}, {0, 0, size.x, 1}}, s.labels->styled({1, 0}),
                     row, stream);
        return std::make_shared<Part>(withoutAlpha(row, stream));
    }

    /// Where some pixels from the middle of the pane lie in the world, at a distance of 1 from the eye.
    glm::vec3 sideways(glm::dvec2 pixels) const {
        const Vec3 offset = 2 * (heights(pixels).x * cloud_->camera.right + heights(pixels).y * cloud_->camera.down);
        return {offset.x, offset.y, offset.z};
    }

    void writeVertices(const Part* colours, void* out, cudaStream_t stream) const {
        const auto* rgb = static_cast<const std::uint8_t*>(colours != nullptr ? colours->tensor.data : nullptr);
        Range range = visibleRange(display());
        if (cloud_->colour == PointColour::height && cloud_->upward()[cloud_->upAxis()] < 0)
            std::swap(range.lo, range.hi);
        pointEngineFor(points().memory)
            .run(PointPainting{cloud_->reader, cloud_->colour, rgb, cloud_->upAxis(), range, Tone(display()),
                               static_cast<ColoredPoint*>(out)},
                 stream);
    }

    void prepareSplats(cudaStream_t stream) {
        const Subject& s = subject();
        const Engine& engine = s.frame->engine();
        if (const std::pair wanted(s.size, points().memory); keysFor_ != wanted) {
            keys_ = engine.allocate(8 * s.size.count());
            keysFor_ = wanted;
        }
        if (vertices_) return;
        std::shared_ptr<const Part> colours = colours_;
        if (isTextured() && cloud_->colour == PointColour::rgb)
            colours = std::make_shared<Part>(coloursFor(s.frame->depthImage->view().size, *s.colourImage, stream));
        vertices_ = engine.allocate((points().size.x + 1) * std::int64_t{sizeof(ColoredPoint)});
        if (points().size.x > 0) writeVertices(colours.get(), vertices_.get(), stream);
    }

    void splatInto(const Target& target, cudaStream_t stream) const {
        splat(static_cast<const ColoredPoint*>(vertices_.get()), points().size.x, cloud_->camera, cloud_->style,
              static_cast<std::uint64_t*>(keys_.get()), target, stream);
    }

    /// With no colour image, the depth image itself is the texture.
    void describeDepth(Geometry& geometry) const {
        const Frame& frame = *subject().frame;
        const bool coloured = cloud_->colour == PointColour::rgb;
        const View image = (coloured ? subject().colourImage : frame.depthImage)->view();
        Display shading = coloured ? subject().colourImage->nominalDisplay() : display();
        if (!coloured) shading.range = {range().lo / frame.depthCamera.scale, range().hi / frame.depthCamera.scale};
        shading.markNonFinite = false;

        geometry.primitive = Geometry::Primitive::texturedPoints;
        geometry.textureSize = image.size;
        geometry.shift = -cloud_->framing.sphere.centre;  // They are made in the camera's own frame.
        geometry.fill = [depth = frame.depthImage->view(), camera = frame.depthCamera, image, shading](
                            const Target& texture, void* vertices, cudaStream_t stream) {
            unproject(depth, camera, {camera.intrinsics, depth.size}, static_cast<TexturedPoint*>(vertices), stream);
            convert(image, texture, shading, stream);
        };
    }

    Geometry geometryFor(bool splats) const {
        const Subject& s = subject();
        Geometry geometry{.memory = points().memory,
                          .vertices = points().size.x,
                          .version = version_,
                          .toClip = cloud_->toClip(s.size),
                          .pointSize = cloud_->style.size,
                          .eyeDome = cloud_->style.eyeDome};
        if (s.state.cloud.guides) geometry.lines = cloud_->guideLines();
        if (splats) {
            geometry.textureSize = s.size;
            geometry.fill = [this](const Target& texture, void*, cudaStream_t stream) { splatInto(texture, stream); };
        } else if (isTextured()) {
            describeDepth(geometry);
        } else {
            geometry.primitive = Geometry::Primitive::colouredPoints;
            geometry.fill = [this](const Target&, void* vertices, cudaStream_t stream) {
                writeVertices(colours_.get(), vertices, stream);
            };
        }
        return geometry;
    }

    std::optional<CloudView> cloud_;
    std::optional<Colouring> colouring_;
    std::shared_ptr<const Part> colours_;
    std::uint64_t version_ = 0;
    std::optional<Geometry> geometry_;

    // Only the CUDA rasterizer needs these.
    std::shared_ptr<void> vertices_;
    std::shared_ptr<void> keys_;
    std::optional<std::pair<Extent, Memory>> keysFor_;
};

}  // namespace

const LayerKind pointsLayer{"points", [](const Subject& s) { return s.frame->kind() == Kind::points; },
                            makeLayer<PointsLayer>};

}  // namespace cuscope::viewer
