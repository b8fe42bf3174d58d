#pragma once

#include <future>
#include <optional>
#include <string>
#include <vector>

#include "viewer/sources/backend.hpp"
#include "viewer/sources/source.hpp"

namespace cuscope::viewer {

/// How the flags ask for files to be read.
struct OpenOptions {
    io::ReadOptions read;
    std::vector<std::string> parts;  ///< Patterns. With none, all of a container and the first of any other file.
    std::optional<Axes> axes;
    Index index;
    std::vector<double> spacing;  ///< Along the first axes, if any.
    std::optional<DepthOptions> depth;
    bool straighten = false;   ///< A scan with tilted or uneven slices is resampled onto a square grid.
    bool patientAxes = false;  ///< A scan's x, y and z are the patient's.
};

/// Turns files into sources, and a source's file into its frame. Any thread may use it.
struct Opener {
    OpenOptions options;
    std::shared_future<Backend> backend;  ///< Decoding does not wait for it.

    /// The file itself, or its parts. One that cannot be listed is a source that fails to load.
    std::vector<Source> sourcesOf(const FilePlace& file) const;

    FramePtr open(const FilePlace& file) const;
};

}  // namespace cuscope::viewer
