#pragma once

#include <future>
#include <optional>
#include <vector>

#include "viewer/sources/backend.hpp"
#include "viewer/sources/depth.hpp"
#include "viewer/sources/source.hpp"

namespace cuscope::viewer {

/// Turns a source's file into its content, as the flags ask. Any thread may use it.
struct Opener {
    io::ReadOptions read;
    std::vector<double> spacing;  ///< Along the first axes, if any.
    std::optional<DepthOptions> depth;
    std::shared_future<Backend> backend;  ///< Decoding does not wait for it.

    std::shared_ptr<const Content> open(const Source& source) const;
};

}  // namespace cuscope::viewer
