#pragma once

#include "viewer/session/session.hpp"

namespace cuscope::viewer {

/// Holds the current source's pane, which has a layer, against the state that the flags asked for. Throws an InputError
/// if the source lacks what they name, and warns of what has no effect on it.
void checkRequest(const Session& session, const PaneState& asked);

}  // namespace cuscope::viewer
