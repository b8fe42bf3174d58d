#pragma once

#include "viewer/session/session.hpp"

namespace cuscope::ui {

/// The mode, the slice, the pose and the labels, as far as the source has them.
void drawVolumeSection(viewer::Session& session, const viewer::Scene& scene);

/// The range as a window and a level, and the CT presets.
void drawWindowRows(viewer::Session& session, const viewer::Scene& scene);

}  // namespace cuscope::ui
