#pragma once

#include "viewer/layers/scene.hpp"
#include "viewer/ui/placement.hpp"

namespace cuscope::ui {

/// Prints each visible texel's value in it, if the zoom leaves room. Only those texels are read back.
void drawTexelValues(const viewer::Scene& scene, const viewer::ScenePane& pane, Placement placement,
                     cudaStream_t stream);

}  // namespace cuscope::ui
