#include <fmt/format.h>

#include <algorithm>

#include "kernels/src/tone.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/sources/alignment.hpp"
#include "viewer/ui/interface.hpp"

namespace cuscope::ui {
namespace {

using viewer::brief;
using viewer::Frame;

/// What is always in view: the shape, the type, the device, and how many values are not finite.
void drawSummary(const Session& session, const viewer::Source& source, Actions& actions) {
    if (source.ended) {
        ImGui::AlignTextToFramePadding();
        text("Its program has ended", warningColour);
        ImGui::SameLine();
        const float half = shareOfRow(2);
        if (toggleButton("Close", false, 0.8f * half)) actions.emplace_back("close");
        beside();
        if (toggleButton("Close all", false, 1.2f * half)) actions.emplace_back("close-ended");
    }
    if (source.shape.empty()) return;
    wrappedText(source.shape);
    if (!source.frame) return;

    const Frame& frame = source.frame->depthImage ? *source.frame->depthImage : *source.frame;
    ImGui::SameLine();
    rightAlignedText(frame.tensor.memory == Memory::host ? "CPU" : fmt::format("GPU {}", session.backend.device),
                     dimColour);
    text(fmt::format("{} NaN", frame.nanCount()), frame.nanCount() > 0 ? nanColour : dimColour);
    ImGui::SameLine(0, em(0.8f));
    text(fmt::format("{} Inf", frame.infCount()), frame.infCount() > 0 ? infinityColour : dimColour);
    ImGui::SameLine();
    const bool hasOddities = frame.nanCount() + frame.infCount() > 0 && frame.kind() != Kind::points;
    const std::string origin = source.frame->stamp ? fmt::format("step {}", source.frame->stamp->step) : frame.format;
    rightAlignedText(
        elided(hasOddities && !session.hasHistory() ? "J goes to the next" : origin, ImGui::GetContentRegionAvail().x),
        dimColour);
}

void drawLabels(const viewer::Subject& subject, Actions& actions) {
    const viewer::PaneState& state = subject.state;
    drawControl(Control::number("Opacity", Action("label-opacity"), state.labelOpacity, {0, 1}, 0.005f), actions);
    drawControl(Control::toggle("Shown", Action("labels"), state.showLabels), actions);
    ImGui::SameLine(em(5.6f));
    drawControl(Control::toggle("Outlines", Action("label-outlines"), state.labelOutlines), actions);
    if (subject.labels && subject.labels->mayBeMirrored) wrappedText(viewer::unorientedCaution, warningColour);
}

void drawStatistics(const Layer& layer) {
    const Frame& frame = *layer.shown();
    if (layer.shown() != layer.subject().frame) text("Of the radiograph", dimColour);
    if (const auto& subject = layer.subject(); layer.shown() == subject.frame && !subject.title.empty())
        text(subject.error == Metric::tolerance ? "With 1 for wrong, 0 for right" : "Of the " + subject.title,
             dimColour);
    if (!ImGui::BeginTable("statistics", 4)) return;
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed, em(frame.channels() > 4 ? 2 : 0.8f));
    for (const char* title : {"", "min", "mean", "max"}) {
        ImGui::TableNextColumn();
        rightAlignedText(title, dimColour);
    }
    for (const std::int64_t c : viewer::printedChannels(frame, layer.subject().reading)) {
        ImGui::TableNextColumn();
        text(viewer::nameOfChannel(frame, c).words, viewer::nameOfChannel(frame, c).colour);
        const ChannelStatistics& s = frame.statistics[c];
        for (const double value : {s.min, s.mean, s.max}) {
            ImGui::TableNextColumn();
            std::string digits = brief(value, {s.min, s.max});
            for (int fewer = viewer::digitsFor({s.min, s.max}) - 1;
                 fewer >= 3 && widthOf(digits) > ImGui::GetContentRegionAvail().x; --fewer)
                digits = fmt::format("{:.{}g}", value, fewer);
            rightAlignedText(digits);
        }
    }
    ImGui::EndTable();
}

void drawPanes(const Session& session, Actions& actions) {
    drawControl({Control::Type::buttons,
                 "Show",
                 Action("grouping"),
                 static_cast<double>(session.grouping),
                 {},
                 {viewer::groupingNames.begin(), viewer::groupingNames.end()}},
                actions);
    if (session.grouping != viewer::Grouping::single)
        drawControl(Control::toggle("One range for all", Action("link-ranges"), session.layout.linksRanges), actions);
    wrappedText("Ctrl+click in the list adds a source, or takes it away.", dimColour);
}

void drawSection(const viewer::Section& rows, Actions& actions) {
    if (rows.controls.empty() || !section(rows.title.c_str())) return;
    ImGui::PushID(rows.title.c_str());
    for (const Control& control : rows.controls) drawControl(control, actions);
    ImGui::PopID();
}

void drawSections(const Session& session, Actions& actions) {
    const Layer& layer = *session.layer();
    const viewer::Subject& subject = layer.subject();
    const Frame& source = *session.currentSource()->frame;
    if (!source.note.empty()) wrappedText(source.note, warningColour);
    if (!source.otherParts.empty()) {
        const std::vector<std::string_view> keys{source.otherParts.begin(), source.otherParts.end()};
        drawControl(Control::choice("Other parts", Action("open-part"), "", keys), actions);
    }

    // What is seldom used comes last, until it is in use.
    const bool isMeasuring = subject.state.measurement.tool != viewer::Tool::none;
    const bool canMeasure = layer.hasTool(viewer::Tool::line);
    if (canMeasure && isMeasuring && section("MEASURE")) drawMeasureSection(session, actions);

    // The axes of a photograph are seldom changed, so there they come last.
    const bool hasAxes = !source.depthImage && !source.tensor.shape.empty();
    const bool axesFirst = (source.plain && source.kind() != Kind::points) || !subject.reading.axes.indexAxes().empty();
    if (hasAxes && axesFirst && section("AXES")) drawAxesSection(session, actions);
    drawSection({"VIEW", layer.controls()}, actions);
    for (const viewer::Section& rows : layer.sections()) drawSection(rows, actions);
    if (session.isCompared(session.current) && section("COMPARISON")) drawComparisonSection(session, actions);
    if ((session.labels != 0 || source.labels) && section("LABELS")) drawLabels(subject, actions);
    const std::vector<viewer::LegendRow>& legend = session.pane().overlay().legend;
    const bool isLegendShort = legend.size() <= 12;
    if (!legend.empty() && isLegendShort && section("LEGEND")) drawLegend(legend);
    if (layer.mapsValues() && section("DISPLAY")) drawDisplaySection(session, actions);
    if (section("STATISTICS")) drawStatistics(layer);
    if (hasAxes && !axesFirst && section("AXES##last", false)) drawAxesSection(session, actions);
    if (canMeasure && !isMeasuring && section("MEASURE")) drawMeasureSection(session, actions);
    if (session.library.sources().size() > 1 && section("PANES")) drawPanes(session, actions);
    if (!isLegendShort && section("LEGEND")) drawLegend(legend);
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

Actions Interface::draw(const Session& session, Placement placement, double frameSeconds) {
    Actions actions;
    if (placement.left > 0) drawPanel(session, placement.left, frameSeconds, actions);
    drawOverlays(session, placement);
    return actions;
}

void Interface::drawPanel(const Session& session, float width, double frameSeconds, Actions& actions) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({width, display.y});
    ImGui::Begin("panel", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoScrollWithMouse);
    sources_.draw(session, actions);
    if (const viewer::Source* source = session.currentSource()) drawSummary(session, *source, actions);

    ImGui::BeginChild("sections", {0, -em(1.8f)});
    if (const viewer::Source* source = session.currentSource()) {
        if (const std::string note = session.library.noteOn(*source); !note.empty()) wrappedText(note, warningColour);
        if (source->ranks && source->ranks->areSeveral()) drawRankSection(session, actions);
    }
    if (session.hasHistory() && section("HISTORY")) drawHistorySection(session, actions);
    if (session.layer() != nullptr && session.layer()->subject().frame) drawSections(session, actions);
    ImGui::EndChild();
    drawFooter(session, frameSeconds);

    ImGui::PushClipRect({0, 0}, {width, display.y}, false);
    ImGui::SetCursorScreenPos({width - em(0.5f), 0});
    ImGui::InvisibleButton("right edge", {em(0.5f), display.y});
    if (const float moved = draggedBy(ImGuiMouseCursor_ResizeEW).x; moved != 0)
        panelWidth_ = std::max(260.f, std::min(width + moved, display.x / 2 - 1) * panelWidth_ / width);
    ImGui::PopClipRect();
    ImGui::End();
}

}  // namespace cuscope::ui
