#pragma once

#include "viewer/live/spare_buffers.hpp"
#include "viewer/session/session.hpp"

// A session with no window.

namespace cuscope::viewer {

/// Throws an InputError unless a picture can have this size.
void validateSize(Extent size);

/// Loads what is needed, and gives the canvas this size, or else the one that shows the source 1:1.
void fitCanvas(Session& session, std::optional<Extent> size);

/// Runs actions as a user would, each once the sources that it may look at are there. Then throws if the panes do not
/// show all that has been asked for.
void playActions(Session& session, std::optional<Extent> size, const std::vector<Action>& actions);

/// Paints a pane that has been prepared without GL where its tensor is, and gives packed RGBA on the host.
/// Whoever paints often passes `spares`, since allocating and freeing device memory stalls the GPU's other programs.
Array paintOnHost(const Pane& pane, Rgba8 background, cudaStream_t stream, live::SpareBuffers* spares = nullptr);

/// The panes as packed RGBA on the host, with alpha kept, drawn by kernels alone. A cloud has no grid.
Array paintWithoutGl(Session& session);

/// The current source's tensor in its own shape and type, packed on the host.
Part currentArray(const Session& session);

}  // namespace cuscope::viewer
