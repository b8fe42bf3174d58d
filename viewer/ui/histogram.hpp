#pragma once

#include "viewer/session/session.hpp"

namespace cuscope::ui {

/// The histogram with the two ends of the range as handles, and under it the colour that each value gets.
void drawHistogram(viewer::Session& session, const viewer::Scene& scene);

}  // namespace cuscope::ui
