#include "viewer/ui/widgets.hpp"

#include <string>

namespace cuscope::ui {

bool section(const char* title, bool openAtFirst) {
    ImGui::PushStyleColor(ImGuiCol_Header, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, dimColour);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.1f), em(0.15f)});
    const bool open = ImGui::CollapsingHeader(title, openAtFirst ? ImGuiTreeNodeFlags_DefaultOpen : 0);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    return open;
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

std::optional<std::array<double, 2>> twoNumbers(const char* name, std::array<double, 2> numbers, Range within) {
    label(name);
    const float half = shareOfRow(2);
    bool isEdited = false;
    ImGui::PushID(name);
    for (const int i : {0, 1}) {
        if (i == 1) beside();
        ImGui::SetNextItemWidth(half);
        // Digits with no percent sign are a format that prints itself.
        const std::string digits = viewer::brief(numbers[i], within);
        isEdited |= ImGui::InputDouble(i == 0 ? "##first" : "##second", &numbers[i], 0, 0, digits.c_str());
    }
    ImGui::PopID();
    return isEdited ? std::optional(numbers) : std::nullopt;
}

bool toggleButton(const char* name, bool on, float width) {
    ImGui::PushStyleColor(ImGuiCol_Button, ImGui::GetColorU32(on ? ImGuiCol_Header : ImGuiCol_Button));
    const bool pressed = ImGui::Button(name, {width, 0});
    ImGui::PopStyleColor();
    return pressed;
}

std::optional<std::size_t> combo(std::size_t current, std::span<const std::string_view> words) {
    // The words may be a user's, so they are drawn as text and never used as ImGui's labels.
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const std::string shown =
        elided(current < words.size() ? words[current] : "none", ImGui::CalcItemWidth() - padding.x - em(1.4f));
    ImDrawList& list = *ImGui::GetWindowDrawList();

    std::optional<std::size_t> chosen;
    if (ImGui::BeginCombo("##combo", nullptr, ImGuiComboFlags_HeightLarge)) {
        for (std::size_t i = 0; i < words.size(); ++i) {
            ImGui::PushID(static_cast<int>(i));
            if (ImGui::Selectable("##word", i == current)) chosen = i;
            ImGui::SameLine();
            text(words[i]);
            ImGui::PopID();
        }
        if (ImGui::IsKeyPressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();
        ImGui::EndCombo();
    }
    list.AddText({corner.x + padding.x, corner.y + padding.y}, textColour, shown.c_str());
    return chosen;
}

std::optional<std::int64_t> slider(std::int64_t value, std::int64_t lo, std::int64_t hi, const char* format) {
    const bool moved =
        ImGui::SliderScalar("##slider", ImGuiDataType_S64, &value, &lo, &hi, format, ImGuiSliderFlags_AlwaysClamp);
    return moved ? std::optional(value) : std::nullopt;
}

void drawControl(const Control& control, Actions& actions) {
    using Type = Control::Type;
    const auto give = [&](const auto& value) { actions.push_back(control.action.with(value)); };
    const auto whole = [](double value) { return static_cast<std::int64_t>(value); };
    if (control.type == Type::note) return wrappedText(control.label, dimColour);

    ImGui::PushID(control.label.c_str());
    if (control.type != Type::toggle) label(control.label);
    if (control.type == Type::choice) {
        if (const auto chosen = combo(whole(control.value), control.words)) give(control.words[*chosen]);
    } else if (control.type == Type::buttons) {
        const float width = shareOfRow(static_cast<int>(control.words.size()));
        for (std::int64_t i = 0; i < std::ssize(control.words); ++i) {
            if (i > 0) beside();
            if (toggleButton(std::string(control.words[i]).c_str(), i == whole(control.value), width))
                give(control.words[i]);
        }
    } else if (control.type == Type::slider) {
        if (const auto moved = slider(whole(control.value), whole(control.limits.lo), whole(control.limits.hi)))
            give(*moved);
    } else if (double value = control.value; control.type == Type::realSlider) {
        if (ImGui::SliderScalar("##slider", ImGuiDataType_Double, &value, &control.limits.lo, &control.limits.hi,
                                "%.4g", ImGuiSliderFlags_NoRoundToFormat))
            give(value);
    } else if (control.type == Type::number) {
        if (ImGui::DragScalar("##number", ImGuiDataType_Double, &value, control.speed, &control.limits.lo,
                              &control.limits.hi, "%.2f", ImGuiSliderFlags_AlwaysClamp))
            give(value);
    } else if (bool on = control.value != 0; ImGui::Checkbox(control.label.c_str(), &on)) {
        give(on);
    }
    ImGui::PopID();
}

}  // namespace cuscope::ui
