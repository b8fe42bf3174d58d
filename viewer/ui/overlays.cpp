#include "viewer/ui/overlays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "viewer/session/commands.hpp"
#include "viewer/ui/anatomy.hpp"
#include "viewer/ui/plate.hpp"
#include "viewer/ui/readouts.hpp"
#include "viewer/ui/theme.hpp"

namespace cuscope::ui {
namespace {

using viewer::Scene;
using viewer::Session;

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
    if (scene.cloud && scene.cloud->reader.points.size.x == 0) {
        const Plate plate("no points", placement, middle);
        text("The cloud has no points", dimColour);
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
    plate.stopWrapping();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::round(em(0.25f))});
    for (const viewer::Command& command : viewer::commandTable()) {
        text(command.keys, accentColour);
        ImGui::SameLine(em(12));
        text(command.action);
    }
    ImGui::PopStyleVar();
}

}  // namespace

void drawOverlays(Session& session, const Scene& scene, Placement placement) {
    try {
        drawReadouts(session, scene, placement);
    } catch (const MachineError& error) {
        session.notify(error.what(), true);
    }
    for (const viewer::ScenePane& pane : scene.panes) drawAnatomy(scene, pane, placement);
    if (!scene.panes.empty()) {
        if (scene.sideBySide()) drawDivider(scene, placement);
        drawViewStatus(scene, placement);
    }
    drawMessages(session, scene, placement);
    if (session.showHelp) drawHelp(placement);
}

}  // namespace cuscope::ui
