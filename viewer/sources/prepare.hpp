#pragma once

#include "viewer/sources/backend.hpp"
#include "viewer/sources/content.hpp"

namespace cuscope::viewer {

/// Measures samples in the back end's memory. Those of the host's stay there, with a note, if the GPU has no room.
Content prepare(io::Decoded decoded, const Backend& backend);

}  // namespace cuscope::viewer
