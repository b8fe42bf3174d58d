#include "viewer/ui/cloud_section.hpp"

#include <algorithm>

#include "viewer/ui/widgets.hpp"

namespace cuscope::ui {

void drawCloudSection(viewer::Session& session, const viewer::Scene& scene) {
    const viewer::CloudScene& cloud = scene.cloud.value();
    viewer::CloudState& state = session.state.cloud;
    heading("POINTS");
    if (scene.source->view.size.z > 1) {
        if (const auto item = indexRow("Cloud", scene.position.z, scene.source->view.size.z))
            session.state.position[2] = item;
    }

    std::vector<PointColour> colours;
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < viewer::pointColourNames.size(); ++i) {
        if (!hasColouring(scene, static_cast<PointColour>(i))) continue;
        colours.push_back(static_cast<PointColour>(i));
        names.push_back(viewer::pointColourNames[i]);
    }
    const std::size_t current = std::find(colours.begin(), colours.end(), cloud.colour) - colours.begin();
    if (const auto chosen = combo("Colour by", current, names)) session.setPointColour(colours[*chosen]);
    if (const auto up = combo("Up", cloud.up, viewer::upNames)) state.up = up;

    int size = cloud.style.size;
    label("Size");
    if (ImGui::SliderInt("##size", &size, 1, viewer::largestPoint, "%d", ImGuiSliderFlags_AlwaysClamp))
        state.size = size;
    if (bool lit = cloud.style.eyeDome > 0; ImGui::Checkbox("Eye-dome lighting", &lit)) state.eyeDome = lit;
    ImGui::Checkbox("Axes and grid", &state.guides);
    ImGui::SameLine();
    rightAlignedText("cells of " + brief(gridStepFor(cloud.ball)), dimColour);
}

}  // namespace cuscope::ui
