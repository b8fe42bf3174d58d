#pragma once

#include "viewer/session/session.hpp"

namespace cuscope::ui {

/// A click chooses a source, and a right click or Shift and a click the reference.
void drawSourceList(viewer::Session& session, float tallest);

}  // namespace cuscope::ui
