#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/src/tone.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/ui/interface.hpp"

namespace cuscope::ui {
namespace {

using viewer::Overview;

constexpr ImU32 keptColour = IM_COL32(110, 130, 160, 255);

/// Linear up to about `unit`, and logarithmic beyond, so that values that blow up do not flatten all that came before.
struct ValueScale {
    Range values{0, 1};
    double unit = 1;

    double level(double value) const { return std::asinh(std::clamp(value / unit, -1e300, 1e300)); }
    double valueAt(double fraction) const {
        return unit * std::sinh(std::lerp(level(values.lo), level(values.hi), fraction));
    }
    double fractionOf(double value) const {
        const double span = level(values.hi) - level(values.lo);
        return span > 0 ? (level(value) - level(values.lo)) / span : 0.5;
    }
};

ValueScale scaleOf(const Overview& overview) {
    Range values{NAN, NAN};
    std::vector<double> reaches;
    for (const Overview::Column& column : overview.columns) {
        values = {std::fmin(values.lo, column.figures.min), std::fmax(values.hi, column.figures.max)};
        if (const double reach = std::fmax(-column.figures.min, column.figures.max); reach > 0)
            reaches.push_back(reach);
    }
    if (std::isnan(values.lo)) return {};
    std::ranges::sort(reaches);
    return {values, reaches.empty() ? 1 : reaches[reaches.size() / 10]};
}

/// Where steps and values lie on the screen.
struct Plot {
    const Overview& overview;
    ValueScale scale;
    ImVec2 corner;
    ImVec2 size;

    float leftOf(std::size_t column) const {
        return corner.x + size.x * static_cast<float>(column) / static_cast<float>(overview.columns.size());
    }
    float acrossOf(std::int64_t step) const {
        return corner.x + size.x * static_cast<float>(std::clamp(overview.placeOf(step), 0.0, 1.0));
    }
    float heightOf(double value) const {
        return corner.y + size.y * static_cast<float>(0.95 - 0.85 * scale.fractionOf(value));
    }
};

/// Each column's histogram is a strip from its minimum to its maximum, which is brightest where most values lie.
void drawFigures(const Plot& plot) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const std::vector<Overview::Column>& columns = plot.overview.columns;
    std::vector<ImVec2> means;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const live::Figures& figures = columns[i].figures;
        if (std::isnan(figures.min)) continue;
        std::size_t next = i + 1;
        while (next < columns.size() && columns[next].frames == 0) ++next;
        const auto fill = [&](double from, double to, double alpha) {
            list.AddRectFilled({plot.leftOf(i), plot.heightOf(to)}, {plot.leftOf(next), plot.heightOf(from)},
                               (accentColour & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, static_cast<int>(alpha)));
        };
        fill(figures.min, figures.max, 50);
        const live::Figures& last = columns[i].last;
        const auto edge = [&](double bin) { return std::lerp(last.min, last.max, bin / live::Figures::bins); };
        for (int bin = 0; bin < live::Figures::bins && last.min < last.max; ++bin)
            fill(edge(bin), edge(bin + 1), 10 * std::sqrt(last.histogram[bin]));
        means.emplace_back((plot.leftOf(i) + plot.leftOf(i + 1)) / 2, plot.heightOf(figures.mean));
    }
    list.AddPolyline(means.data(), static_cast<int>(means.size()), textColour, 0, em(0.08f));
}

/// Over the plot, the steps that are not finite. Under it, the frames that are kept, and where calls were skipped.
void drawMarks(const Plot& plot) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const auto mark = [&](std::size_t column, float top, ImU32 colour) {
        list.AddRectFilled({plot.leftOf(column), plot.corner.y + top},
                           {plot.leftOf(column + 1), plot.corner.y + top + em(0.25f)}, colour);
    };
    for (std::size_t i = 0; i < plot.overview.columns.size(); ++i) {
        const Overview::Column& column = plot.overview.columns[i];
        if (column.figures.hasNonFinite) mark(i, 0, nanColour);
        if (column.isKept) mark(i, plot.size.y + em(0.1f), keptColour);
        if (column.skipped > 0) mark(i, plot.size.y + em(0.45f), warningColour);
    }
}

void explainColumn(const Overview& overview, double place) {
    const std::int64_t step = overview.stepAt(place);
    const Overview::Column& column = overview.columns[overview.columnOf(step)];
    if (column.frames == 0) return ImGui::SetTooltip("no frame came near step %lld", static_cast<long long>(step));
    std::string words = column.frames == 1 ? fmt::format("step {}", column.lastStep)
                                           : fmt::format("steps {} to {}", column.firstStep, column.lastStep);
    if (const live::Figures& figures = column.figures; figures.min < figures.max) {
        words += fmt::format("\nmin {}, mean {}, max {}", viewer::brief(figures.min), viewer::brief(figures.mean),
                             viewer::brief(figures.max));
    } else if (!std::isnan(figures.mean)) {
        words += '\n' + viewer::brief(figures.mean);
    }
    if (column.figures.hasNonFinite) words += "\nNaN or infinity";
    if (column.skipped > 0) words += fmt::format("\n{} calls before it were skipped", column.skipped);
    if (!column.isKept) words += "\nno frame is kept here";
    ImGui::SetTooltip("%s", words.c_str());
}

/// At the cursor. A click or a drag goes to a step.
Plot drawTimeline(const Overview& overview, std::optional<viewer::Stamp> shown, ImVec2 size, Actions& actions) {
    const Plot plot{overview, scaleOf(overview), ImGui::GetCursorScreenPos(), size};
    const ImVec2 end{plot.corner.x + plot.size.x, plot.corner.y + plot.size.y};
    ImGui::InvisibleButton("timeline", {plot.size.x, plot.size.y + em(0.7f)});
    const double place = (ImGui::GetIO().MousePos.x - plot.corner.x) / plot.size.x;
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) explainColumn(overview, place);
    if (ImGui::IsItemActivated() || (ImGui::IsItemActive() && ImGui::GetIO().MouseDelta.x != 0))
        actions.emplace_back("seek", overview.stepAt(place));

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(plot.corner, end, wellColour);
    drawFigures(plot);
    drawMarks(plot);
    if (shown) {
        const float x = plot.acrossOf(shown->step);
        list.AddRectFilled({x - em(0.06f), plot.corner.y}, {x + em(0.06f), end.y}, textColour);
    }
    return plot;
}

void drawExtremes(const Plot& plot) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float left = plot.corner.x + em(0.2f);
    list.AddText({left, plot.corner.y + em(0.2f)}, dimColour, viewer::brief(plot.scale.values.hi).c_str());
    list.AddText({left, plot.corner.y + plot.size.y - em(1.1f)}, dimColour,
                 viewer::brief(plot.scale.values.lo).c_str());
}

/// The scale is not linear, so each value's tick is rounded to suit its distance from the next.
void drawTicks(const Plot& plot) {
    constexpr ImU32 gridColour = IM_COL32(255, 255, 255, 24);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const ImVec2 end{plot.corner.x + plot.size.x, plot.corner.y + plot.size.y};
    const int rows = std::max(static_cast<int>(plot.size.y / em(4)), 1);
    for (int row = 0; row < rows; ++row) {
        const double from = plot.scale.valueAt(static_cast<double>(row) / rows);
        const double to = plot.scale.valueAt(static_cast<double>(row + 1) / rows);
        if (!(from < to)) break;
        const double step = viewer::roundStep((to / 2 - from / 2) / 2);
        const double value = std::ceil(from / step) * step + 0.0;
        const float y = std::round(plot.heightOf(value));
        const std::string words = viewer::brief(value);
        list.AddLine({plot.corner.x, y}, {end.x, y}, gridColour);
        list.AddText({std::round(plot.corner.x - widthOf(words) - em(0.5f)), y - em(0.5f)}, dimColour, words.c_str());
    }

    const Overview& overview = plot.overview;
    const double stepsForLabel = static_cast<double>(overview.lastStep - overview.firstStep + 1) * em(6) / plot.size.x;
    const auto step = static_cast<std::int64_t>(viewer::roundStep(std::max(stepsForLabel, 1.0)));
    for (std::int64_t at = (overview.firstStep + step - 1) / step * step; at <= overview.lastStep; at += step) {
        const float x = std::round(plot.acrossOf(at));
        const std::string words = std::to_string(at);
        list.AddLine({x, plot.corner.y}, {x, end.y}, gridColour);
        list.AddText({std::round(x - widthOf(words) / 2), end.y + em(0.9f)}, dimColour, words.c_str());
    }
}

}  // namespace

bool drawCurve(const Session& session, Placement placement, Actions& actions) {
    const std::vector<viewer::Overlay::Label>& labels = session.pane().overlay().labels;
    const bool isNumber = labels.size() == 1 && labels.front().style == viewer::Overlay::Label::Style::large;
    const ImVec2 canvas{static_cast<float>(session.canvas.x), static_cast<float>(session.canvas.y)};
    const ImVec2 size{canvas.x - em(8.5f), canvas.y - em(12)};
    if (!isNumber || !session.hasHistory() || session.comparison || std::min(size.x, size.y) < em(4)) return false;
    const viewer::Source& source = *session.currentSource();
    const auto overview = session.library.history().overview(source.track, static_cast<int>(size.x / em(0.1f)));
    if (!overview || elementCount(source.frame->tensor) != 1) return false;

    ImGui::SetNextWindowPos(placement.at({0, 0}));
    ImGui::SetNextWindowSize(canvas);
    ImGui::Begin("curve", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::SetCursorPos({em(6.5f), em(4.5f)});
    ImGui::PushFont(largeFont());
    text(labels.front().lines.front().words);
    ImGui::PopFont();
    ImGui::SetCursorPos({em(6.5f), em(9)});
    drawTicks(drawTimeline(*overview, source.stamp(), size, actions));
    ImGui::End();
    return true;
}

void drawHistorySection(const Session& session, Actions& actions) {
    const viewer::Source& source = *session.currentSource();
    const int columns = std::max(static_cast<int>(ImGui::GetContentRegionAvail().x / em(0.15f)), 1);
    const std::optional<Overview> overview = session.library.history().overview(source.track, columns);
    if (!overview) return;
    drawExtremes(drawTimeline(*overview, source.stamp(), {ImGui::GetContentRegionAvail().x, em(4)}, actions));

    text(fmt::format("{} to {}", overview->firstStep, overview->lastStep), dimColour);
    ImGui::SameLine();
    const std::string skipped = overview->skipped > 0 ? fmt::format(", {} skipped", overview->skipped) : "";
    rightAlignedText(fmt::format("{} kept{}", overview->kept, skipped), dimColour);

    const bool isPast = session.library.step().has_value();
    const float width = shareOfRow(3);
    if (toggleButton("Play", session.playing, width)) {
        if (!isPast) actions.emplace_back("seek-first");
        actions.emplace_back("toggle-play");
    }
    beside();
    if (toggleButton("Newest", !isPast, width)) actions.emplace_back("seek-newest");
    beside();
    const bool showsChange =
        session.reference != 0 && session.library[session.reference].origin == viewer::Origin::previous;
    if (toggleButton("Change", showsChange, width)) actions.emplace_back("toggle-previous");
    if (ImGui::IsItemHovered()) ImGui::SetTooltip("Compare each frame with the one before");

    if (const std::optional<std::int64_t> step = overview->firstNonFinite) {
        const std::string name = fmt::format("First NaN or Inf seen: step {}", *step);
        if (toggleButton(name.c_str(), false, shareOfRow(1))) actions.emplace_back("seek", *step);
    }
}

}  // namespace cuscope::ui
