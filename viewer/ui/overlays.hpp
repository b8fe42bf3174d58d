#pragma once

#include "viewer/session/session.hpp"
#include "viewer/ui/placement.hpp"

namespace cuscope::ui {

/// Draws what lies over the canvas: values, messages, progress and the list of keys.
void drawOverlays(viewer::Session& session, const viewer::Scene& scene, Placement placement);

}  // namespace cuscope::ui
