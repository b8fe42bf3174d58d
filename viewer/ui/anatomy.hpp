#pragma once

#include "viewer/layers/scene.hpp"
#include "viewer/ui/placement.hpp"

namespace cuscope::ui {

/// Draws the patient's sides at a pane's edges, and among three planes its frame and the crosshair.
void drawAnatomy(const viewer::Scene& scene, const viewer::ScenePane& pane, Placement placement);

}  // namespace cuscope::ui
