#pragma once

#include "viewer/cli/options.hpp"
#include "viewer/session/session.hpp"

// A session with no window.
namespace cuscope::viewer {

/// Throws an InputError unless a picture can have this size.
void validateSize(Extent size);

/// Loads what is needed, and gives the canvas this size, or else the one that shows the source 1:1.
void fitCanvas(Session& session, std::optional<Extent> size);

/// The scene after the options' keys. Throws if it is not all that the options ask for.
Scene stillOf(Session& session, const Options& options);

}  // namespace cuscope::viewer
