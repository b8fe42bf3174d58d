#include "viewer/ui/source_list.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/ui/theme.hpp"

namespace cuscope::ui {
namespace {

void drawRow(viewer::Session& session, std::size_t index, float height) {
    const viewer::Source& source = session.library[index];
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    ImGui::PushID(static_cast<int>(index));
    const bool clicked = ImGui::InvisibleButton("source", {width, height});
    ImGui::PopID();
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) || (clicked && ImGui::GetIO().KeyShift)) {
        session.toggleReference(index);
    } else if (clicked) {
        session.select(index);
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const bool current = index == session.state.current;
    if (current || ImGui::IsItemHovered()) {
        list.AddRectFilled(corner, {corner.x + width, corner.y + height},
                           ImGui::GetColorU32(current ? ImGuiCol_Header : ImGuiCol_FrameBg), em(0.3f));
    }
    const auto put = [&](float x, float y, ImU32 colour, const std::string& words) {
        list.AddText({std::round(corner.x + x), std::round(corner.y + y)}, colour, words.data(),
                     words.data() + words.size());
    };
    const ImU32 quiet = current ? IM_COL32(180, 200, 228, 255) : dimColour;
    const bool failed = source.failure && !source.content;
    const float indent = em(1.6f);
    if (index < 9) put(em(0.5f), em(0.25f), quiet, std::to_string(index + 1));
    put(indent, em(0.25f), failed ? errorColour : textColour, elided(source.name, width - indent - em(0.4f)));
    put(indent, em(1.3f), quiet,
        failed                 ? "cannot be opened"
        : source.loading != 0  ? "loading"
        : source.shape.empty() ? "not loaded yet"
                               : source.shape);
    const auto tag = [&](const std::string& words, ImU32 colour) {
        put(width - widthOf(words) - em(0.5f), em(1.3f), colour, words);
    };
    if (index == session.state.reference) return tag("reference", warningColour);
    if (index == session.state.labels) return tag("labels", accentColour);
    if (source.origin == viewer::Origin::live)
        tag(source.frozen ? "frozen" : "live", source.frozen ? warningColour : quiet);
}

}  // namespace

void drawSourceList(viewer::Session& session, float tallest) {
    const float row = std::round(em(2.6f));
    const auto count = static_cast<int>(session.library.size());
    const float height =
        row * std::min(std::max(std::floor(tallest / row), 3.f), static_cast<float>(std::max(count, 1)));
    ImGui::BeginChild("sources", {0, height});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});

    // Follows the current source when that or the list's height changes, and otherwise leaves scrolling to the user.
    ImGuiStorage& last = *ImGui::GetStateStorage();
    const float top = row * static_cast<float>(session.state.current);
    const bool moved = std::exchange(*last.GetFloatRef(ImGui::GetID("top")), top) != top;
    if (std::exchange(*last.GetFloatRef(ImGui::GetID("height")), height) != height || moved) {
        ImGui::SetScrollY(std::clamp(ImGui::GetScrollY(), top + row - height, top));
    }
    ImGuiListClipper clipper;
    clipper.Begin(count, row);
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) drawRow(session, i, row);
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
}

}  // namespace cuscope::ui
