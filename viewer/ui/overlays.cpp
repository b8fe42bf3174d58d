#include "viewer/ui/overlays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "viewer/src/commands.hpp"
#include "viewer/src/probe.hpp"
#include "viewer/ui/anatomy.hpp"
#include "viewer/ui/channels.hpp"
#include "viewer/ui/texel_values.hpp"

namespace cuscope::ui {
namespace {

using viewer::Scene;
using viewer::Session;

/// A small box that sizes itself, for as long as this lives. `anchor` places it on the canvas: 0 to 1 on each axis.
class Plate {
public:
    Plate(const char* id, Placement placement, ImVec2 anchor,
          ImGuiWindowFlags flags = ImGuiWindowFlags_NoInputs | ImGuiWindowFlags_NoScrollbar) {
        const ImVec2 display = ImGui::GetIO().DisplaySize;
        const float margin = em(0.6f);
        const ImVec2 room{std::max(em(4), display.x - placement.left - 2 * margin),
                          std::max(em(2), display.y - 2 * margin)};
        ImGui::SetNextWindowPos({placement.left + margin + anchor.x * room.x, margin + anchor.y * room.y},
                                ImGuiCond_Always, anchor);
        ImGui::SetNextWindowSizeConstraints({0, 0}, room);
        ImGui::PushStyleColor(ImGuiCol_WindowBg, plateColour);
        ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4f));
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {std::round(em(0.7f)), std::round(em(0.4f))});
        ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
        ImGui::Begin(id, nullptr,
                     flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                         ImGuiWindowFlags_NoFocusOnAppearing);
        ImGui::PushTextWrapPos(std::min(em(40), room.x - em(0.7f)));
    }
    Plate(const Plate&) = delete;
    Plate& operator=(const Plate&) = delete;
    ~Plate() {
        ImGui::PopTextWrapPos();
        ImGui::End();
        ImGui::PopStyleVar(3);
        ImGui::PopStyleColor();
    }
};

void drawValues(const viewer::Content& content, const View& samples, viewer::Texel texel, cudaStream_t stream) {
    const viewer::Probe probe(samples, texel, stream);
    for (int c = 0; c < probe.channels(); ++c) {
        ImGui::SameLine(0, em(0.8f));
        text(probe.text(c), lookOf(content, c).colour);
    }
}

void drawViewStatus(const Scene& scene, Placement placement) {
    const Plate plate("view", placement, {1, 0});
    const double percent = 100 * scene.panes.front().viewport.zoom;
    const std::string how = castsRays(scene.mode)
                                ? std::string(viewer::modeNames.at(static_cast<std::size_t>(scene.mode)))
                                : fmt::format("{:.{}f}%", percent, percent < 10 ? 1 : 0);
    text(fmt::format("{}{}    {} to {}", how, scene.unfinished ? ", refining" : "", brief(scene.range.lo),
                     brief(scene.range.hi)),
         dimColour);
}

/// The values under the cursor. Those of a projection are its own, and a shaded picture has none.
void drawProbe(const Session& session, const Scene& scene, glm::dvec2 cursor, Placement placement) {
    const viewer::ScenePane& pane = scene.paneAt(cursor);
    const std::optional<viewer::Texel> texel = pane.texelUnder(cursor);
    if (!texel || scene.mode == viewer::Mode::volume || scene.mode == viewer::Mode::iso) return;
    const View& samples = pane.samples.view;
    const viewer::Texel stored = pane.order.toStored(*texel, samples.size);
    const bool compared = scene.comparison && !castsRays(scene.mode);

    const Plate plate("probe", placement, {0, 1});
    ImGui::PushTextWrapPos(-1);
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
    ImGui::PopTextWrapPos();
}

void drawPointProbe(const Session& session, const Scene& scene, const viewer::CloudScene& cloud, Placement placement) {
    if (cloud.reader.points.size.x == 0) {
        const Plate plate("no points", placement, {0.5f, 0.5f});
        return text("The cloud has no points", dimColour);
    }
    // A search reads every point, which is wasted while the view is being dragged.
    if (!session.cursor || ImGui::IsAnyMouseDown()) return;
    const std::optional<std::int64_t> index = cloud.pick(*session.cursor, scene.size, session.stream);
    if (!index) return;
    const Vec3 at = PointProjection(cloud.camera, scene.size)(cloud.positionOf(*index, session.stream));
    ImGui::GetBackgroundDrawList()->AddCircle(placement.at({at.x, at.y}), em(0.5f), textColour);

    const Plate plate("probe", placement, {0, 1});
    ImGui::PushTextWrapPos(-1);
    text(fmt::format("point {}", *index), dimColour);
    drawValues(*scene.source, cloud.reader.points, {*index}, session.stream);
    ImGui::PopTextWrapPos();
}

void drawDivider(const Scene& scene, Placement placement) {
    const std::int64_t middle = scene.size.x / 2;
    ImGui::GetBackgroundDrawList()->AddLine(placement.at({middle, 0}), placement.at({middle, scene.size.y}), dimColour);
    const Plate plate("sides", placement, {0.5f, 1});
    text("source");
    ImGui::SameLine(0, em(2));
    text("reference", warningColour);
}

/// Decoders report no progress, so this shows only that one is at work.
void drawActivity() {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = em(14);
    ImGui::Dummy({width, em(0.3f)});
    const float from = corner.x + 0.35f * width * (1 - std::cos(3 * static_cast<float>(ImGui::GetTime())));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + width, corner.y + em(0.3f)}, ImGui::GetColorU32(ImGuiCol_FrameBg), em());
    list.AddRectFilled({from, corner.y}, {from + 0.3f * width, corner.y + em(0.3f)}, accentColour, em());
}

void drawMessages(const Session& session, const Scene& scene, Placement placement) {
    const ImVec2 middle{0.5f, 0.5f};
    if (session.library.size() == 0) {
        const Plate plate("empty", placement, middle);
        return text(session.listening ? "Waiting for cuscope.show" : "Drop images, arrays or folders here", dimColour);
    }
    const viewer::Source& source = session.library[session.state.current];
    const bool blank = scene.isBlank();
    if (blank) {
        const Plate plate("blank", placement, middle);
        if (scene.problem) return text(scene.problem->message, errorColour);
        text("Loading " + source.name);
        drawActivity();
    }
    const bool stale = !blank && source.failure;
    if (!session.notice && !stale && !source.frozen && (blank || !scene.problem)) return;
    const Plate plate("messages", placement, {0.5f, 0.06f});
    if (scene.problem) text(scene.problem->message, errorColour);
    if (stale) text("Showing the last good version. " + source.failure->message, warningColour);
    if (source.frozen) text("Frozen. Space goes on.", warningColour);
    if (session.notice) text(session.notice->text, session.notice->isError ? errorColour : textColour);
}

void drawHelp(Placement placement) {
    const Plate plate("help", {0, placement.pixelsPerUnit}, {0.5f, 0.5f}, ImGuiWindowFlags_None);
    ImGui::PushTextWrapPos(-1);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::round(em(0.25f))});
    for (const viewer::Command& command : viewer::commandTable()) {
        text(command.keys, accentColour);
        ImGui::SameLine(em(12));
        text(command.action);
    }
    ImGui::PopStyleVar();
    ImGui::PopTextWrapPos();
}

}  // namespace

void drawOverlays(Session& session, const Scene& scene, Placement placement) {
    for (const viewer::ScenePane& pane : scene.panes) {
        drawTexelValues(scene, pane, placement, session.stream);
        drawAnatomy(scene, pane, placement);
    }
    if (!scene.panes.empty()) {
        if (scene.sideBySide()) drawDivider(scene, placement);
        drawViewStatus(scene, placement);
        if (session.cursor) drawProbe(session, scene, *session.cursor, placement);
    }
    if (scene.cloud) drawPointProbe(session, scene, *scene.cloud, placement);
    drawMessages(session, scene, placement);
    if (session.showHelp) drawHelp(placement);
}

}  // namespace cuscope::ui
