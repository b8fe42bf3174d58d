#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/src/tone.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/ui/interface.hpp"
#include "viewer/ui/plate.hpp"

namespace cuscope::ui {
namespace {

using viewer::Overlay;

void drawLabel(const Overlay::Label& label, ImVec2 position) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const bool large = label.style == Overlay::Label::Style::large;
    if (large) ImGui::PushFont(largeFont());
    ImVec2 size{0, em(static_cast<float>(label.lines.size()))};
    for (const viewer::Text& line : label.lines) size.x = std::max(size.x, widthOf(line.words));

    // No one colour of text reads on every texel, so most labels have a dark back.
    const ImVec2 margin = label.style == Overlay::Label::Style::backed ? ImVec2{em(0.2f), em(0.1f)} : ImVec2{};
    const ImVec2 outer{size.x + 2 * margin.x, size.y + 2 * margin.y};
    ImVec2 corner{position.x - static_cast<float>(label.anchor.x) * outer.x,
                  position.y - static_cast<float>(label.anchor.y) * outer.y};
    if (margin.x > 0)
        list.AddRectFilled(corner, {corner.x + outer.x, corner.y + outer.y}, IM_COL32(14, 15, 18, 190), em(0.25f));
    for (const viewer::Text& line : label.lines) {
        list.AddText(ImGui::GetFont(), em(),
                     {std::round(corner.x + (outer.x - widthOf(line.words)) / 2), std::round(corner.y + margin.y)},
                     line.colour, line.words.c_str());
        corner.y += em();
    }
    if (large) ImGui::PopFont();
}

void drawMarks(const viewer::Pane& pane, Placement placement) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const auto at = [&](glm::dvec2 pixel) {
        return placement.at(pixel + glm::dvec2(pane.region().x, pane.region().y));
    };
    const auto clipTo = [&](Rect region) {
        list.PushClipRect(at({region.x, region.y}), at({region.x + region.width, region.y + region.height}), true);
    };
    clipTo({0, 0, pane.region().width, pane.region().height});
    for (const Overlay::Line& line : pane.overlay().lines) list.AddLine(at(line.from), at(line.to), line.colour);
    for (const glm::dvec2 centre : pane.overlay().rings) list.AddCircle(at(centre), em(0.5f), textColour);
    for (const Overlay::Label& label : pane.overlay().labels) {
        if (label.clip) clipTo(*label.clip);
        drawLabel(label, at(label.position));
        if (label.clip) list.PopClipRect();
    }
    list.PopClipRect();
}

void drawProbe(const Overlay& overlay, Placement placement) {
    const Plate plate("probe", placement, {0, 1});
    plate.stopWrapping();
    for (const std::vector<viewer::Text>& row : overlay.probe) {
        for (const viewer::Text& words : row) {
            if (&words != &row.front()) ImGui::SameLine(0, em(0.8f));
            text(words.words, words.colour);
        }
    }
}

void drawStatus(const viewer::Pane& pane, Placement placement) {
    const Layer& layer = *pane.layer();
    const Plate plate("status", placement, {1, 1});
    plate.stopWrapping();
    std::string range;
    if (layer.mapsValues()) {
        const Range shown =
            layer.display().colormap == Colormap::diverging ? visibleRange(layer.display()) : layer.range();
        range = layer.subject().state.display.rangePerTile && !layer.subject().reading.tiled.empty()
                    ? "    a range for each tile"
                    : fmt::format("    {} to {}", viewer::brief(shown.lo), viewer::brief(shown.hi));
    }
    text(pane.overlay().status + range, dimColour);
}

void drawDivider(const Session& session, Placement placement) {
    const std::int64_t middle = session.panes.back().region().x;
    ImGui::GetBackgroundDrawList()->AddLine(placement.at({middle, 0}), placement.at({middle, session.canvas.y}),
                                            dimColour);
    if (session.panes.back().layer()->subject().source == session.current) return;
    const Plate plate("sides", placement, {0.5f, 0});
    const auto stepOf = [](const viewer::Pane& pane) {
        const std::optional<viewer::Stamp>& stamp = pane.layer()->subject().frame->stamp;
        return stamp ? fmt::format(", step {}", stamp->step) : "";
    };
    text("source" + stepOf(session.pane()));
    ImGui::SameLine(0, em(2));
    text("reference" + stepOf(session.panes.back()), warningColour);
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
        } else if (source->origin == viewer::Origin::live) {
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
    if (!session.notice && !stale && !frozen && !isPast && !isAhead && (blank || !session.problem)) return;
    const Plate plate("messages", placement, {0.5f, 0.06f});
    if (session.problem && !blank) text(session.problem->message, errorColour);
    if (stale) text("Showing the last good version. " + source->failure->message, warningColour);
    if (frozen) text("Frozen. Space goes on.", warningColour);
    if (isAhead) text(fmt::format("No frame up to step {} is kept, so this is a later one.", *step), warningColour);
    if (isPast) text("An earlier step. End goes to the newest.", warningColour);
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

void drawOverlays(const Session& session, Placement placement, Actions& actions) {
    const bool isCurve = drawCurve(session, placement, actions);
    for (const viewer::Pane& pane : session.panes) {
        if (isCurve) break;
        drawMarks(pane, placement);
        if (!pane.overlay().probe.empty()) drawProbe(pane.overlay(), placement);
    }
    if (session.panes.size() > 1) drawDivider(session, placement);
    if (!session.pane().overlay().status.empty()) drawStatus(session.pane(), placement);
    drawMessages(session, placement);
    if (session.showHelp) drawHelp();
}

}  // namespace cuscope::ui
