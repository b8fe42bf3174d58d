#pragma once

#include <imgui.h>
#include <glm/vec2.hpp>

namespace cuscope::ui {

/// Where the canvas lies on the screen, in pixels.
struct Placement {
    float left;

    ImVec2 at(glm::dvec2 pixel) const { return {left + static_cast<float>(pixel.x), static_cast<float>(pixel.y)}; }
};

}  // namespace cuscope::ui
