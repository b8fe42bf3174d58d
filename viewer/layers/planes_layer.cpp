// Axial, coronal and sagittal planes through a crosshair.
#include <fmt/format.h>

#include <algorithm>

#include "viewer/layers/kinds.hpp"
#include "viewer/layers/slice_layer.hpp"

namespace cuscope::viewer {
namespace {

class PlanesLayer final : public SliceLayer {
public:
    void paint(const Target& target, Rect region, Rgba8 background, cudaStream_t stream) const override {
        for (const Slice& plane : slices()) {
            Painting samples = plane.painting(display());
            samples.background = background;
            plane.paint(samples, labelStyle(), target, region, stream);
        }
        paintTopLayers(target, region, stream);
    }

    void annotate(Overlay& overlay, std::optional<glm::dvec2> cursor, cudaStream_t stream) const override {
        for (const Slice& plane : slices()) drawCrosshair(overlay, plane);
        SliceLayer::annotate(overlay, cursor, stream);
        overlay.status = fmt::format("{:.0f}%", 100 * slices().front().scale().x);
    }

    std::vector<Control> controls() const override {
        const Subject& s = subject();
        std::vector<Control> controls = modeControls();
        for (int i = 0; i < 3; ++i) {
            if (const std::optional<std::size_t> axis = s.reading.axes.find(spaceAxes[i])) {
                controls.push_back(Control::slider(fmt::format("Slice {}", "xyz"[i]), Action("index", spaceAxes[i]),
                                                   s.reading.position[*axis], 0, s.frame->tensor.shape[*axis] - 1));
            }
        }
        return controls;
    }

    Extent naturalSize() const override { return {1200, 800}; }

    /// The left button puts the crosshair under the cursor.
    void drag(PaneState& state, const Drag& drag) const override {
        if (adjustWindow(state, drag)) return;
        const Slice& plane = sliceAt(drag.start);
        if (drag.button != Button::left) return pan(state, plane, -drag.distance);
        if (const std::optional<Index> element = drag.cursor ? plane.elementUnder(*drag.cursor) : std::nullopt)
            subject().reading.moveTo(state, *element);
    }

    void zoom(PaneState& state, double factor, std::optional<glm::dvec2> cursor) const override {
        double& magnification = state.planes.magnification;
        const double before = std::exchange(magnification, std::clamp(magnification * factor, 0.5, 256.0));
        if (!cursor) return;
        const Rect region = sliceAt(cursor).region();
        const glm::dvec2 offset =
            *cursor - glm::dvec2(region.x, region.y) - glm::dvec2(region.width, region.height) / 2.0;
        pan(state, sliceAt(cursor), offset * (1 - before / magnification));
    }

    void zoomToActualSize(PaneState& state, std::optional<glm::dvec2> cursor) const override {
        zoom(state, 1 / slices().front().scale().x, cursor);
    }

    /// Through the slices of the plane under the cursor.
    void stepSlice(PaneState& state, int steps, bool wrap, std::optional<glm::dvec2> cursor) const override {
        const Subject& s = subject();
        if (const std::optional<std::size_t> axis = s.reading.axes.find(spaceAxes[sliceAt(cursor).order().axes[2]]))
            s.reading.step(state, *axis, s.frame->tensor.shape[*axis], steps, wrap);
    }

private:
    /// Axial beside coronal over sagittal, each as radiologists look at it.
    std::vector<Slice> cut() override {
        const Subject& s = subject();
        shade(s.fitted, "samples");
        const auto [axial, coronal, sagittal] = planesOf(*s.frame);
        const std::int64_t left = s.size.x * 3 / 5;
        const std::int64_t top = s.size.y / 2;
        const std::pair<Rect, AxisOrder> layout[] = {{{0, 0, left, s.size.y}, axial},
                                                     {{left, 0, s.size.x - left, top}, coronal},
                                                     {{left, top, s.size.x - left, s.size.y - top}, sagittal}};

        std::vector<Slice> planes;
        for (const auto& [region, order] : layout) {
            if (region.width == 0 || region.height == 0) continue;
            Slice& plane = planes.emplace_back(s, order, region);
            glm::dvec2 centre;
            for (const int i : {0, 1}) {
                const double share = s.state.planes.centre[plane.order().axes[i]];
                centre[i] = (plane.order().flips[i] ? 1 - share : share) * static_cast<double>(plane.picture()[i]);
            }
            const double zoom = std::min(0.96 * plane.fitZoom() * s.state.planes.magnification, 1024.0);
            plane.aim(centre, {zoom, zoom * plane.aspect()});
        }
        return planes;
    }

    /// Moves the middle of all three by some pixels of one.
    static void pan(PaneState& state, const Slice& plane, glm::dvec2 pixels) {
        const glm::dvec2 share = pixels / plane.scale() / glm::dvec2(plane.picture().x, plane.picture().y);
        for (const int i : {0, 1}) {
            double& centre = state.planes.centre[plane.order().axes[i]];
            centre = std::clamp(centre + (plane.order().flips[i] ? -share[i] : share[i]), 0.0, 1.0);
        }
    }

    /// A gap leaves the voxel itself in view.
    void drawCrosshair(Overlay& overlay, const Slice& plane) const {
        const glm::dvec2 from(plane.region().x, plane.region().y);
        const glm::dvec2 to = from + glm::dvec2(plane.region().width, plane.region().height);
        overlay.lines.push_back({from, {from.x, to.y}, ruleColour});
        overlay.lines.push_back({from, {to.x, from.y}, ruleColour});

        const glm::dvec2 centre = glm::floor(plane.toPane(plane.positionOf(subject().reading.position) + 0.5));
        for (const int axis : {0, 1}) {
            if (centre[1 - axis] < from[1 - axis] || centre[1 - axis] >= to[1 - axis]) continue;
            for (const int side : {-1, 1}) {
                Overlay::Line line{centre, centre, withAlpha(accentColour, 170)};
                line.from[axis] = std::clamp(centre[axis] + side * 0.6 * subject().em, from[axis], to[axis]);
                line.to[axis] = side < 0 ? from[axis] : to[axis];
                overlay.lines.push_back(line);
            }
        }
    }
};

}  // namespace

const LayerKind planesLayer{"planes", [](const Subject& s) { return s.reading.mode == Mode::mpr; },
                            makeLayer<PlanesLayer>};

}  // namespace cuscope::viewer
