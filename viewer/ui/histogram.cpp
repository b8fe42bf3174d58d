#include <algorithm>
#include <cmath>

#include "kernels/src/tone.hpp"
#include "viewer/layers/readout.hpp"
#include "viewer/ui/interface.hpp"

namespace cuscope::ui {
namespace {

/// Between values and positions across the plot.
struct Axis {
    Range values;
    float left;
    float width;

    float positionOf(double value) const {
        return left + width * static_cast<float>(std::clamp(viewer::shareOfRange(value, values), 0.0, 1.0));
    }
    double valueAt(float position) const {
        return std::lerp(values.lo, values.hi, std::clamp((position - left) / width, 0.f, 1.f));
    }
};

/// Heights go by the square root, and among many bins are scaled to the second tallest, so that a flat background
/// does not flatten everything else.
void drawBars(const viewer::Frame& frame, const std::vector<std::int64_t>& channels, const Axis& axis, float top,
              float bottom) {
    const bool pooled = frame.channels() > 4;
    const bool one = !pooled && channels.size() == 1;
    const int first = one ? static_cast<int>(channels.front()) : 0;
    const int end = one || pooled ? first + 1 : frame.colourChannels();
    std::int64_t tallest = 1;
    for (int c = first; c < end; ++c) {
        auto bins = frame.histogram.counts[c];
        std::partial_sort(bins.begin(), bins.begin() + 2, bins.end(), std::greater());
        tallest = std::max(tallest, bins[1] != 0 && frame.histogram.bins > 16 ? bins[1] : bins[0]);
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (int c = first; c < end; ++c) {
        const ImU32 colour = viewer::withAlpha(viewer::nameOfChannel(frame, c).colour, end - first > 1 ? 120 : 190);
        for (int bin = 0; bin < frame.histogram.bins; ++bin) {
            const std::int64_t count = frame.histogram.counts[c][bin];
            if (count == 0) continue;
            const float share = std::sqrt(std::min(1.f, static_cast<float>(count) / static_cast<float>(tallest)));
            const auto edge = [&](int i) { return axis.positionOf(frame.histogram.edge(i)); };
            list.AddRectFilled({edge(bin), bottom - std::max(1.f, share * (bottom - top))}, {edge(bin + 1), bottom},
                               colour);
        }
    }
}

void drawScale(const Layer& layer, const Axis& axis, float top, float bottom) {
    const Display& display = layer.display();
    const Tone tone(display, usesLookupTable(layer.subject()) ? layer.subject().frame->lookupTable.data() : nullptr);
    const Range visible = visibleRange(display);
    for (int i = 0; i < static_cast<int>(axis.width); ++i) {
        const float x = axis.left + static_cast<float>(i);
        const auto level =
            static_cast<float>(255 * std::clamp(viewer::shareOfRange(axis.valueAt(x + 0.5f), visible), 0.0, 1.0));
        ImGui::GetWindowDrawList()->AddRectFilled({x, top}, {x + 1, bottom}, tone.colour(level, 0, 0, 1, 255));
    }
}

/// What each end of the range is moved by where it is drawn. A whole number's bar reaches to the next, and the range
/// has all of it.
Range shiftsOfEnds(const Layer& layer) {
    const double width = isFloat(layer.shown()->tensor.type) ? 0 : 1;
    return layer.range().lo < layer.range().hi ? Range{0, width} : Range{width, 0};
}

/// A press takes the nearer handle, and keeps it until it is released.
void dragRange(const Layer& layer, const Axis& axis, Actions& actions) {
    Range range = layer.range();
    const Range shifts = shiftsOfEnds(layer);
    const float mouse = ImGui::GetIO().MousePos.x;
    bool& holdsLo = *ImGui::GetStateStorage()->GetBoolRef(ImGui::GetID("holds lo"));
    if (ImGui::IsItemActivated()) {
        holdsLo = std::abs(mouse - axis.positionOf(range.lo + shifts.lo)) <
                  std::abs(mouse - axis.positionOf(range.hi + shifts.hi));
    }
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (!ImGui::IsItemActive()) return;
    const double value = axis.valueAt(mouse) - (holdsLo ? shifts.lo : shifts.hi);
    (holdsLo ? range.lo : range.hi) = isFloat(layer.shown()->tensor.type) ? value : std::round(value);
    if (range.lo != range.hi && (range.lo < range.hi) == (layer.range().lo < layer.range().hi))
        actions.emplace_back("range", range.lo, range.hi);
}

}  // namespace

void drawPlainHistogram(const viewer::Frame& frame) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const Axis axis{frame.histogram.range, corner.x, ImGui::GetContentRegionAvail().x};
    ImGui::Dummy({axis.width, em(4)});
    ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + axis.width, corner.y + em(4)}, wellColour);
    drawBars(frame, {}, axis, corner.y + em(0.3f), corner.y + em(4));
}

void drawHistogram(const Layer& layer, Actions& actions) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const auto [lo, hi] = std::minmax({layer.shown()->histogram.range.lo, layer.shown()->histogram.range.hi,
                                       layer.shown()->defaultRange.lo, layer.shown()->defaultRange.hi});
    const Axis axis{{lo, hi}, corner.x + em(0.25f), std::floor(ImGui::GetContentRegionAvail().x - em(0.5f))};
    const float right = axis.left + axis.width;
    const float baseline = corner.y + em(4.4f);
    ImGui::InvisibleButton("histogram", {axis.width + em(0.5f), em(5.2f)});
    dragRange(layer, axis, actions);

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled({axis.left, corner.y}, {right, baseline}, wellColour);
    drawBars(*layer.shown(), layer.shownChannels(), axis, corner.y + em(0.3f), baseline);
    drawScale(layer, axis, baseline + em(0.15f), corner.y + em(5.2f));

    const Range shifts = shiftsOfEnds(layer);
    const auto [from, to] =
        std::minmax({axis.positionOf(layer.range().lo + shifts.lo), axis.positionOf(layer.range().hi + shifts.hi)});
    list.AddRectFilled({axis.left, corner.y}, {from, baseline}, IM_COL32(31, 34, 40, 170));
    list.AddRectFilled({to, corner.y}, {right, baseline}, IM_COL32(31, 34, 40, 170));
    for (const float x : {from, to}) {
        const float middle = (corner.y + baseline) / 2;
        list.AddRectFilled({x - em(0.04f), corner.y}, {x + em(0.04f), baseline}, accentColour);
        list.AddRectFilled({x - em(0.2f), middle - em(0.6f)}, {x + em(0.2f), middle + em(0.6f)}, accentColour,
                           em(0.2f));
    }

    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - em(0.25f));
    text(viewer::brief(axis.values.lo, axis.values), dimColour);
    ImGui::SameLine();
    rightAlignedText(viewer::brief(axis.values.hi - (isFloat(layer.shown()->tensor.type) ? 0 : 1), axis.values),
                     dimColour);
}

}  // namespace cuscope::ui
