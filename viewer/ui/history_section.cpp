#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/src/tone.hpp"
#include "viewer/ui/interface.hpp"

namespace cuscope::ui {
namespace {

using viewer::Overview;

constexpr ImU32 keptColour = IM_COL32(110, 130, 160, 255);

/// Linear up to about `unit`, and logarithmic beyond, so that values that blow up do not flatten all that came before.
struct ValueScale {
    Range values{0, 1};
    double unit = 1;

    double fractionOf(double value) const {
        const auto level = [this](double x) { return std::asinh(std::clamp(x / unit, -1e300, 1e300)); };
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

void drawTimeline(const Overview& overview, std::optional<std::int64_t> shown, Actions& actions) {
    const Plot plot{
        overview, scaleOf(overview), ImGui::GetCursorScreenPos(), {ImGui::GetContentRegionAvail().x, em(4)}};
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
    list.AddText({plot.corner.x + em(0.2f), plot.corner.y + em(0.2f)}, dimColour,
                 viewer::brief(plot.scale.values.hi).c_str());
    list.AddText({plot.corner.x + em(0.2f), end.y - em(1.1f)}, dimColour, viewer::brief(plot.scale.values.lo).c_str());
    if (!shown) return;
    const float x = plot.corner.x + plot.size.x * static_cast<float>(std::clamp(overview.placeOf(*shown), 0.0, 1.0));
    list.AddRectFilled({x - em(0.06f), plot.corner.y}, {x + em(0.06f), end.y}, textColour);
}

}  // namespace

void drawHistorySection(const Session& session, Actions& actions) {
    const viewer::Source& source = *session.currentSource();
    const int columns = std::max(static_cast<int>(ImGui::GetContentRegionAvail().x / em(0.15f)), 1);
    const std::optional<Overview> overview = session.library.history().overview(source.track, columns);
    if (!overview) return;
    const std::optional<viewer::Stamp> shown = source.stamp();
    drawTimeline(*overview, shown ? std::optional(shown->step) : std::nullopt, actions);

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
