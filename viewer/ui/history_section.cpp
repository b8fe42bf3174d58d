#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "kernels/src/tone.hpp"
#include "viewer/layers/value_scale.hpp"
#include "viewer/ui/interface.hpp"

namespace cuscope::ui {
namespace {

using viewer::Overview;
using viewer::ValueScale;

constexpr ImU32 keptColour = IM_COL32(110, 130, 160, 255);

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
                               viewer::withAlpha(accentColour, static_cast<std::uint32_t>(alpha)));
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

/// At the cursor. A click or a drag goes to a step.
Plot drawTimeline(const Overview& overview, std::optional<viewer::Stamp> shown, ImVec2 size, Actions& actions) {
    const Plot plot{overview, ValueScale(overview), ImGui::GetCursorScreenPos(), size};
    const ImVec2 end{plot.corner.x + plot.size.x, plot.corner.y + plot.size.y};
    ImGui::InvisibleButton("timeline", {plot.size.x, plot.size.y + em(0.7f)});
    const double place = (ImGui::GetIO().MousePos.x - plot.corner.x) / plot.size.x;
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive())
        ImGui::SetTooltip("%s", fmt::format("{}", fmt::join(viewer::describeColumn(overview, place), "\n")).c_str());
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
    for (const auto& [value, top] :
         {std::pair(plot.scale.values.hi, em(0.3f)), std::pair(plot.scale.values.lo, plot.size.y - em(1.1f))}) {
        const std::string words = viewer::brief(value, plot.scale.values);
        const ImVec2 corner{left, plot.corner.y + top};
        list.AddRectFilled(corner, {left + widthOf(words), corner.y + em()}, IM_COL32(20, 22, 26, 170));
        list.AddText(corner, dimColour, words.c_str());
    }
}

}  // namespace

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
