#include "viewer/ui/marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "viewer/layers/readout.hpp"
#include "viewer/ui/theme.hpp"

namespace cuscope::ui {

using viewer::Overlay;

void drawLabel(const Overlay::Label& label, ImVec2 position) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const bool large = label.style == Overlay::Label::Style::large;
    const bool upright = label.style == Overlay::Label::Style::upright;
    if (large) ImGui::PushFont(largeFont());
    ImVec2 size{0, em(static_cast<float>(label.lines.size()))};
    for (const viewer::Text& line : label.lines) size.x = std::max(size.x, widthOf(line.words));

    // No one colour of text reads on every texel, so most labels have a dark back.
    const ImVec2 margin =
        label.style == Overlay::Label::Style::backed || upright ? ImVec2{em(0.2f), em(0.1f)} : ImVec2{};
    const ImVec2 outer{size.x + 2 * margin.x, size.y + 2 * margin.y};
    const glm::vec2 anchor = upright ? glm::dvec2(1 - label.anchor.y, label.anchor.x) : label.anchor;
    if (upright) position = {std::round(position.x), std::round(position.y)};
    ImVec2 corner{position.x - anchor.x * outer.x, position.y - anchor.y * outer.y};
    const int firstVertex = list.VtxBuffer.Size;
    if (margin.x > 0)
        list.AddRectFilled(corner, {corner.x + outer.x, corner.y + outer.y}, IM_COL32(14, 15, 18, 190), em(0.25f));
    for (const viewer::Text& line : label.lines) {
        list.AddText(ImGui::GetFont(), em(),
                     {std::round(corner.x + (outer.x - widthOf(line.words)) / 2), std::round(corner.y + margin.y)},
                     line.colour, line.words.c_str());
        corner.y += em();
    }
    if (large) ImGui::PopFont();
    for (int i = firstVertex; upright && i < list.VtxBuffer.Size; ++i) {
        ImVec2& at = list.VtxBuffer[i].pos;
        at = {position.x + (at.y - position.y), position.y - (at.x - position.x)};
    }
}

void drawMarks(const viewer::Pane& pane, Placement placement) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const auto at = [&](glm::dvec2 pixel) {
        return placement.at(pixel + glm::dvec2(pane.region().x, pane.region().y));
    };
    const auto clipTo = [&](Rect region) {
        list.PushClipRect(at({region.x, region.y}), at({region.x + region.width, region.y + region.height}), true);
    };
    clipTo({0, 0, pane.region().width, pane.region().height});
    for (const Overlay::Line& line : pane.overlay().lines) {
        if (line.clip) clipTo(*line.clip);
        list.AddLine(at(line.from), at(line.to), line.colour, static_cast<float>(line.width));
        if (line.clip) list.PopClipRect();
    }
    for (const glm::dvec2 centre : pane.overlay().rings) list.AddCircle(at(centre), em(0.5f), textColour);
    for (const Overlay::Label& label : pane.overlay().labels) {
        if (label.clip) clipTo(*label.clip);
        drawLabel(label, at(label.position));
        if (label.clip) list.PopClipRect();
    }
    if (const std::optional<Cutout>& cutout = pane.cutout(); cutout && cutout->square == 0 && cutout->left > 0)
        list.AddLine(at({cutout->left, 0}), at({cutout->left, pane.region().height}), textColour);
    list.PopClipRect();
}

void drawProfile(ImDrawList& list, const viewer::Profile& profile, const viewer::Frame& frame, ImVec2 corner,
                 ImVec2 size) {
    Range values{NAN, NAN};
    for (const double value : profile.values) {
        if (std::isfinite(value)) values = {std::fmin(values.lo, value), std::fmax(values.hi, value)};
    }
    list.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, wellColour);

    const auto last = static_cast<float>(profile.samples() - 1);
    const auto valueAt = [&](std::int64_t i, int channel) { return profile.values[i * profile.channels + channel]; };
    for (int channel = 0; channel < profile.channels; ++channel) {
        const auto pointAt = [&](std::int64_t i) {
            const double share = values.lo < values.hi ? viewer::shareOfRange(valueAt(i, channel), values) : 0.5;
            return ImVec2{corner.x + size.x * static_cast<float>(i) / last,
                          corner.y + size.y * static_cast<float>(0.95 - 0.9 * share)};
        };
        const ImU32 colour = profile.channels == 1 ? accentColour : viewer::nameOfChannel(frame, channel).colour;
        for (std::int64_t i = 1; i < profile.samples(); ++i) {
            if (std::isfinite(valueAt(i - 1, channel)) && std::isfinite(valueAt(i, channel)))
                list.AddLine(pointAt(i - 1), pointAt(i), colour);
        }
    }
    list.AddText({corner.x + em(0.2f), corner.y}, dimColour, viewer::brief(values.hi, values).c_str());
    list.AddText({corner.x + em(0.2f), corner.y + size.y - em()}, dimColour, viewer::brief(values.lo, values).c_str());
}

std::string titleOf(const viewer::Session& session, const viewer::Pane& pane) {
    if (!session.library.contains(pane.source)) return {};
    const viewer::Source& source = session.library[pane.source];
    const viewer::Subject* subject = pane.layer() != nullptr ? &pane.layer()->subject() : nullptr;
    std::string title = subject != nullptr && !subject->name.empty() ? subject->name : source.name;
    if (const std::optional<viewer::Stamp> stamp = source.stamp()) title += fmt::format(", step {}", stamp->step);
    if (subject != nullptr && subject->error) {
        const std::string_view metric = viewer::wordFor(*subject->error, viewer::compareModeNames);
        title += fmt::format(": {} against {}",
                             subject->error == Metric::tolerance ? "what is wrong" : fmt::format("{} error", metric),
                             subject->referenceName);
    }
    return title;
}

}  // namespace cuscope::ui
