// An image, a slice of a volume, or a grid of either.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/src/volume_engine.hpp"
#include "viewer/base/memo.hpp"
#include "viewer/layers/kinds.hpp"
#include "viewer/layers/slice_layer.hpp"

namespace cuscope::viewer {
namespace {

class ImageLayer final : public SliceLayer {
public:
    bool prepare(const Drawing& drawing, std::optional<glm::dvec2> cursor, cudaStream_t stream) override {
        const Subject& s = subject();
        tileRanges_ = nullptr;
        if (s.state.display.rangePerTile && slice().tileCount() > 1) {
            const auto fit = [&] {
                const std::shared_ptr<void> ranges =
                    s.frame->engine().allocate(slice().tileCount() * std::int64_t{sizeof(Range)});
                fitTileRanges(slice().painting(display()), static_cast<Range*>(ranges.get()), stream);
                return ranges;
            };
            tileRanges_ = static_cast<const Range*>(fittedTiles_.get({s.frame, s.reading}, fit).get());
        } else {
            fittedTiles_.reset();
        }
        return SliceLayer::prepare(drawing, cursor, stream);
    }

    void paint(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const override {
        Painting samples = slice().painting(display());
        samples.background = background;
        samples.tileRanges = tileRanges_;
        if (asLabels()) {
            paintAsLabels(samples, target, region, stream);
        } else {
            slice().paint(samples, labelStyle(), target, region, stream);
        }
        paintTopLayers(target, region, stream);
    }

    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const override {
        SliceLayer::annotate(overlay, cursor, stream);
        const double percent = 100 * camera_.zoom;
        for (const std::size_t axis : subject().reading.tiled) {
            overlay.status += fmt::format("{} 0 to {}    ", subject().reading.axes.names[axis],
                                          subject().frame->tensor.shape[axis] - 1);
        }
        overlay.status += fmt::format("{:.{}f}%", percent, percent < 10 ? 1 : 0);
        if (leastScale_ != glm::dvec2(0) && slice().scale().x != slice().scale().y) overlay.status += ", stretched";
    }

    std::vector<Control> controls() const override {
        const Subject& s = subject();
        std::vector<Control> controls = modeControls();
        if (s.frame->kind() == Kind::volume) {
            controls.push_back({Control::Type::buttons,
                                "Across",
                                Action("across"),
                                static_cast<double>(s.reading.plane.axes[2]),
                                {},
                                {"x", "y", "z"}});
            if (const std::optional<std::size_t> axis = s.reading.sliceAxis; axis && !s.reading.isTiled(*axis)) {
                controls.push_back(Control::slider("Slice", Action("index", s.reading.axes.names[*axis]),
                                                   s.reading.position[*axis], 0, s.frame->tensor.shape[*axis] - 1));
            }
        }
        if (s.error || s.style.number("grid.width") > 0)
            controls.push_back(Control::number("Grid", Action("style", "grid.width"),
                                               s.style.number("grid.width").value_or(0), {0, 4096}, 0.25f));
        if (s.error || notationOf(s) != Notation::decimal) controls.push_back(controlFor(s.style, "numbers.notation"));
        if (slice().tileCount() > 1)
            controls.push_back(
                Control::toggle("A range for each tile", Action("range-per-tile"), s.state.display.rangePerTile));
        if (mayBeLabels() && (s.frame->plain || asLabels() || s.frame->extremes().hi < 255))
            controls.push_back(Control::toggle("A colour for each id", Action("as-labels"), asLabels()));
        return controls;
    }

    std::optional<Painting> values() const override {
        const Frame& frame = *subject().frame;
        if (!subject().state.display.channels.empty()) return slice().painting(display());
        Painting all = slice().paintingOf(frame.tensor, frame.view().channels);
        all.display = display();
        return all;
    }

    /// The finer axis gets a pixel a texel.
    Extent naturalSize() const override {
        const glm::dvec2 pixels = sizeOf(camera_) * glm::dvec2(1, slice().aspect()) / std::min(slice().aspect(), 1.0);
        return {std::llround(pixels.x), std::llround(pixels.y)};
    }

    bool mapsValues() const override { return !asLabels() && subject().error != Metric::tolerance; }
    bool movesFlat() const override { return subject().state.measurement.tool == Tool::none; }

    glm::dvec2 shareAt(glm::dvec2 pixel) const override { return slice().toPicture(pixel) / sizeOf(camera_); }
    glm::dvec2 pixelAt(glm::dvec2 share) const override { return slice().toPane(share * sizeOf(camera_)); }

    void drag(PaneState& state, const Drag& drag) const override {
        if (!adjustWindow(state, drag)) move(state, camera_.centre - drag.distance / slice().scale(), camera_.zoom);
    }

    void zoom(PaneState& state, double factor, std::optional<glm::dvec2> cursor) const override {
        zoomTo(state, camera_.zoom * factor, cursor);
    }

    void zoomToActualSize(PaneState& state, std::optional<glm::dvec2> cursor) const override {
        zoomTo(state, 1, cursor);
    }

    void reveal(PaneState& state) const override {
        constexpr double legible = 96;  // Pixels a texel, which hold its values.
        move(state, slice().positionOf(subject().reading.position) + 0.5, std::max(camera_.zoom, legible));
    }

    void lead(PaneState& follower) const override {
        follower.camera = camera_;
        follower.display.asLabels = asLabels();
    }

private:
    std::vector<Slice> cut() override {
        const Subject& s = subject();
        shade(s.fitted, "samples");
        Slice slice(s, s.reading.plane, Rect{0, 0, s.size.x, s.size.y});

        const Extent picture = slice.picture();
        const glm::dvec2 texels(picture.x, picture.y);
        // The short side of a very thin picture fills half the pane, until zooming has made the texels square.
        leastScale_ = {0, 0};
        for (const int side : {0, 1}) {
            if (s.look.stretch && 8 * texels[side] < texels[1 - side])
                leastScale_[side] = static_cast<double>(s.size[side]) / 2 / texels[side];
        }
        aspect_ = slice.aspect();

        const double fit = slice.fitZoom();
        camera_ = {texels / 2.0, fit, picture, fit};
        if (const std::optional<Camera>& chosen = s.state.camera; chosen && chosen->picture == picture) {
            camera_ = {chosen->centre, chosen->zoom, picture, fit};
        } else if (chosen && chosen->picture.y > 0 && s.isLinked) {
            camera_ = {chosen->centre * texels / sizeOf(*chosen), fit * (chosen->zoom / chosen->fit), picture, fit};
        }
        slice.aim(camera_.centre, scaleAt(camera_.zoom));
        return {slice};
    }

    const Slice& slice() const { return slices().front(); }

    /// The ids are opaque labels, over a picture in which every value is black.
    static void paintAsLabels(Painting ids, const Target& target, Rect region, cudaStream_t stream) {
        ids.display = {1e30, 2e30};
        ids.tileRanges = nullptr;
        ids.region = region;
        engineFor(target.memory).render(ids, target, stream);
        volumeEngineFor(target.memory).overlay(ids, {1, 0}, target, stream);
    }

    static glm::dvec2 sizeOf(const Camera& camera) { return {camera.picture.x, camera.picture.y}; }

    glm::dvec2 scaleAt(double zoom) const { return glm::max(glm::dvec2(zoom, zoom * aspect_), leastScale_); }

    bool mayBeLabels() const {
        return subject().frame->channels() == 1 && !isFloat(subject().frame->tensor.type) && !subject().labels;
    }

    /// Choosing a colour map says that the numbers are amounts.
    bool asLabels() const {
        const DisplayState& state = subject().state.display;
        return mayBeLabels() && state.asLabels.value_or(subject().look.asLabels && !state.colormap && !state.range);
    }

    /// Part of the picture always stays in the middle of the pane, so it cannot be lost.
    void move(PaneState& state, glm::dvec2 centre, double zoom) const {
        state.camera = {glm::clamp(centre, glm::dvec2(0), sizeOf(camera_)), zoom, camera_.picture, camera_.fit};
    }

    /// What is under the cursor stays there.
    void zoomTo(PaneState& state, double zoom, std::optional<glm::dvec2> cursor) const {
        const double fit = slice().fitZoom();
        zoom = std::clamp(zoom, std::min(fit / 4, 1.0), std::max(fit, 512.0));
        const glm::dvec2 middle = glm::dvec2(subject().size.x, subject().size.y) / 2.0;
        const glm::dvec2 offset = cursor.value_or(middle) - middle;
        move(state, camera_.centre + offset / slice().scale() - offset / scaleAt(zoom), zoom);
    }

    Camera camera_{};
    glm::dvec2 leastScale_{0};
    double aspect_ = 1;
    Memo<std::pair<FramePtr, Reading>, std::shared_ptr<void>> fittedTiles_;
    const Range* tileRanges_ = nullptr;
};

}  // namespace

const LayerKind imageLayer{"image", [](const Subject&) { return true; }, makeLayer<ImageLayer>};

}  // namespace cuscope::viewer
