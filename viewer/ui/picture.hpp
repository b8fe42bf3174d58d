#pragma once

#include "viewer/live/spare_buffers.hpp"
#include "viewer/session/session.hpp"
#include "viewer/ui/bitmap.hpp"

namespace cuscope::ui {

/// The panes over the backdrop, as the window shows them. The session has been prepared to draw without GL.
Bitmap pictureOf(const viewer::Session& session, float scale, live::SpareBuffers& spares);

}  // namespace cuscope::ui
