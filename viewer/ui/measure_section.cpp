#include <algorithm>
#include <cmath>

#include "viewer/layers/readout.hpp"
#include "viewer/ui/interface.hpp"

namespace cuscope::ui {
namespace {

/// A line for each channel, with the least and the greatest value at its left. The pointer reads a sample.
void drawProfile(const viewer::Profile& profile, const viewer::Frame& frame) {
    Range values{NAN, NAN};
    for (const double value : profile.values) {
        if (std::isfinite(value)) values = {std::fmin(values.lo, value), std::fmax(values.hi, value)};
    }
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, em(6)};
    ImGui::InvisibleButton("profile", size);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, wellColour);

    const auto last = static_cast<float>(profile.samples() - 1);
    const auto valueAt = [&](std::int64_t i, int channel) { return profile.values[i * profile.channels + channel]; };
    for (int channel = 0; channel < profile.channels; ++channel) {
        const auto pointAt = [&](std::int64_t i) {
            const double share = values.lo < values.hi
                                     ? (valueAt(i, channel) / 2 - values.lo / 2) / (values.hi / 2 - values.lo / 2)
                                     : 0.5;
            return ImVec2{corner.x + size.x * static_cast<float>(i) / last,
                          corner.y + size.y * static_cast<float>(0.95 - 0.9 * share)};
        };
        const ImU32 colour = profile.channels == 1 ? accentColour : viewer::nameOfChannel(frame, channel).colour;
        for (std::int64_t i = 1; i < profile.samples(); ++i) {
            if (std::isfinite(valueAt(i - 1, channel)) && std::isfinite(valueAt(i, channel)))
                list.AddLine(pointAt(i - 1), pointAt(i), colour);
        }
    }
    list.AddText({corner.x + em(0.2f), corner.y}, dimColour, viewer::brief(values.hi).c_str());
    list.AddText({corner.x + em(0.2f), corner.y + size.y - em()}, dimColour, viewer::brief(values.lo).c_str());
    if (!ImGui::IsItemHovered()) return;
    const std::int64_t sample =
        std::llround(last * std::clamp((ImGui::GetIO().MousePos.x - corner.x) / size.x, 0.f, 1.f));
    viewer::Measured::Figure read;
    for (int channel = 0; channel < profile.channels; ++channel) read.values.push_back(valueAt(sample, channel));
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
    if (measured->profile.samples() > 1) drawProfile(measured->profile, *layer.subject().frame);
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
