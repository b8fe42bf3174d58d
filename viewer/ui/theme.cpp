#include "viewer/ui/theme.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "viewer/base/embedded.hpp"

namespace cuscope::ui {
namespace {

void loadFont(float scale) {
    // Latin, Greek, Cyrillic, Vietnamese and punctuation.
    static constexpr ImWchar ranges[] = {0x0020, 0x052f, 0x1e00, 0x1eff, 0x2010, 0x2027, 0};
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    ImGuiIO& io = ImGui::GetIO();
    io.Fonts->Clear();
    static constexpr ImWchar ascii[] = {0x0020, 0x007e, 0};
    for (const auto& [height, letters] : {std::pair(16.f, &ranges[0]), std::pair(64.f, &ascii[0])}) {
        io.Fonts->AddFontFromMemoryTTF(const_cast<char*>(embedded::font.data()),
                                       static_cast<int>(embedded::font.size()), std::round(height * scale), &config,
                                       letters);
    }
    // The font lacks the mark that many tokenizers put before a word.
    io.Fonts->Build();
    io.Fonts->Fonts.front()->AddRemapChar(0x2581, '_');
}

}  // namespace

void applyTheme(float scale) {
    loadFont(scale);

    ImGuiStyle& style = ImGui::GetStyle() = {};
    ImGui::StyleColorsDark();
    style.WindowPadding = {14, 12};
    style.FramePadding = {7, 3};
    style.ItemSpacing = {8, 6};
    style.CellPadding = {3, 2};
    style.WindowBorderSize = style.PopupBorderSize = style.ChildBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.ScrollbarSize = 9;
    style.GrabMinSize = 8;
    style.ScaleAllSizes(scale);

    const auto paint = [&](ImU32 colour, std::initializer_list<ImGuiCol> parts) {
        for (const ImGuiCol part : parts) style.Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
    };
    paint(textColour, {ImGuiCol_Text});
    paint(dimColour, {ImGuiCol_TextDisabled});
    paint(accentColour, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram});
    paint(IM_COL32(31, 34, 40, 255), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
    paint(IM_COL32(40, 44, 52, 255), {ImGuiCol_PopupBg});
    paint(IM_COL32(45, 49, 58, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    paint(IM_COL32(56, 62, 74, 255),
          {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
    paint(IM_COL32(46, 76, 120, 255), {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive});
    paint(IM_COL32(66, 108, 168, 255), {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive});
}

void text(std::string_view words, ImU32 colour) {
    ImGui::PushStyleColor(ImGuiCol_Text, colour);
    ImGui::TextUnformatted(words.data(), words.data() + words.size());
    ImGui::PopStyleColor();
}

void wrappedText(std::string_view words, ImU32 colour) {
    ImGui::PushTextWrapPos();
    text(words, colour);
    ImGui::PopTextWrapPos();
}

void rightAlignedText(std::string_view words, ImU32 colour) {
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + std::max(0.f, ImGui::GetContentRegionAvail().x - widthOf(words)));
    text(words, colour);
}

float widthOf(std::string_view words) { return ImGui::CalcTextSize(words.data(), words.data() + words.size()).x; }

std::string elided(std::string_view words, float width) {
    const auto startsCharacter = [&](std::size_t i) { return i >= words.size() || (words[i] & 0xc0) != 0x80; };
    std::string result(words);
    // No line of the panel holds more than this many bytes at each end.
    for (std::size_t kept = std::min<std::size_t>(words.size() / 2, 150); kept > 0 && widthOf(result) > width; --kept) {
        std::size_t head = kept - 1;
        std::size_t tail = words.size() - kept + 1;
        while (head > 0 && !startsCharacter(head)) --head;
        while (!startsCharacter(tail)) ++tail;
        result = fmt::format("{}...{}", words.substr(0, head), words.substr(tail));
    }
    return result;
}

ImFont* largeFont() { return ImGui::GetIO().Fonts->Fonts.back(); }

}  // namespace cuscope::ui
