#include "viewer/ui/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/src/tone.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/ui/imgui_host.hpp"
#include "viewer/ui/marks.hpp"
#include "viewer/ui/picture.hpp"
#include "viewer/ui/rasterizer.hpp"

namespace cuscope::ui {
namespace {

using viewer::Overlay;
using viewer::Pane;

/// In ems.
constexpr float titleHeight = 1.8f;
constexpr float widestLegend = 16;

constexpr int mostTicks = 10;

/// A small picture is enlarged to about this many pixels, by a whole factor.
constexpr std::int64_t leastSide = 640;

void put(const std::string& words, ImVec2 position, glm::dvec2 anchor, ImU32 colour = textColour) {
    drawLabel({{}, anchor, {{words, colour}}, Overlay::Label::Style::bare}, position);
}

std::string textOf(const viewer::LegendRow& row) { return row.size.empty() ? row.name : row.name + "  " + row.size; }

float legendWidthOf(const Overlay& overlay) {
    float widest = 0;
    for (const viewer::LegendRow& row : overlay.legend) widest = std::max(widest, widthOf(textOf(row)) + em(2.8f));
    return std::min(widest, em(widestLegend));
}

struct BarLayout {
    float width;   ///< With its numbers.
    Range within;  ///< What they are told apart in.
};

/// The numbers of a narrow range are long. They are rounded like any others if the bar would pass `widest`.
BarLayout layoutOf(const viewer::ColourBar& bar, float widest) {
    const Range visible = visibleRange(bar.display);
    const float usual = std::round(em(5.5f));
    float width = usual;
    for (const auto& [value, share] : bar.ticks(mostTicks))
        width = std::max(width, std::round(widthOf(viewer::brief(value, visible)) + em(2.6f)));
    return width <= std::max(widest, usual) ? BarLayout{width, visible} : BarLayout{usual, {}};
}

void drawColourBar(const viewer::ColourBar& bar, BarLayout layout, ImVec2 corner, float height) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    put(elided(bar.title, layout.width - em(0.5f)), {corner.x, corner.y - em(0.6f)}, {0, 1}, dimColour);
    const float right = corner.x + std::round(em(0.9f));
    for (int row = 0; row < static_cast<int>(height); ++row) {
        const float y = corner.y + static_cast<float>(row);
        list.AddRectFilled({corner.x, y}, {right, y + 1}, bar.colourAt(1 - (row + 0.5) / height));
    }
    for (const auto& [value, share] : bar.ticks(std::clamp(static_cast<int>(height / em(3)), 2, mostTicks))) {
        const float y = std::round(corner.y + height * static_cast<float>(1 - share));
        list.AddRectFilled({right, y - std::ceil(em(0.04f))}, {right + em(0.3f), y + std::floor(em(0.04f))},
                           textColour);
        put(viewer::brief(value, layout.within), {right + em(0.5f), y}, {0, 0.5});
    }
}

void drawLegendAt(const Overlay& overlay, ImVec2 corner, ImVec2 room) {
    const auto fitting = static_cast<std::size_t>(std::max(room.y / em(1.3f), 1.f));
    for (std::size_t i = 0; i < std::min(overlay.legend.size(), fitting); ++i, corner.y += std::round(em(1.3f))) {
        if (i + 1 == fitting && overlay.legend.size() > fitting)
            return put(fmt::format("and {} more", overlay.legend.size() - i), corner, {0, 0}, dimColour);
        ImGui::GetBackgroundDrawList()->AddRectFilled(corner, {corner.x + em(), corner.y + em()},
                                                      overlay.legend[i].colour);
        put(elided(textOf(overlay.legend[i]), room.x - em(2.5f)), {corner.x + em(1.4f), corner.y}, {0, 0});
    }
}

/// A round length, of a tenth to a quarter of the picture's width.
void drawScaleBar(const Overlay::Ruler& ruler, Rect pane) {
    const auto width = static_cast<double>(ruler.region.width);
    const double length = viewer::roundStep(std::max(width / 10 * ruler.unitsPerPixel, ruler.unit == "mm" ? 0.0 : 1.0));
    const auto pixels = static_cast<float>(std::round(length / ruler.unitsPerPixel));
    if (pixels > width / 2) return;
    const ImVec2 end{static_cast<float>(pane.x + ruler.region.x + ruler.region.width) - em(),
                     static_cast<float>(pane.y + ruler.region.y + ruler.region.height) - em()};
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const float thickness = std::round(em(0.25f));
    list.AddRectFilled({end.x - pixels - 1, end.y - thickness - 1}, {end.x + 1, end.y + 1}, IM_COL32_BLACK);
    list.AddRectFilled({end.x - pixels, end.y - thickness}, end, IM_COL32_WHITE);
    drawLabel(
        {{},
         {1, 1},
         {{fmt::format("{} {}", viewer::brief(length), length == 1 && ruler.unit != "mm" ? "texel" : ruler.unit)}}},
        {end.x, end.y - 2 * thickness});
}

std::string headingOf(const Session& session, const Pane& pane) {
    std::string heading = titleOf(session, pane);
    for (const Pane& other : session.panes) {
        if (other.layer() != nullptr && !other.isDrawn())
            heading += (pane.cutout() ? "  |  " : "  +  ") + titleOf(session, other);
    }
    return heading;
}

void explainPane(const Session& session, const Pane& pane, float widestBar) {
    const Rect region = pane.region();
    const Overlay& overlay = pane.overlay();
    drawMarks(pane, {0});
    for (const Overlay::Ruler& ruler : overlay.rulers) drawScaleBar(ruler, region);
    const auto top = static_cast<float>(region.y);
    const auto height = static_cast<float>(region.height);
    put(elided(headingOf(session, pane), static_cast<float>(region.width) - em()),
        {static_cast<float>(region.x) + em(0.4f), top - em(titleHeight / 2)}, {0, 0.5});

    float left = std::round(static_cast<float>(region.x + region.width) + em(0.7f));
    for (const viewer::ColourBar& bar : overlay.colourBars) {
        const BarLayout layout = layoutOf(bar, widestBar);
        drawColourBar(bar, layout, {left, top + std::round(em(0.5f))}, std::max(1.f, height - std::round(em(1.5f))));
        left += layout.width;
    }
    const float room = static_cast<float>(region.x + region.width + session.margins.x) + em(0.7f) - left;
    // Rounding may have taken a pixel.
    if (room + 1 >= std::min(legendWidthOf(overlay), em(6))) drawLegendAt(overlay, {left, top}, {room + 1, height});

    if (overlay.measured && overlay.measured->profile.samples() > 1) {
        drawProfile(*ImGui::GetBackgroundDrawList(), overlay.measured->profile, *pane.layer()->subject().frame,
                    {static_cast<float>(region.x) + em(0.5f), top + em(0.5f)},
                    {0.4f * static_cast<float>(region.width), 0.2f * height});
    }
}

void prepareWhole(Session& session) {
    session.prepare({viewer::Pace::whole, false});
    if (session.problem) session.problem->raise();
    if (session.layer() == nullptr) throw InputError("there is no view to save");
}

Bitmap drawFigure(Session& session, FigureSize size) {
    session.layOut();
    const Extent cells = session.cells;
    Extent cell{session.canvas.x / cells.x, session.canvas.y / cells.y};
    // What is on a screen keeps its size, so that a zoom shows the same part.
    const std::int64_t longer = std::max<std::int64_t>({cell.x, cell.y, 1});
    const std::int64_t factor =
        size == FigureSize::aroundCanvas && session.em == 0 ? (leastSide + longer - 1) / longer : 1;
    if (session.em == 0) session.em = std::clamp(std::round(static_cast<double>(factor * longer) / 45), 13.0, 96.0);
    const auto scale = static_cast<float>(session.em / 16);
    if (size == FigureSize::aroundCanvas) {
        cell = {factor * cell.x, std::max<std::int64_t>(factor * cell.y, std::llround(8 * session.em))};
        session.canvas = {cell.x * cells.x, cell.y * cells.y};
    }

    ImGuiHost host;
    host.setScale(scale);
    const ImGuiHost::Scope scope(host);
    ImGuiIO& io = ImGui::GetIO();
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.DisplaySize = {1e6f, 1e6f};
    ImGui::NewFrame();

    // The first overlays tell how much room their colour bars and legends need.
    prepareWhole(session);
    const float widestBar = size == FigureSize::canvas ? static_cast<float>(cell.x) / 3 : HUGE_VALF;
    float right = em(0.4f);
    for (const Pane& pane : session.panes) {
        float bars = 0;
        for (const viewer::ColourBar& bar : pane.overlay().colourBars) bars += layoutOf(bar, widestBar).width;
        // A legend gives way, where it would crowd out the picture.
        const float spare = size == FigureSize::canvas ? 0.4f * static_cast<float>(cell.x) - bars : HUGE_VALF;
        const float legend = legendWidthOf(pane.overlay());
        right = std::max(right, bars + (spare < std::min(legend, em(6)) ? 0 : std::min(legend, spare)));
    }
    session.margins = {std::lround(right), std::lround(em(titleHeight))};
    if (size == FigureSize::aroundCanvas)
        session.canvas = {(cell.x + session.margins.x) * cells.x, (cell.y + session.margins.y) * cells.y};
    prepareWhole(session);

    live::SpareBuffers spares;
    Bitmap bitmap = pictureOf(session, scale, spares);
    for (const Pane& pane : session.panes) {
        if (pane.isDrawn()) explainPane(session, pane, widestBar);
    }
    ImGui::Render();
    rasterize(*ImGui::GetBackgroundDrawList(), bitmap);
    return bitmap;
}

}  // namespace

Array annotatedFigure(viewer::Session& session, FigureSize size) {
    const std::shared_ptr<void> restore(
        nullptr, [&session, before = std::tuple(session.canvas, session.em, session.cursor)](void*) {
            std::tie(session.canvas, session.em, session.cursor) = before;
            session.margins = {0, 0};
        });
    session.cursor.reset();
    const auto bitmap = std::make_shared<Bitmap>(drawFigure(session, size));
    return {View::packed(bitmap->pixels.data(), Type::u8, bitmap->size, 4, Memory::host), bitmap};
}

}  // namespace cuscope::ui
