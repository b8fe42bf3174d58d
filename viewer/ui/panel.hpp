#pragma once

#include "viewer/session/session.hpp"

namespace cuscope::ui {

void drawPanel(viewer::Session& session, const viewer::Scene& scene, float width, double frameSeconds);

}  // namespace cuscope::ui
