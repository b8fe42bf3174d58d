#include "viewer/ui/anatomy.hpp"

#include <cmath>

#include "viewer/ui/theme.hpp"

namespace cuscope::ui {

void drawAnatomy(const viewer::Scene& scene, const viewer::ScenePane& pane, Placement placement) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const ImVec2 from = placement.at({pane.region.x, pane.region.y});
    const ImVec2 to = placement.at({pane.region.x + pane.region.width, pane.region.y + pane.region.height});
    list.PushClipRect(from, to);

    if (scene.mode == viewer::Mode::mpr) {
        list.AddRect(from, to, ImGui::GetColorU32(ImGuiCol_Separator));
        const viewer::Texel texel = pane.order.fromStored(scene.position, pane.samples.view.size);
        const ImVec2 exact = placement.at(pane.toCanvas(pane.positionOf(texel) + 0.5));
        const ImVec2 c{std::floor(exact.x), std::floor(exact.y)};
        // A gap leaves the voxel itself in view.
        const float gap = em(0.6f);
        constexpr ImU32 colour = IM_COL32(104, 168, 255, 170);
        list.AddLine({from.x, c.y}, {c.x - gap, c.y}, colour);
        list.AddLine({c.x + gap, c.y}, {to.x, c.y}, colour);
        list.AddLine({c.x, from.y}, {c.x, c.y - gap}, colour);
        list.AddLine({c.x, c.y + gap}, {c.x, to.y}, colour);
    }

    const ImVec2 middle{(from.x + to.x) / 2, (from.y + to.y) / 2};
    const ImVec2 places[] = {
        {from.x + em(), middle.y}, {to.x - em(), middle.y}, {middle.x, from.y + em()}, {middle.x, to.y - em()}};
    for (std::size_t i = 0; i < pane.sides.size(); ++i) {
        const std::string letter = pane.sides.substr(i, 1);
        list.AddCircleFilled(places[i], em(0.68f), plateColour);
        list.AddText({std::round(places[i].x - widthOf(letter) / 2), std::round(places[i].y - em(0.5f))}, warningColour,
                     letter.c_str());
    }
    list.PopClipRect();
}

}  // namespace cuscope::ui
