#include <algorithm>
#include <cmath>

#include "kernels/src/tone.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/session/ct_windows.hpp"
#include "viewer/ui/interface.hpp"

namespace cuscope::ui {
namespace {

void drawRange(const Layer& layer, Actions& actions) {
    const viewer::DisplayState& state = layer.subject().state.display;
    Range range = layer.range();
    if (const auto typed = twoNumbers("Range", {range.lo, range.hi}, range)) range = {typed->front(), typed->back()};
    if (range != layer.range() && std::isfinite(range.lo) && std::isfinite(range.hi) && range.lo != range.hi)
        actions.emplace_back("range", range.lo, range.hi);

    const std::tuple<const char*, bool, const char*> buttons[] = {
        {"All", false, "normalize"},
        {"98%", state.percentiles && !state.range, "toggle-percentiles"},
        {"Log", state.logarithmic, "toggle-log"},
        {"Lock", state.rangeLocked, "toggle-lock"},
        {"Reset", false, "reset-display"}};
    const float width = shareOfRow(std::size(buttons));
    for (const auto& [name, on, action] : buttons) {
        if (name != std::get<0>(buttons[0])) beside();
        if (toggleButton(name, on, width)) actions.emplace_back(action);
    }
}

/// The range as a width and a level, and the usual windows of CT.
void drawCtWindow(const Layer& layer, Actions& actions) {
    viewer::CtWindow window{{}, layer.range().hi - layer.range().lo, layer.range().lo / 2 + layer.range().hi / 2};
    label("Width, level");
    const float half = shareOfRow(2);
    const auto speed = static_cast<float>(std::abs(window.width) / 200);
    ImGui::SetNextItemWidth(half);
    bool changed = ImGui::DragScalar("##width", ImGuiDataType_Double, &window.width, speed, nullptr, nullptr, "%.5g");
    beside();
    ImGui::SetNextItemWidth(half);
    changed |= ImGui::DragScalar("##level", ImGuiDataType_Double, &window.level, speed, nullptr, nullptr, "%.5g");
    if (const Range range = window.range(); changed && range.lo < range.hi && std::isfinite(range.hi - range.lo))
        actions.emplace_back("range", range.lo, range.hi);

    std::vector<std::string_view> names;
    for (const viewer::CtWindow& each : viewer::ctWindows) names.push_back(each.name);
    label("CT window");
    const auto inUse = std::ranges::find(viewer::ctWindows, layer.range(), &viewer::CtWindow::range);
    if (const auto chosen = combo(inUse - viewer::ctWindows.begin(), names))
        actions.emplace_back("range", viewer::ctWindows[*chosen].range().lo, viewer::ctWindows[*chosen].range().hi);
}

void drawFewChannels(const viewer::Frame& frame, const std::vector<std::int64_t>& shown, Actions& actions) {
    label("Channel");
    const float width = shareOfRow(static_cast<int>(frame.channels()) + 1);
    if (toggleButton("All", shown.empty(), width)) actions.emplace_back("channels");
    for (std::int64_t c = 0; c < frame.channels(); ++c) {
        beside();
        const std::string name = viewer::nameOfChannel(frame, c).words + "##channel";
        if (toggleButton(name.c_str(), shown == std::vector{c}, width)) actions.emplace_back("channels", c);
    }
}

/// One of them, or any three as red, green and blue.
void drawManyChannels(const viewer::Frame& frame, std::vector<std::int64_t> shown, Actions& actions) {
    if (shown.empty()) shown = {0, 1, 2};
    label("Channels");
    const float half = shareOfRow(2);
    if (toggleButton("Three", shown.size() == 3, half)) actions.emplace_back("channels", 0, 1, 2);
    beside();
    if (toggleButton("One", shown.size() == 1, half)) actions.emplace_back("channels", shown.front());
    for (std::size_t i = 0; i < shown.size(); ++i) {
        ImGui::PushID(static_cast<int>(i));
        label(shown.size() == 1 ? "Channel" : std::array{"Red", "Green", "Blue"}.at(i));
        if (const auto moved = slider(shown[i], 0, frame.channels() - 1)) {
            shown[i] = *moved;
            actions.emplace_back("channels", shown);
        }
        ImGui::PopID();
    }
}

}  // namespace

void drawDisplaySection(const Session& session, Actions& actions) {
    const Layer& layer = *session.layer();
    const viewer::Subject& subject = layer.subject();
    const viewer::Frame& frame = *layer.shown();
    const viewer::DisplayState& state = subject.state.display;
    const bool points = frame.kind() == Kind::points;

    if (!points) drawHistogram(layer, actions);
    drawRange(layer, actions);
    const bool inMillimetres = subject.frame->spacing != std::array<double, 3>{1, 1, 1};
    if (subject.frame->isScan() && (!subject.frame->plain || inMillimetres)) drawCtWindow(layer, actions);
    if (const std::optional<ComplexPart> part = subject.state.complexPart) {
        const std::vector<std::string_view> words{viewer::complexPartNames.begin(), viewer::complexPartNames.end()};
        drawControl(Control::choice("Part", Action("complex"), viewer::wordFor(*part, words), words), actions);
    }
    if (!points && frame.channels() > 4) drawManyChannels(frame, layer.shownChannels(), actions);
    if (!points && frame.channels() > 1 && frame.channels() <= 4)
        drawFewChannels(frame, layer.shownChannels(), actions);
    if (subject.look.plot || subject.reading.mode == viewer::Mode::plot) return;

    const std::vector<std::string_view> colormaps = colormapNames();
    drawControl(Control::choice("Colours", Action("colormap"),
                                usesLookupTable(subject) ? "" : viewer::wordFor(layer.display().colormap, colormaps),
                                colormaps),
                actions);
    drawControl(Control::number("Exposure", Action("exposure"), state.exposure, {-100, 100}, 0.02f), actions);
    drawControl(Control::number("Offset", Action("offset"), state.offset, {-100, 100}, 0.005f), actions);
    drawControl(Control::number("Gamma", Action("gamma"), state.gamma, {0.1f, 10}, 0.01f), actions);
}

}  // namespace cuscope::ui
