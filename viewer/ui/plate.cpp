#include "viewer/ui/plate.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/ui/theme.hpp"

namespace cuscope::ui {

Plate::Plate(const char* id, Placement placement, ImVec2 anchor, ImGuiWindowFlags flags) {
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float margin = em(0.6f);
    const ImVec2 room{std::max(em(4), display.x - placement.left - 2 * margin),
                      std::max(em(2), display.y - 2 * margin)};
    ImGui::SetNextWindowPos({placement.left + margin + anchor.x * room.x, margin + anchor.y * room.y}, ImGuiCond_Always,
                            anchor);
    ImGui::SetNextWindowSizeConstraints({0, 0}, room);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, plateColour);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4f));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {std::round(em(0.7f)), std::round(em(0.4f))});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(id, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PushTextWrapPos(std::min(em(40), room.x - em(0.7f)));
}

Plate::~Plate() {
    ImGui::PopTextWrapPos();
    ImGui::End();
    ImGui::PopStyleVar(3);
    ImGui::PopStyleColor();
}

void Plate::stopWrapping() const {
    ImGui::PopTextWrapPos();
    ImGui::PushTextWrapPos(-1);
}

}  // namespace cuscope::ui
