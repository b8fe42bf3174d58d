#include "viewer/ui/panel.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/src/tone.hpp"
#include "viewer/src/commands.hpp"
#include "viewer/ui/channels.hpp"
#include "viewer/ui/histogram.hpp"
#include "viewer/ui/source_list.hpp"

namespace cuscope::ui {
namespace {

using viewer::Scene;
using viewer::Session;

void heading(std::string_view title) {
    ImGui::Dummy({0, em(0.2f)});
    text(title, dimColour);
}

/// Starts a row, and leaves the rest of its width to the next widget.
void label(std::string_view name) {
    ImGui::AlignTextToFramePadding();
    text(name);
    ImGui::SameLine(em(5.6f));
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
}

float shareOfRow(int count) {
    return (ImGui::GetContentRegionAvail().x - static_cast<float>(count - 1) * em(0.25f)) / static_cast<float>(count);
}

bool toggleButton(const char* name, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(on ? ImGuiCol_Header : ImGuiCol_Button));
    const bool pressed = ImGui::Button(name, {width, 0});
    ImGui::PopStyleColor();
    return pressed;
}

/// Gives what the user has just chosen. The names end in a null.
template <class T, class Names>
std::optional<T> combo(const char* title, T current, const Names& names) {
    std::optional<T> chosen;
    label(title);
    ImGui::PushID(title);
    if (ImGui::BeginCombo("##combo", names[static_cast<std::size_t>(current)].data())) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (ImGui::Selectable(names[i].data(), static_cast<T>(i) == current)) chosen = static_cast<T>(i);
        }
        ImGui::EndCombo();
    }
    ImGui::PopID();
    return chosen;
}

void dragRow(const char* title, float& value, float speed, float lo, float hi, const char* format) {
    label(title);
    ImGui::PushID(title);
    ImGui::DragFloat("##drag", &value, speed, lo, hi, format, ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopID();
}

std::optional<std::int64_t> indexRow(const char* title, std::int64_t index, std::int64_t count) {
    const std::int64_t first = 0;
    const std::int64_t last = count - 1;
    label(title);
    ImGui::PushID(title);
    const bool moved =
        ImGui::SliderScalar("##index", ImGuiDataType_S64, &index, &first, &last, nullptr, ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopID();
    return moved ? std::optional(index) : std::nullopt;
}

void drawRange(Session& session, const Scene& scene) {
    drawHistogram(session, scene);
    Range range = scene.display.range;
    label("Range");
    const float half = shareOfRow(2);
    for (double* end : {&range.lo, &range.hi}) {
        if (end == &range.hi) ImGui::SameLine(0, em(0.25f));
        ImGui::SetNextItemWidth(half);
        ImGui::InputDouble(end == &range.lo ? "##lo" : "##hi", end, 0, 0, "%.6g");
    }
    if (range != scene.display.range && std::isfinite(range.lo) && std::isfinite(range.hi) && range.lo != range.hi) {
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
    dragRow("Exposure", state.exposure, 0.02f, -100, 100, "%+.2f");
    dragRow("Offset", state.offset, 0.005f, -100, 100, "%+.2f");
    dragRow("Gamma", state.gamma, 0.01f, 0.1f, 10, "%.2f");

    std::vector<std::string_view> names;
    for (const ColormapRow& row : colormapTable()) names.push_back(row.name);
    if (const auto chosen = combo("Colours", scene.display.colormap, names)) state.colormap = chosen;

    if (const int channels = scene.shown->view.channels; channels > 1) {
        label("Channel");
        const float width = shareOfRow(channels + 1);
        if (toggleButton("All", !scene.channel, width)) state.channel.reset();
        for (int c = 0; c < channels; ++c) {
            ImGui::SameLine(0, em(0.25f));
            if (toggleButton(lookOf(*scene.shown, c).name, scene.channel == c, width)) state.channel = c;
        }
    }
}

void drawSlices(Session& session, const Scene& scene) {
    const viewer::Content& source = *scene.source;
    viewer::ViewState& state = session.state;
    if (source.view.size.z > 1) {
        state.mode = combo("Mode", state.mode, viewer::modeNames).value_or(state.mode);
        const char* title = source.kind == io::Kind::volume ? "Slice" : "Image";
        if (state.mode == viewer::Mode::slice) {
            if (const auto slice = indexRow(title, scene.slice, source.view.size.z)) state.slice = slice;
        }
    }
    if (source.items > 1) state.item = indexRow("Volume", scene.item, source.items).value_or(state.item);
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
    heading(scene.shown == scene.source ? "STATISTICS" : "STATISTICS OF THE ERROR");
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
    if (content.nanCount() + content.infCount() == 0) return;
    ImGui::SameLine();
    rightAlignedText("J goes to the next", dimColour);
}

void drawFooter(const Session& session, double frameSeconds) {
    ImGui::Separator();
    text(fmt::format("{} back end, {:.2f} ms", session.backend.name(), 1000 * frameSeconds), dimColour);
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", session.backend.reason.c_str());
    ImGui::SameLine();
    rightAlignedText("? for keys", dimColour);
}

}  // namespace

void drawPanel(Session& session, const Scene& scene, float width, double frameSeconds) {
    const float height = ImGui::GetIO().DisplaySize.y;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({width, height});
    ImGui::Begin("panel", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::BeginChild("body", {0, -em(1.8f)});

    text("SOURCES", dimColour);
    ImGui::SameLine();
    const std::size_t loading = session.library.loader().pending();
    rightAlignedText(loading > 0 ? fmt::format("loading {}", loading)
                     : session.library.size() == 0
                         ? "none"
                         : fmt::format("{} of {}", session.state.current + 1, session.library.size()),
                     dimColour);
    drawSourceList(session, std::max(height - em(38), height / 5));

    if (!scene.panes.empty()) {
        wrappedText("Read as " + scene.source->reading, dimColour);
        if (!scene.source->note.empty()) wrappedText(scene.source->note, warningColour);
        drawSlices(session, scene);
        if (scene.comparison) drawComparison(session, *scene.comparison);
        drawDisplay(session, scene);
        drawStatistics(scene);
    }
    ImGui::EndChild();
    drawFooter(session, frameSeconds);
    ImGui::End();
}

}  // namespace cuscope::ui
