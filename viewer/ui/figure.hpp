#pragma once

#include "viewer/session/session.hpp"

namespace cuscope::ui {

/// Whether the session's canvas is the size of the whole figure, or of its pictures alone.
enum class FigureSize { canvas, aroundCanvas };

/// The panes with all that explains them: names, colour bars, scale bars, legends and their overlays. It gives packed,
/// opaque RGBA on the host, needs no GL, and leaves the session's size as it was.
Array annotatedFigure(viewer::Session& session, FigureSize size);

}  // namespace cuscope::ui
