#include "viewer/ui/overlays.hpp"

#include <fmt/format.h>
#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

#include "viewer/src/commands.hpp"
#include "viewer/src/probe.hpp"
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

/// The zoom and the range, or the value under the cursor.
void drawStatus(const Session& session, const Scene& scene, Placement placement) {
    {
        const Plate plate("view", placement, {1, 0});
        const double percent = 100 * scene.camera.zoom;
        const Range range = scene.display.range;
        text(fmt::format("{:.{}f}%    {} to {}", percent, percent < 10 ? 1 : 0, brief(range.lo), brief(range.hi)),
             dimColour);
    }
    if (!session.cursor) return;
    const viewer::ScenePane& pane = scene.paneAt(*session.cursor);
    const std::optional<viewer::Texel> texel = pane.texelAt(pane.toPicture(glm::floor(*session.cursor) + 0.5));
    if (!texel) return;

    const Plate plate("probe", placement, {0, 1});
    ImGui::PushTextWrapPos(-1);
    text(pane.samples.view.size.z == 1 ? fmt::format("{}, {}", texel->x, texel->y)
                                       : fmt::format("{}, {}, {}", texel->x, texel->y, texel->z),
         dimColour);
    if (scene.comparison) {
        text("source", dimColour);
        drawValues(*scene.source, scene.source->item(scene.item), *texel, session.stream);
        text("reference", dimColour);
        const viewer::Content& reference = scene.comparison->reference();
        drawValues(reference, reference.item(scene.item), *texel, session.stream);
        if (scene.shown != scene.source) text("error", dimColour);
    }
    if (!scene.comparison || scene.shown != scene.source)
        drawValues(*scene.shown, pane.samples.view, *texel, session.stream);
    ImGui::PopTextWrapPos();
}

void drawDivider(const Scene& scene, Placement placement) {
    const Rect right = scene.panes.back().region;
    ImGui::GetBackgroundDrawList()->AddLine(placement.at({right.x, 0}), placement.at({right.x, right.height}),
                                            dimColour);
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
        return text("Drop images, arrays or folders here", dimColour);
    }
    const viewer::Source& source = session.library[session.state.current];
    const bool blank = scene.panes.empty() && !scene.demo;
    if (blank) {
        const Plate plate("blank", placement, middle);
        if (scene.problem) return text(scene.problem->message, errorColour);
        text("Loading " + source.name);
        drawActivity();
    }
    const bool stale = !blank && source.failure;
    if (!session.notice && !stale && (blank || !scene.problem)) return;
    const Plate plate("messages", placement, {0.5f, 0.06f});
    if (scene.problem) text(scene.problem->message, errorColour);
    if (stale) text("Showing the last good version. " + source.failure->message, warningColour);
    if (session.notice) text(session.notice->text, session.notice->isError ? errorColour : textColour);
}

void drawHelp(Placement placement) {
    const Plate plate("help", placement, {0.5f, 0.5f}, ImGuiWindowFlags_None);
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
    for (const viewer::ScenePane& pane : scene.panes) drawTexelValues(scene, pane, placement, session.stream);
    if (scene.panes.size() > 1) drawDivider(scene, placement);
    if (!scene.panes.empty()) drawStatus(session, scene, placement);
    drawMessages(session, scene, placement);
    if (session.showHelp) drawHelp(placement);
}

}  // namespace cuscope::ui
