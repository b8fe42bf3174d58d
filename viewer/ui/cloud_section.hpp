#pragma once

#include "viewer/session/session.hpp"

namespace cuscope::ui {

/// How a cloud is coloured and drawn.
void drawCloudSection(viewer::Session& session, const viewer::Scene& scene);

}  // namespace cuscope::ui
