#pragma once

#include "viewer/session/session.hpp"

// Sources that a program sends or lends, which no file backs.
namespace cuscope::viewer {

/// Gives the source of this name a new frame. A new name is chosen if the last source was, and may push out the
/// sources that have been idle longest. True if what is on screen may have changed.
bool putFrame(Session& session, const std::string& name, std::shared_ptr<const Content> frame);

/// A frozen source keeps its frame, and takes the newest when it thaws.
void toggleFrozen(Session& session);

/// Adds a copy of the current source as it is now, and makes that the reference.
void pinCurrent(Session& session);

}  // namespace cuscope::viewer
