#pragma once

#include "viewer/live/frame.hpp"
#include "viewer/sources/backend.hpp"
#include "viewer/sources/content.hpp"

namespace cuscope::viewer {

/// Measures a frame whose samples `storage` keeps alive, in the back end's memory if they fit there.
std::shared_ptr<const Content> contentOf(const live::Frame& frame, const std::shared_ptr<const void>& storage,
                                         const Backend& backend);

/// Measures a frame where it lies, after the work that is in `stream`.
std::shared_ptr<const Content> borrow(const live::Frame& frame, cudaStream_t stream);

/// The content itself, or a copy if it is borrowed.
std::shared_ptr<const Content> kept(std::shared_ptr<const Content> content, cudaStream_t stream);

}  // namespace cuscope::viewer
