// A volume as rays see it: its maximum, its emission, its surface or its radiograph.
#include <fmt/format.h>

#include <algorithm>

#include "viewer/layers/kinds.hpp"
#include "viewer/layers/label_legend.hpp"
#include "viewer/layers/rays/media.hpp"
#include "viewer/layers/rays/ray_caster.hpp"
#include "viewer/layers/slice.hpp"
#include "viewer/sources/probe.hpp"

namespace cuscope::viewer {
namespace {

class RaysLayer final : public Layer {
public:
    bool prepare(const Drawing& drawing, std::optional<glm::dvec2>, cudaStream_t stream) override {
        tops_.prepare(stream);
        legend_.prepare(subject(), stream);
        const bool hasCast = caster_.cast(subject(), display(), drawing.pace, stream);
        if (caster_.isWaiting()) return false;
        const bool hasCastMedia = castMedia(drawing.pace, stream);
        if (!hasCast) return hasCastMedia;
        if (mode() != Mode::drr) return true;
        const auto radiograph =
            std::make_shared<Frame>(measure(partOf(caster_.picture().view, caster_.picture().storage), stream));
        radiograph->colormap = subject().frame->colormap;
        radiograph_ = radiograph;
        frame();
        return true;
    }

    void paint(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const override {
        if (caster_.isWaiting()) return paintBackground(target, region, background, stream);
        const Display pixels = isShaded(mode()) ? Display(0, 255) : display();
        engineFor(target.memory).render({caster_.picture().view, pixels, {}, region, {}, background}, target, stream);
        if (!overlaid_) return;
        const PictureTint media{static_cast<const Rgba8*>(overlaid_->pixels().get()), region.width};
        layerEngineFor(target.memory).tint(media, target, region, {0, 0, region.width, region.height}, stream);
    }

    /// The values of a projection are its own, and a shaded picture has none.
    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const override {
        const Subject& s = subject();
        overlay.status = fmt::format("{}{}", wordFor(mode(), modeNames), isUnfinished() ? ", refining" : "");
        if (mode() != Mode::iso) overlay.colourBars.push_back(colourBar());
        legend_.addTo(overlay);
        tops_.annotate({}, overlay, cursor, stream);
        if (s.frame->orientation && mode() != Mode::drr) {
            const RayCamera camera = patientCamera(s.state.orbit, 1);
            std::string sides;
            for (const Vec3 v : {-1 * camera.right, camera.right, -1 * camera.down, camera.down})
                sides += sideOf({v.x, v.y, v.z});
            letterSides(overlay, sides, {0, 0, s.size.x, s.size.y}, s.em);
        }
        if (!cursor || isShaded(mode()) || caster_.isWaiting()) return;
        const glm::i64vec2 pixel =
            glm::clamp(glm::i64vec2(*cursor), glm::i64vec2(0), glm::i64vec2(s.size.x - 1, s.size.y - 1));
        const Probe probe(caster_.picture().view.crop(pixel.x, pixel.y, 1, 1), stream);
        overlay.probe.push_back({{fmt::format("{}, {}", pixel.x, pixel.y), dimColour}, {probe.text()}});
    }

    std::vector<Control> controls() const override {
        std::vector<Control> controls = modeControls();
        if (mode() == Mode::iso)
            controls.push_back(Control::note("The surface is at the level, the middle of the range."));
        if (mode() != Mode::drr) return controls;
        const Radiography& radiography = subject().state.radiography;
        for (int axis = 0; axis < 3; ++axis) {
            controls.push_back(Control::number(fmt::format("Degrees {}", "xyz"[axis]), Action("pose-degrees", axis),
                                               radiography.degrees[axis], {-1e4, 1e4}, 0.5f));
        }
        controls.push_back(
            Control::toggle("Voxels are Hounsfield units", Action("hounsfield"), radiography.hounsfield));
        return controls;
    }

    std::vector<Section> sections() const override { return tops_.sections(); }

    std::optional<Painting> values() const override {
        if (isShaded(mode()) || caster_.isWaiting()) return std::nullopt;
        return Painting{caster_.picture().view, display(), {}, {0, 0, subject().size.x, subject().size.y}};
    }

    Extent naturalSize() const override { return {768, 768}; }
    bool isUnfinished() const override {
        return caster_.isUnfinished() || (!caster_.isWaiting() && overlaid_ && overlaid_->isUnfinished());
    }
    const FramePtr& shown() const override { return radiograph_ ? radiograph_ : subject().frame; }
    std::vector<std::int64_t> shownChannels() const override {
        return radiograph_ ? std::vector<std::int64_t>{} : Layer::shownChannels();
    }

    void drag(PaneState& state, const Drag& drag) const override {
        if (adjustWindow(state, drag)) return;
        const glm::vec2 moved = heights(drag.distance);
        if (mode() != Mode::drr) return state.orbit.turn(moved);
        state.radiography.degrees += glm::degrees(4.f * glm::vec3(-moved.y, moved.x, 0));
    }

    void zoom(PaneState& state, double factor, std::optional<glm::dvec2>) const override {
        if (mode() != Mode::drr) return state.orbit.zoom(factor);
        float& magnification = state.radiography.magnification;
        magnification = std::clamp(magnification * static_cast<float>(factor), 0.1f, 100.f);
    }

    /// Rays show no slice, so this moves the one that the other modes begin with.
    void stepSlice(PaneState& state, int steps, bool wrap, std::optional<glm::dvec2>) const override {
        if (const std::optional<std::size_t> axis = subject().reading.axes.find("d"))
            subject().reading.step(state, *axis, subject().frame->length("d"), steps, wrap);
    }

    bool play(PaneState& state) const override {
        drag(state, {{subject().size.y / 150, 0}});
        return true;
    }

private:
    Mode mode() const { return subject().reading.mode; }

    /// Labels and heat shine through the volume, so that what is inside it can be seen. True if their picture is new.
    bool castMedia(Pace pace, cudaStream_t stream) {
        const Subject& s = subject();
        MediaShader shader;
        media_.addOverlays(shader, s, tops_, {caster_.camera(s), caster_.toTexels(*s.frame)}, stream);
        if (shader.count == 0) overlaid_.reset();
        if (shader.count == 0) return false;
        if (!overlaid_) overlaid_.emplace();
        return overlaid_->castMedia(shader, revision(), s.size, s.frame->tensor.memory, pace, stream);
    }

    void frame() override {
        const Subject& s = subject();
        tops_.layOut(s);
        if (mode() != Mode::drr) radiograph_.reset();
        if (radiograph_) return shade(radiograph_->extremes(), "radiograph");
        if (!isShaded(mode()) || s.isFixed) return shade(s.fitted, "samples");
        const std::int64_t channel = rayChannelOf(s.reading);
        shade(solidRangeOf(*s.frame, channel), fmt::format("solid {}", channel));
    }

    RayCaster caster_;
    FramePtr radiograph_;
    TopLayers tops_;
    LabelLegend legend_;
    Media media_;
    std::optional<RayPicture> overlaid_;
};

}  // namespace

const LayerKind raysLayer{"rays", [](const Subject& s) { return castsRays(s.reading.mode); }, makeLayer<RaysLayer>};

}  // namespace cuscope::viewer
