#include "viewer/ui/readouts.hpp"

#include <fmt/format.h>

#include "viewer/sources/probe.hpp"
#include "viewer/ui/channels.hpp"
#include "viewer/ui/plate.hpp"
#include "viewer/ui/texel_values.hpp"

namespace cuscope::ui {
namespace {

using viewer::Scene;
using viewer::Session;

void drawValues(const viewer::Content& content, const View& samples, viewer::Texel texel, cudaStream_t stream) {
    const viewer::Probe probe(samples, texel, stream);
    for (int c = 0; c < probe.channels(); ++c) {
        ImGui::SameLine(0, em(0.8f));
        text(probe.text(c), lookOf(content, c).colour);
    }
}

/// The values under the cursor. Those of a projection are its own, and a shaded picture has none.
void drawTexelProbe(const Session& session, const Scene& scene, glm::dvec2 cursor, Placement placement) {
    const viewer::ScenePane& pane = scene.paneAt(cursor);
    const std::optional<viewer::Texel> texel = pane.texelUnder(cursor);
    if (!texel || scene.mode == viewer::Mode::volume || scene.mode == viewer::Mode::iso) return;
    const View& samples = pane.samples.view;
    const viewer::Texel stored = pane.order.toStored(*texel, samples.size);
    const bool compared = scene.comparison && !castsRays(scene.mode);

    const Plate plate("probe", placement, {0, 1});
    plate.stopWrapping();
    if (const std::int64_t id = scene.labelStyle.highlighted; id != 0) text(scene.labels->nameOf(id), labelColour(id));
    const bool flat = castsRays(scene.mode) || scene.source->view.size.z == 1;
    text(flat ? fmt::format("{}, {}", stored.x, stored.y) : fmt::format("{}, {}, {}", stored.x, stored.y, stored.z),
         dimColour);
    if (compared) {
        text("source", dimColour);
        drawValues(*scene.source, scene.source->item(scene.item), stored, session.stream);
        text("reference", dimColour);
        drawValues(scene.comparison->reference(), scene.comparison->referenceItem(scene.item), stored, session.stream);
        if (scene.shown != scene.source) text("error", dimColour);
    }
    if (!compared || scene.shown != scene.source)
        drawValues(pane.content ? *pane.content : *scene.shown, samples, *texel, session.stream);
}

void drawPointProbe(const Session& session, const Scene& scene, const viewer::CloudScene& cloud, Placement placement) {
    // A search reads every point, which is wasted while the view is being dragged.
    if (!session.cursor || ImGui::IsAnyMouseDown()) return;
    const std::optional<std::int64_t> index = cloud.pick(*session.cursor, scene.size, session.stream);
    if (!index) return;
    const Vec3 at = PointProjection(cloud.camera, scene.size)(cloud.positionOf(*index, session.stream));
    ImGui::GetBackgroundDrawList()->AddCircle(placement.at({at.x, at.y}), em(0.5f), textColour);

    const Plate plate("probe", placement, {0, 1});
    plate.stopWrapping();
    text(fmt::format("point {}", *index), dimColour);
    drawValues(*scene.source, cloud.reader.points, {*index}, session.stream);
}

}  // namespace

void drawReadouts(const Session& session, const Scene& scene, Placement placement) {
    for (const viewer::ScenePane& pane : scene.panes) drawTexelValues(scene, pane, placement, session.stream);
    if (session.cursor && !scene.panes.empty()) drawTexelProbe(session, scene, *session.cursor, placement);
    if (scene.cloud) drawPointProbe(session, scene, *scene.cloud, placement);
}

}  // namespace cuscope::ui
