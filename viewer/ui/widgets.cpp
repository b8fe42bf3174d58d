#include "viewer/ui/widgets.hpp"

namespace cuscope::ui {

void heading(std::string_view title) {
    ImGui::Dummy({0, em(0.2f)});
    text(title, dimColour);
}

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

std::optional<std::size_t> combo(const char* title, std::size_t current, std::span<const std::string_view> names) {
    std::optional<std::size_t> chosen;
    label(title);
    ImGui::PushID(title);
    if (ImGui::BeginCombo("##combo", current < names.size() ? names[current].data() : "none")) {
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (ImGui::Selectable(std::string(names[i]).c_str(), i == current)) chosen = i;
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

}  // namespace cuscope::ui
