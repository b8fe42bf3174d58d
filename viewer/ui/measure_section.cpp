#include <algorithm>
#include <cmath>

#include "viewer/ui/interface.hpp"
#include "viewer/ui/marks.hpp"

namespace cuscope::ui {
namespace {

/// The pointer reads a sample.
void drawProfileWidget(const viewer::Profile& profile, const viewer::Frame& frame) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(6)};
    ImGui::InvisibleButton("profile", size);
    drawProfile(*ImGui::GetWindowDrawList(), profile, frame, corner, size);
    if (!ImGui::IsItemHovered()) return;
    const std::int64_t sample = std::llround(static_cast<float>(profile.samples() - 1) *
                                             std::clamp((ImGui::GetIO().MousePos.x - corner.x) / size.x, 0.f, 1.f));
    viewer::Measured::Figure read;
    for (int channel = 0; channel < profile.channels; ++channel)
        read.values.push_back(profile.values[sample * profile.channels + channel]);
    ImGui::SetTooltip("sample %lld: %s", static_cast<long long>(sample), read.brief().c_str());
}

}  // namespace

void drawMeasureSection(const Session& session, Actions& actions) {
    const Layer& layer = *session.layer();
    const viewer::Tool tool = layer.subject().state.measurement.tool;
    Control tools{Control::Type::buttons, "Tool", Action("tool"), static_cast<double>(tool)};
    for (std::size_t i = 0; i < viewer::toolNames.size(); ++i) {
        if (layer.hasTool(static_cast<viewer::Tool>(i))) tools.words.push_back(viewer::toolNames[i]);
    }
    drawControl(tools, actions);

    const std::optional<viewer::Measured>& measured = session.pane().overlay().measured;
    if (!measured && tool != viewer::Tool::none)
        wrappedText("Drag with the left button. The others still move the view.", dimColour);
    if (!measured) return;
    for (const viewer::Measured::Figure& figure : measured->figures) {
        text(figure.name, dimColour);
        ImGui::SameLine();
        rightAlignedText(elided(figure.brief(), ImGui::GetContentRegionAvail().x));
    }
    if (measured->profile.samples() > 1) drawProfileWidget(measured->profile, *layer.subject().frame);
    if (measured->region) drawPlainHistogram(*measured->region);
    if (toggleButton("Copy", false, shareOfRow(2))) actions.emplace_back("copy");
    if (!measured->region) return;
    beside();
    if (toggleButton("Set the range", false, shareOfRow(1))) actions.emplace_back("fit-range-to-region");
}

void drawLegend(const std::vector<viewer::LegendRow>& rows) {
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows.size()));
    while (clipper.Step()) {
        for (const viewer::LegendRow& row :
             std::span(rows).subspan(clipper.DisplayStart, clipper.DisplayEnd - clipper.DisplayStart)) {
            const ImVec2 corner = ImGui::GetCursorScreenPos();
            ImGui::Dummy({em(), em()});
            ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + em(), corner.y + em()}, row.colour, em(0.2f));
            ImGui::SameLine();
            text(elided(row.name, ImGui::GetContentRegionAvail().x - widthOf(row.size) - em(0.5f)));
            ImGui::SameLine();
            rightAlignedText(row.size, dimColour);
        }
    }
}

}  // namespace cuscope::ui
