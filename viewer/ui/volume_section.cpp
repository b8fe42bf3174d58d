#include "viewer/ui/volume_section.hpp"

#include <fmt/format.h>

#include <cmath>

#include "viewer/layers/presets.hpp"
#include "viewer/ui/widgets.hpp"

namespace cuscope::ui {
namespace {

using viewer::Mode;

void drawMode(viewer::Session& session, const viewer::Scene& scene) {
    constexpr std::array<std::string_view, 2> ofBatch{"one image", "grid"};
    if (scene.source->kind == Kind::volume) {
        if (const auto mode = combo("Mode", scene.mode, viewer::modeNames)) session.setMode(*mode);
    } else if (const auto grid = combo("Mode", scene.mode == Mode::grid, ofBatch)) {
        session.setMode(*grid ? Mode::grid : Mode::slice);
    }
}

void drawSlices(viewer::ViewState& state, const viewer::Scene& scene) {
    constexpr std::array axisNames{"x", "y", "z"};
    const bool volume = scene.source->kind == Kind::volume;
    if (volume && scene.mode != Mode::mpr) {
        label("Across");
        const float third = shareOfRow(3);
        for (int axis = 0; axis < 3; ++axis) {
            if (axis > 0) ImGui::SameLine(0, em(0.25f));
            if (toggleButton(axisNames[axis], axis == scene.axis, third)) state.axis = axis;
        }
    }
    viewer::Texel position = scene.position;
    for (int axis = 0; axis < 3; ++axis) {
        if (scene.mode != Mode::mpr && (scene.mode != Mode::slice || axis != scene.axis)) continue;
        const std::string title = volume ? fmt::format("Slice {}", axisNames[axis]) : "Image";
        if (const auto index = indexRow(title.c_str(), position[axis], scene.source->view.size[axis]))
            state.position[axis] = index;
    }
}

void drawRadiography(viewer::Radiography& radiography) {
    label("Degrees");
    ImGui::DragFloat3("##degrees", &radiography.degrees.x, 0.5f, -1e4f, 1e4f, "%.1f", ImGuiSliderFlags_AlwaysClamp);
    ImGui::Checkbox("Voxels are Hounsfield units", &radiography.hounsfield);
}

void drawLabels(viewer::ViewState& state, const viewer::Scene& scene) {
    heading("LABELS");
    dragRow("Opacity", state.labelOpacity, 0.005f, 0, 1, "%.2f");
    ImGui::Checkbox("Shown", &state.showLabels);
    ImGui::SameLine(em(5.6f));
    ImGui::Checkbox("Outlines", &state.labelOutlines);
    if (scene.labels && scene.labels->mayBeMirrored(*scene.source)) {
        wrappedText(viewer::unorientedCaution, warningColour);
    }
}

}  // namespace

void drawVolumeSection(viewer::Session& session, const viewer::Scene& scene) {
    const viewer::Content& source = *scene.source;
    viewer::ViewState& state = session.state;
    if (source.kind == Kind::volume) {
        text(fmt::format("{:.4g} x {:.4g} x {:.4g} mm", source.spacing[0], source.spacing[1], source.spacing[2]),
             dimColour);
    }
    if (source.kind == Kind::volume || source.view.size.z > 1) {
        drawMode(session, scene);
        if (!castsRays(scene.mode)) drawSlices(state, scene);
    }
    if (source.items > 1)
        state.item = indexRow(source.sequence ? "Time" : "Volume", scene.item, source.items).value_or(state.item);
    if (scene.mode == Mode::drr) drawRadiography(state.radiography);
    if (scene.mode == Mode::iso) wrappedText("The surface is at the level, the middle of the range.", dimColour);
    if ((state.labels || scene.source->labels) && !castsRays(scene.mode)) drawLabels(state, scene);
}

void drawWindowRows(viewer::Session& session, const viewer::Scene& scene) {
    viewer::Preset window{{}, scene.range.hi - scene.range.lo, scene.range.lo / 2 + scene.range.hi / 2};
    label("Width, level");
    const float half = shareOfRow(2);
    const auto speed = static_cast<float>(std::abs(window.width) / 200);
    ImGui::SetNextItemWidth(half);
    bool changed = ImGui::DragScalar("##width", ImGuiDataType_Double, &window.width, speed, nullptr, nullptr, "%.5g");
    ImGui::SameLine(0, em(0.25f));
    ImGui::SetNextItemWidth(half);
    changed |= ImGui::DragScalar("##level", ImGuiDataType_Double, &window.level, speed, nullptr, nullptr, "%.5g");
    const Range range = window.range();
    if (changed && range.lo < range.hi && std::isfinite(range.hi - range.lo)) session.state.range = range;

    std::array<std::string_view, viewer::presets.size()> names;
    std::size_t inUse = names.size();
    for (std::size_t i = 0; i < names.size(); ++i) {
        names[i] = viewer::presets[i].name;
        if (viewer::presets[i].range() == scene.range) inUse = i;
    }
    if (const auto chosen = combo("CT window", inUse, names)) session.state.range = viewer::presets[*chosen].range();
}

}  // namespace cuscope::ui
