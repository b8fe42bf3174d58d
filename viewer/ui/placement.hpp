#pragma once

#include <imgui.h>
#include <glm/vec2.hpp>

namespace cuscope::ui {

/// Where the canvas lies in ImGui's coordinates.
struct Placement {
    float left;
    float pixelsPerUnit;

    ImVec2 at(glm::dvec2 pixel) const {
        return {left + static_cast<float>(pixel.x) / pixelsPerUnit, static_cast<float>(pixel.y) / pixelsPerUnit};
    }
};

}  // namespace cuscope::ui
