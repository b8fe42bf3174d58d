#include "viewer/ui/panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "viewer/session/commands.hpp"
#include "viewer/ui/channels.hpp"
#include "viewer/ui/cloud_section.hpp"
#include "viewer/ui/histogram.hpp"
#include "viewer/ui/source_list.hpp"
#include "viewer/ui/volume_section.hpp"
#include "viewer/ui/widgets.hpp"

namespace cuscope::ui {
namespace {

using viewer::Scene;
using viewer::Session;

void drawRange(Session& session, const Scene& scene) {
    if (!scene.cloud) drawHistogram(session, scene);
    Range range = scene.range;
    label("Range");
    const float half = shareOfRow(2);
    for (double* end : {&range.lo, &range.hi}) {
        if (end == &range.hi) ImGui::SameLine(0, em(0.25f));
        ImGui::SetNextItemWidth(half);
        ImGui::InputDouble(end == &range.lo ? "##lo" : "##hi", end, 0, 0, "%.6g");
    }
    if (range != scene.range && std::isfinite(range.lo) && std::isfinite(range.hi) && range.lo != range.hi) {
        session.state.range = range;
    }

    const float third = shareOfRow(3);
    if (toggleButton("Normalize", false, third)) viewer::press(session, "n");
    ImGui::SameLine(0, em(0.25f));
    if (toggleButton("Lock", session.state.rangeLocked, third)) viewer::press(session, "l");
    ImGui::SameLine(0, em(0.25f));
    if (toggleButton("Reset", false, third)) viewer::press(session, "r");
}

void drawDisplay(Session& session, const Scene& scene) {
    viewer::ViewState& state = session.state;
    heading("DISPLAY");
    drawRange(session, scene);
    if (scene.source->isScan()) drawWindowRows(session, scene);
    dragRow("Exposure", state.exposure, 0.02f, -100, 100, "%+.2f");
    dragRow("Offset", state.offset, 0.005f, -100, 100, "%+.2f");
    dragRow("Gamma", state.gamma, 0.01f, 0.1f, 10, "%.2f");

    if (const auto chosen = combo("Colours", scene.display.colormap, viewer::colormapNames())) state.colormap = chosen;

    if (const int channels = scene.shown->view.channels; channels > 1 && !scene.cloud) {
        label("Channel");
        const float width = shareOfRow(channels + 1);
        if (toggleButton("All", !scene.channel, width)) state.channel.reset();
        for (int c = 0; c < channels; ++c) {
            ImGui::SameLine(0, em(0.25f));
            if (toggleButton(lookOf(*scene.shown, c).name, scene.channel == c, width)) state.channel = c;
        }
    }
}

void figure(std::string_view name, const std::string& value, ImU32 colour = textColour) {
    text(name, dimColour);
    ImGui::SameLine();
    rightAlignedText(value, colour);
}

void drawComparison(Session& session, const viewer::Comparison& comparison) {
    heading("COMPARISON");
    if (const auto mode = combo("Show", session.state.compareMode, viewer::compareModeNames))
        session.setCompareMode(*mode);
    const Difference& difference = comparison.difference();
    figure("Largest error", brief(difference.maxAbs));
    figure("RMSE, PSNR", fmt::format("{}, {:.2f} dB", brief(difference.rmse()), comparison.psnr()));
    figure("Samples that differ", fmt::to_string(difference.differing));
    if (difference.nonFiniteMismatches > 0) {
        figure("Not finite among them", fmt::to_string(difference.nonFiniteMismatches), warningColour);
    }
    if (const std::string caution = comparison.caution(); !caution.empty()) wrappedText(caution, warningColour);
}

void drawStatistics(const Scene& scene) {
    const viewer::Content& content = *scene.shown;
    heading(scene.shown == scene.source       ? "STATISTICS"
            : scene.mode == viewer::Mode::drr ? "STATISTICS OF THE RADIOGRAPH"
                                              : "STATISTICS OF THE ERROR");
    if (ImGui::BeginTable("statistics", 4)) {
        ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(0.8f));
        for (const char* title : {"", "min", "mean", "max"}) {
            ImGui::TableNextColumn();
            rightAlignedText(title, dimColour);
        }
        for (int c = 0; c < content.view.channels; ++c) {
            ImGui::TableNextColumn();
            text(lookOf(content, c).name, lookOf(content, c).colour);
            const ChannelStatistics& s = content.statistics[c];
            for (const double value : {s.min, s.mean, s.max}) {
                ImGui::TableNextColumn();
                rightAlignedText(brief(value));
            }
        }
        ImGui::EndTable();
    }
    if (!isFloat(content.view.type)) return;
    text(fmt::format("{} NaN", content.nanCount()), content.nanCount() > 0 ? nanColour : dimColour);
    ImGui::SameLine(0, em());
    text(fmt::format("{} Inf", content.infCount()), content.infCount() > 0 ? infinityColour : dimColour);
    if (content.nanCount() + content.infCount() == 0 || scene.cloud) return;
    ImGui::SameLine();
    rightAlignedText("J goes to the next", dimColour);
}

void drawFooter(const Session& session, double frameSeconds) {
    ImGui::Separator();
    const std::string time = frameSeconds > 0 ? fmt::format(", {:.2f} ms", 1000 * frameSeconds) : "";
    text(fmt::format("{} back end{}", session.backend.name(), time), dimColour);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", session.backend.reason.c_str());
    ImGui::SameLine();
    rightAlignedText("? for keys", dimColour);
}

}  // namespace

void drawPanel(Session& session, const Scene& scene, float width, double frameSeconds) {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({width, ImGui::GetIO().DisplaySize.y});
    ImGui::Begin("panel", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::BeginChild("body", {0, -em(1.8f)});
    const float room = ImGui::GetWindowHeight();

    text("SOURCES", dimColour);
    ImGui::SameLine();
    const std::size_t loading = session.library.loader().pending();
    rightAlignedText(loading > 0 ? fmt::format("loading {}", loading)
                     : session.library.size() == 0
                         ? "none"
                         : fmt::format("{} of {}", session.state.current + 1, session.library.size()),
                     dimColour);
    // The list gets what the sections under it left over in the last frame.
    const ImGuiID sectionsHeight = ImGui::GetID("height of the sections");
    drawSourceList(session, room - ImGui::GetStateStorage()->GetFloat(sectionsHeight) - ImGui::GetCursorPosY());
    const float sectionsTop = ImGui::GetCursorPosY();

    if (!scene.panes.empty() || scene.cloud) {
        wrappedText("Read: " + scene.source->reading, dimColour);
        if (!scene.source->note.empty()) wrappedText(scene.source->note, warningColour);
        scene.cloud ? drawCloudSection(session, scene) : drawVolumeSection(session, scene);
        if (scene.comparison) drawComparison(session, *scene.comparison);
        if (!scene.cloud || scene.cloud->colour != PointColour::rgb) drawDisplay(session, scene);
        drawStatistics(scene);
    }
    ImGui::GetStateStorage()->SetFloat(sectionsHeight, ImGui::GetCursorPosY() - sectionsTop);
    ImGui::EndChild();
    drawFooter(session, frameSeconds);
    ImGui::End();
}

}  // namespace cuscope::ui
