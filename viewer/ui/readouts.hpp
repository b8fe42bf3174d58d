#pragma once

#include "viewer/session/session.hpp"
#include "viewer/ui/placement.hpp"

namespace cuscope::ui {

/// The values in magnified texels and under the cursor. They are read back from the GPU, which may throw.
void drawReadouts(const viewer::Session& session, const viewer::Scene& scene, Placement placement);

}  // namespace cuscope::ui
