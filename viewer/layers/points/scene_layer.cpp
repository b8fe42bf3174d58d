// Clouds, meshes and volumes in 3D. GL draws a small cloud or mesh that is alone. Kernels draw all else: first what is
// solid, into a depth buffer, and then the volumes in front of that.
#include <fmt/format.h>

#include <algorithm>

#include "viewer/base/values.hpp"
#include "viewer/layers/kinds.hpp"
#include "viewer/layers/label_legend.hpp"
#include "viewer/layers/points/cloud_painter.hpp"
#include "viewer/layers/rays/media.hpp"
#include "viewer/layers/rays/ray_caster.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/layers/slice_measurer.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

class SceneLayer final : public Layer {
public:
    bool prepare(const Drawing& drawing, std::optional<glm::dvec2>, cudaStream_t stream) override {
        if (isDrawnByAnother()) return false;
        for (SceneLayer* member : membersWith(this)) member->prepareOwn(stream);
        const bool byGl = drawing.withGl && guests().empty() && !isVolume() && tops_.areEmpty() && painter_.suitsGl();
        const bool hasChanged = !byGl && prepareKernels(drawing.pace, stream);
        geometry_.reset();
        if (drawing.withGl) geometry_ = geometryFor(byGl, stream);
        return hasChanged;
    }

    /// Where nothing is, it leaves the pixels clear, for the grid under them.
    void paint(const Target& target, Rect region, Rgba8, cudaStream_t stream) const override {
        const LayerEngine& engine = layerEngineFor(target.memory);
        const Rect whole{0, 0, region.width, region.height};
        if (!volumes_) drawSolids(stream);
        engine.tint(DepthShader{solids_, view_->style.size, view_->style.eyeDome}, target, region, whole, stream);
        if (volumes_)
            engine.tint(PictureTint{static_cast<const Rgba8*>(volumes_->pixels().get()), region.width}, target, region,
                        whole, stream);
    }

    const Geometry* geometry() const override { return geometry_ ? &*geometry_ : nullptr; }

    std::vector<Overlay::Line> guides() const override {
        return subject().state.cloud.guides ? view_->guideLinesIn(subject().size) : std::vector<Overlay::Line>{};
    }

    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const override {
        const Subject& s = subject();
        if (isDrawnByAnother()) return;
        if (s.frame->isEmpty() && guests().empty())
            overlay.labels.push_back(
                {glm::dvec2(s.size.x, s.size.y) / 2.0, {0.5, 0.5}, {{"The cloud has no points", dimColour}}});
        for (const SceneLayer* member : membersWith(this)) member->annotateOwn(overlay, cursor, stream);
        if (const std::optional<Picked> picked = cursor ? pick(*cursor, stream) : std::nullopt)
            picked->member->describe(overlay, picked->point, stream);
        measure(overlay, stream);
    }

    std::vector<Control> controls() const override {
        const Subject& s = subject();
        std::vector<Control> controls = isVolume() ? volumeControls() : pointControls();
        controls.push_back(
            Control::choice("Up", Action("up"), upNames.at(view_->up), {upNames.begin(), upNames.end()}));
        controls.push_back(Control::toggle("Eye-dome lighting", Action("eye-dome"), view_->style.eyeDome > 0));
        controls.push_back(
            Control::toggle("Axes, and a grid of " + brief(view_->gridStep()), Action("guides"), s.state.cloud.guides));
        return controls;
    }

    std::vector<Section> sections() const override { return tops_.sections(); }

    std::optional<Spot> spotAt(glm::dvec2 pixel, cudaStream_t stream) const override {
        const std::optional<Picked> picked = pick(pixel, stream);
        return picked ? std::optional(Spot{{{"p", picked->point}}, picked->member->subject().source}) : std::nullopt;
    }

    bool hasTool(Tool tool) const override { return tool != Tool::rectangle; }
    bool isUnfinished() const override { return volumes_ && volumes_->isUnfinished(); }
    bool mapsValues() const override {
        return view_->colour != PointColour::rgb && view_->colour != PointColour::plain;
    }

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
    void stepUpAxis(PaneState& state) const override { state.cloud.up = cycled(view_->up, 1, upNames.size()); }

    void stepStrength(PaneState& state, int steps) const override {
        state.cloud.size = std::clamp(view_->style.size + steps, 1, largestPoint);
    }

    bool stepMode(PaneState& state, int steps) const override {
        if (isVolume()) {
            state.setMode(subject().reading.mode == Mode::iso ? Mode::volume : Mode::iso);
            return true;
        }
        PointColour colour = view_->colour;
        do {
            colour = cycled(colour, steps, pointColourNames.size());
        } while (!hasColouring(subject(), colour));
        state.cloud.colour = colour;
        state.display.releaseRange();
        return true;
    }

    void remember(PaneState& state) const override {
        if (view_->isSettled) state.cloud.framing = view_->framing;
    }

    void lead(PaneState& follower) const override {
        follower.cloud.framing = view_->framing;
        follower.cloud.up = view_->up;
        follower.cloud.colour = view_->colour;
        follower.cloud.size = view_->style.size;
    }

private:
    struct Picked {
        const SceneLayer* member;
        std::int64_t point;
    };

    void frame() override {
        const Subject& s = subject();
        view_.emplace(s);
        tops_.layOut(s);
        if (isVolume()) return shade(s.isFixed ? s.fitted : solidRangeOf(*s.frame, rayChannelOf(s.reading)), "solid");
        shade(s.frame->range.value_or(view_->fitted),
              fmt::format("{} {} {}", wordFor(view_->colour, pointColourNames), view_->upAxis(),
                          s.style.number("points.column").value_or(-1)),
              Colormap::turbo);
    }

    bool isVolume() const { return subject().frame->kind() == Kind::volume; }
    bool isDrawnByAnother() const { return subject().isGuest && !subject().company.empty(); }
    Memory memory() const { return subject().frame->tensor.memory; }

    /// This layer, and those of the other sources in its scene.
    template <class Self>
    static std::vector<Self*> membersWith(Self* self) {
        std::vector<Self*> members{self};
        for (Layer* guest : self->guests()) members.push_back(&dynamic_cast<SceneLayer&>(*guest));
        return members;
    }

    Sight sight() const {
        const Subject& s = subject();
        return {itemAt(*s.frame, s.reading.position),
                view_->toScene,
                {{0, 0, s.size.x, s.size.y}, penWidthFor(s.em), view_->style.nearest, {view_->camera, s.size}}};
    }

    void prepareOwn(cudaStream_t stream) {
        tops_.prepare(stream);
        legend_.prepare(subject(), stream);
        if (!isVolume()) painter_.prepare(subject(), *view_, display(), stream);
    }

    /// True if the picture of the volumes is new. Rays end at what is solid, so with volumes that is drawn here. With
    /// none it is left to `paint`: a kernel that runs before the texture is mapped makes the GPU change contexts again.
    bool prepareKernels(Pace pace, cudaStream_t stream) {
        const Extent size = subject().size;
        solids_ = {keys_.reserve<std::uint64_t>(size.count(), memory()), static_cast<int>(size.x),
                   static_cast<int>(size.y)};
        MediaShader shader{.solids = solids_};
        for (SceneLayer* member : membersWith(this)) {
            if (member->memory() != memory()) throw MachineError("the sources of a scene are not all in one memory");
            member->isVolume() ? member->addMedia(shader, stream) : member->painter_.prepareDrawing(stream);
        }
        if (shader.count == 0) {
            volumes_.reset();
            return false;
        }
        if (!volumes_) volumes_.emplace();
        if (!volumes_->shows(shader, revision())) drawSolids(stream);
        return volumes_->castMedia(shader, revision(), size, memory(), pace, stream);
    }

    void drawSolids(cudaStream_t stream) const {
        layerEngineFor(memory()).clear(solids_, stream);
        std::vector<const SceneLayer*> members = membersWith(this);
        std::erase_if(members, [](const SceneLayer* member) { return member->isVolume(); });
        for (const SceneLayer* member : members) member->painter_.draw(solids_, stream);
        for (const SceneLayer* member : members) member->tops_.draw(member->sight(), solids_, stream);
    }

    void addMedia(MediaShader& shader, cudaStream_t stream) {
        const Media::Viewpoint viewpoint{view_->camera, glm::inverse(view_->toScene)};
        media_.addVolume(shader, subject(), display(), viewpoint, stream);
        media_.addOverlays(shader, subject(), tops_, viewpoint, stream);
    }

    Geometry geometryFor(bool byGl, cudaStream_t stream) {
        const Subject& s = subject();
        Geometry geometry{.memory = memory(),
                          .toClip = view_->toClip(s.size),
                          .pointSize = view_->style.size,
                          .eyeDome = view_->style.eyeDome};
        if (s.state.cloud.guides) geometry.lines = view_->guideLines();
        if (byGl) {
            painter_.describe(geometry, stream);
        } else {
            geometry.textureSize = s.size;
            geometry.fill = [this, size = s.size](const Target& texture, void*, cudaStream_t in) {
                paint(texture, {0, 0, size.x, size.y}, 0, in);
            };
        }
        return geometry;
    }

    std::optional<Picked> pick(glm::dvec2 pixel, cudaStream_t stream) const {
        std::optional<Picked> picked;
        double nearest = HUGE_VAL;
        for (const SceneLayer* member : membersWith(this)) {
            const Nearest found = member->view_->pick(pixel, subject().size, facesOf(member->subject()), stream);
            if (found.distance < nearest) picked = {member, found.index};
            nearest = std::min(nearest, found.distance);
        }
        return picked;
    }

    void annotateOwn(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const {
        const Subject& s = subject();
        if (mapsValues() && s.reading.mode != Mode::iso) {
            overlay.colourBars.push_back(colourBar());
            if (!isVolume()) overlay.colourBars.back().title = wordFor(view_->colour, pointColourNames);
        } else if (!s.company.empty() && view_->colour == PointColour::plain) {
            overlay.legend.push_back({colourSetting(s.style, "points.color", colourInCompany(s)), s.name});
        }
        legend_.addTo(overlay);
        const std::vector sights{sight()};
        tops_.annotate(std::span(sights).first(isVolume() ? 0 : 1), overlay, cursor, stream);
    }

    void describe(Overlay& overlay, std::int64_t point, cudaStream_t stream) const {
        const Subject& s = subject();
        overlay.rings.push_back(view_->pixelOf(point, s.size, stream));
        if (!s.company.empty()) overlay.probe.push_back({{s.name}});
        describeTexel(overlay, s, elementOf({{{"p", point}}}, s), stream);
        if (view_->colour == PointColour::values)
            overlay.probe.push_back(
                {{"value", dimColour}, {Probe(valuesOf(s, view_->colour), {point}, {}, stream).text()}});
    }

    /// The ends are points, so a distance follows them as they move.
    void measure(Overlay& overlay, cudaStream_t stream) const {
        const auto& [tool, ends] = subject().state.measurement;
        if (tool != Tool::line || !ends) return;
        std::vector<glm::dvec3> places;
        std::vector<glm::dvec2> pixels;
        for (const Spot& end : *ends) {
            for (const SceneLayer* member : membersWith(this)) {
                const auto point = end.index.find("p");
                if (member->subject().source != end.source || point == end.index.end() ||
                    point->second >= member->view_->reader.points.size.x)
                    continue;
                places.push_back(member->view_->positionOf(point->second, stream));
                pixels.push_back(member->view_->pixelOf(point->second, subject().size, stream));
            }
        }
        if (places.size() != 2) return;
        const std::string unit(unitOf(*subject().frame));
        const auto figure = [&](const char* name, glm::dvec3 place) {
            return Measured::Figure{name, {place.x, place.y, place.z}, unit};
        };
        overlay.measured = ends->front() == ends->back()
                               ? Measured{{figure("position", places[0])}}
                               : Measured{{{"distance", {glm::distance(places[0], places[1])}, unit},
                                           figure("from", places[0]),
                                           figure("to", places[1])}};
        if (std::isfinite(glm::distance(pixels[0], pixels[1])))
            drawMeasurement(overlay, tool, pixels[0], pixels[1], *overlay.measured, subject().em, sight().pen.clip);
    }

    std::vector<Control> volumeControls() const {
        return {Control::choice("Mode", Action("mode"), subject().reading.mode == Mode::iso ? "iso" : "volume",
                                {"volume", "iso"})};
    }

    std::vector<Control> pointControls() const {
        const Subject& s = subject();
        std::vector<std::string_view> colourings;
        for (std::size_t i = 0; i < pointColourNames.size(); ++i) {
            if (hasColouring(s, static_cast<PointColour>(i))) colourings.push_back(pointColourNames[i]);
        }
        std::vector controls{
            Control::choice("Colour by", Action("point-colour"), wordFor(view_->colour, pointColourNames), colourings)};
        if (view_->colour == PointColour::plain) controls.push_back(controlFor(s.style, "points.color"));
        if (s.frame->channels() > 4) {
            controls.push_back(Control::slider("Column", Action("point-column"),
                                               std::llround(s.style.number("points.column").value_or(0)), 0,
                                               s.frame->channels() - 1));
        }
        if (s.frame->faces) controls.push_back(controlFor(s.style, "mesh.shading"));
        if (facesOf(s).rows() == 0)
            controls.push_back(Control::slider("Size", Action("point-size"), view_->style.size, 1, largestPoint));
        return controls;
    }

    /// Where some pixels from the middle of the pane lie in the world, at a distance of 1 from the eye.
    glm::vec3 sideways(glm::dvec2 pixels) const {
        const Vec3 offset = 2 * (heights(pixels).x * view_->camera.right + heights(pixels).y * view_->camera.down);
        return {offset.x, offset.y, offset.z};
    }

    std::optional<CloudView> view_;
    CloudPainter painter_;
    Media media_;
    TopLayers tops_;
    LabelLegend legend_;
    std::optional<Geometry> geometry_;

    // What kernels have drawn of the whole scene.
    Scratch keys_;
    DepthBuffer solids_;
    std::optional<RayPicture> volumes_;
};

bool isInScene(const Subject& s) {
    return s.frame->kind() == Kind::points || (!s.company.empty() && s.frame->kind() == Kind::volume);
}

}  // namespace

const LayerKind sceneLayer{"scene", isInScene, makeLayer<SceneLayer>};

}  // namespace cuscope::viewer
