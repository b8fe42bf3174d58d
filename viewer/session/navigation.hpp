#pragma once

#include "viewer/session/session.hpp"

// Moves the view. Positions and distances are in pixels of the canvas.
namespace cuscope::viewer {

enum class Button { left, right, middle };

/// How a drag began.
struct Grip {
    Button button = Button::left;
    glm::dvec2 start{};
};

/// Pans a picture, or orbits a 3D scene. On a scan the right button changes window and level, and among three
/// planes the left one puts the crosshair under the cursor.
void drag(Session& session, glm::dvec2 distance, Grip grip = {});

/// Keeps what is under the cursor in place, or else what is in the middle.
void zoomBy(Session& session, double factor);

void zoomToActualSize(Session& session);

/// Through the slices of the pane under the cursor.
void stepSlice(Session& session, int step, bool wrap);

/// Centres and magnifies the next texel that has a NaN or an infinity.
void jumpToNonFinite(Session& session);

/// Goes to the next file of the current one's folder, or else to the next volume, angle, slice or source.
void advancePlayback(Session& session);

}  // namespace cuscope::viewer
