#include "viewer/ui/texel_values.hpp"

#include <glm/common.hpp>
#include <glm/gtc/type_precision.hpp>

#include <algorithm>
#include <cmath>

#include "viewer/sources/probe.hpp"
#include "viewer/ui/channels.hpp"

namespace cuscope::ui {
namespace {

/// The room that a value takes, in ems, and the digits of a float that fit in more.
float narrowestCell(Type type) {
    return isFloat(type) ? 4.f : std::max(2.2f, 1.3f * static_cast<float>(sizeOf(type)) + 0.8f);
}
int digitsFor(float ems, Type type) {
    return ems > (type == Type::f64 ? 13.f : 8.f) ? 0 : ems > 5.5f && sizeOf(type) > 2 ? 5 : 3;
}

void drawCell(const viewer::Scene& scene, const viewer::Content& content, const viewer::Probe& probe,
              glm::i64vec2 texel, ImVec2 middle, int digits) {
    const int first = scene.channel.value_or(0);
    const int count = scene.channel ? 1 : probe.channels();
    std::array<std::string, 4> lines;
    float width = 0;
    for (int i = 0; i < count; ++i) {
        lines[i] = probe.text(first + i, texel.x, texel.y, digits);
        width = std::max(width, widthOf(lines[i]));
    }
    // A plate, since no one colour of text reads on every texel.
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const float top = std::round(middle.y - em(0.5f) * static_cast<float>(count));
    list.AddRectFilled({middle.x - width / 2 - em(0.2f), top - em(0.1f)},
                       {middle.x + width / 2 + em(0.2f), top + em(static_cast<float>(count) + 0.1f)},
                       IM_COL32(14, 15, 18, 190), em(0.25f));
    for (int i = 0; i < count; ++i) {
        list.AddText({std::round(middle.x - widthOf(lines[i]) / 2), top + em(static_cast<float>(i))},
                     lookOf(content, first + i).colour, lines[i].c_str());
    }
}

}  // namespace

void drawTexelValues(const viewer::Scene& scene, const viewer::ScenePane& pane, Placement placement,
                     cudaStream_t stream) {
    const View& samples = pane.samples.view;
    const float ems = static_cast<float>(std::min(pane.scale().x, pane.scale().y)) / placement.pixelsPerUnit / em();
    if (ems < std::max(narrowestCell(samples.type), static_cast<float>(scene.channel ? 1 : samples.channels) + 0.8f))
        return;

    const glm::dvec2 topLeft(pane.region.x, pane.region.y);
    const glm::dvec2 bottomRight = topLeft + glm::dvec2(pane.region.width, pane.region.height);
    const glm::dvec2 size(samples.size.x, samples.size.y);
    for (std::int64_t z = pane.firstSlice; z < pane.firstSlice + pane.view.size.z; ++z) {
        const glm::dvec2 tile = pane.positionOf({0, 0, z});
        const glm::i64vec2 first = glm::clamp(glm::floor(pane.toPicture(topLeft) - tile), glm::dvec2(0), size);
        const glm::i64vec2 end = glm::clamp(glm::ceil(pane.toPicture(bottomRight) - tile), glm::dvec2(0), size);
        if (first.x == end.x || first.y == end.y) continue;

        const viewer::Probe probe(samples, {first.x, first.y, z}, end.x - first.x, end.y - first.y, stream);
        ImGui::GetBackgroundDrawList()->PushClipRect(placement.at(topLeft), placement.at(bottomRight));
        for (glm::i64vec2 texel = first; texel.y < end.y; ++texel.y) {
            for (texel.x = first.x; texel.x < end.x; ++texel.x) {
                const ImVec2 middle = placement.at(pane.toCanvas(tile + glm::dvec2(texel) + 0.5));
                drawCell(scene, pane.content ? *pane.content : *scene.shown, probe, texel - first, middle,
                         digitsFor(ems, samples.type));
            }
        }
        ImGui::GetBackgroundDrawList()->PopClipRect();
    }
}

}  // namespace cuscope::ui
