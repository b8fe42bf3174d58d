#pragma once

#include "viewer/src/session.hpp"

// Moves the view. Positions and distances are in pixels of the canvas.
namespace cuscope::viewer {

/// Pans a picture, or orbits a 3D scene.
void drag(Session& session, glm::dvec2 distance);

/// Keeps what is under the cursor in place, or else what is in the middle.
void zoomBy(Session& session, double factor);

void zoomToActualSize(Session& session);

/// Centres and magnifies the next texel that has a NaN or an infinity.
void jumpToNonFinite(Session& session);

/// Goes to the next file of the current one's folder, or else to the next slice or source, once that is loaded.
void advancePlayback(Session& session);

}  // namespace cuscope::viewer
