#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/src/tone.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/ui/interface.hpp"
#include "viewer/ui/marks.hpp"
#include "viewer/ui/plate.hpp"

namespace cuscope::ui {
namespace {

/// One probe reads all the panes. Gives the width that it covers.
float drawProbe(const Session& session, Placement placement) {
    const auto hasRows = [](const viewer::Pane& pane) { return !pane.overlay().probe.empty(); };
    const auto reading = std::ranges::count_if(session.panes, hasRows);
    if (reading == 0) return 0;
    const Plate plate("probe", placement, {0, 1});
    plate.stopWrapping();
    for (const viewer::Pane& pane : session.panes) {
        if (reading > 1 && hasRows(pane)) text(pane.layer()->subject().name, accentColour);
        for (const std::vector<viewer::Text>& row : pane.overlay().probe) {
            for (const viewer::Text& words : row) {
                if (&words != &row.front() || (reading > 1 && &row == &pane.overlay().probe.front()))
                    ImGui::SameLine(0, em(0.8f));
                text(words.words, words.colour);
            }
        }
    }
    return ImGui::GetWindowWidth();
}

/// Each has its name and an edge, and the place that the probe reads.
void drawGrid(const Session& session, Placement placement) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    for (const viewer::Pane& pane : session.panes) {
        const Rect region = pane.region();
        const glm::dvec2 corner(region.x, region.y);
        const bool isCurrent = &pane == &session.pane();
        list.AddRect(placement.at(corner), placement.at(corner + glm::dvec2(region.width, region.height)),
                     isCurrent ? accentColour : viewer::ruleColour);
        const float room = static_cast<float>(region.width) - em(1);
        std::vector<viewer::Text> lines{{elided(titleOf(session, pane), room), isCurrent ? accentColour : textColour}};
        if (pane.layer() == nullptr && session.library.contains(pane.source))
            lines.push_back({session.library[pane.source].failure ? "cannot be shown" : "waiting", dimColour});
        drawLabel({{}, {0, 0}, lines}, placement.at(corner + 0.3 * session.em));

        const std::optional<glm::dvec2> probed =
            &pane != session.hoveredPane() ? session.probePlaceIn(pane) : std::nullopt;
        if (probed) list.AddCircle(placement.at(corner + *probed), em(0.3f), warningColour, 0, em(0.1f));
    }
}

/// It gives way to the probe, since a value that is partly covered reads as another.
void drawStatus(const viewer::Pane& pane, Placement placement, float probeWidth) {
    const Layer& layer = *pane.layer();
    std::string range;
    if (layer.mapsValues()) {
        const Range shown =
            layer.display().colormap == Colormap::diverging ? visibleRange(layer.display()) : layer.range();
        range = layer.subject().state.display.rangePerTile && !layer.subject().reading.tiled.empty()
                    ? "    a range for each tile"
                    : fmt::format("    {} to {}", viewer::brief(shown.lo, shown), viewer::brief(shown.hi, shown));
    }
    const std::string status = pane.overlay().status + range;
    const float room = ImGui::GetIO().DisplaySize.x - placement.left - probeWidth;
    if (probeWidth > 0 && widthOf(status) + em(3) > room) return;
    const Plate plate("status", placement, {1, 1});
    plate.stopWrapping();
    text(status, dimColour);
}

void drawDivider(const Session& session, Placement placement) {
    if (const std::int64_t middle = session.panes.back().region().x; middle > 0)
        ImGui::GetBackgroundDrawList()->AddLine(placement.at({middle, 0}), placement.at({middle, session.canvas.y}),
                                                dimColour);
    if (session.panes.back().layer()->subject().source == session.current) return;
    const Plate plate("sides", placement, {0.5f, 0});
    const auto stepOf = [](const viewer::Pane& pane) {
        const std::optional<viewer::Stamp>& stamp = pane.layer()->subject().frame->stamp;
        return stamp ? fmt::format(", step {}", stamp->step) : "";
    };
    const bool flickers = session.compareMode == viewer::CompareMode::flicker;
    text("source" + stepOf(session.pane()), flickers && session.isFlickered ? viewer::ruleColour : textColour);
    ImGui::SameLine(0, em(2));
    text("reference" + stepOf(session.panes.back()),
         flickers && !session.isFlickered ? viewer::ruleColour : warningColour);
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

void drawMessages(const Session& session, Placement placement) {
    const viewer::Source* source = session.currentSource();
    const bool blank = session.layer() == nullptr;
    if (blank) {
        const Plate plate("blank", placement, {0.5f, 0.5f});
        if (source == nullptr) {
            text(session.listening ? "Waiting for cuscope.show" : "Drop images, arrays or folders here", dimColour);
        } else if (session.problem) {
            text(session.problem->message, errorColour);
        } else if (source->origin == viewer::Origin::live && !source->isParked()) {
            text(source->ended ? "Its program has ended, and no frame of it was copied"
                               : "Waiting for a frame of " + source->name,
                 dimColour);
        } else {
            text("Loading " + source->name);
            drawActivity();
        }
    }

    const bool stale = !blank && source->failure;
    const bool frozen = !blank && source->frozen;
    const bool isPast = !blank && source->origin == viewer::Origin::live && source->file.kept;
    const std::optional<std::int64_t> step = session.library.step();
    const bool isAhead = !blank && step && source->stamp() && source->stamp()->step > *step;
    const bool isWorking = session.isWorking();
    if (!session.notice && !stale && !frozen && !isPast && !isAhead && !isWorking && (blank || !session.problem))
        return;
    const Plate plate("messages", placement, {0.5f, 0.06f});
    if (session.problem && !blank) text(session.problem->message, errorColour);
    if (stale) text("Showing the last good version. " + source->failure->message, warningColour);
    if (frozen) text("Frozen. Space goes on.", warningColour);
    if (isAhead) text(fmt::format("No frame up to step {} is kept, so this is a later one.", *step), warningColour);
    if (isPast) text("An earlier step. End goes to the newest.", warningColour);
    if (isWorking) text(fmt::format("{}...", session.background->activity()));
    if (session.notice) text(session.notice->text, session.notice->isError ? errorColour : textColour);
}

void drawHelp() {
    const Plate plate("help", {0}, {0.5f, 0.5f}, ImGuiWindowFlags_None);
    plate.stopWrapping();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::round(em(0.25f))});
    for (const viewer::KeyRow& row : viewer::keyTable()) {
        text(row.keys, accentColour);
        ImGui::SameLine(em(12));
        text(row.meaning);
    }
    ImGui::PopStyleVar();
}

}  // namespace

void drawOverlays(const Session& session, Placement placement) {
    for (const viewer::Pane& pane : session.panes) {
        if (pane.isDrawn()) drawMarks(pane, placement);
    }
    const float probeWidth = drawProbe(session, placement);
    if (session.grouping == viewer::Grouping::panes) drawGrid(session, placement);
    if (session.grouping == viewer::Grouping::single && session.panes.size() > 1) drawDivider(session, placement);
    if (!session.pane().overlay().status.empty()) drawStatus(session.pane(), placement, probeWidth);
    drawMessages(session, placement);
    if (session.showHelp) drawHelp();
}

}  // namespace cuscope::ui
