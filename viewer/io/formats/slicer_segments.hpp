#pragma once

#include "viewer/io/header_fields.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// Gives an NRRD the names and colours of the segments that 3D Slicer lists in its `keys`. Segments that overlap lie
/// in layers, which use the same values again. For labels the layers are merged, and each segment gets its own id.
Part withSlicerSegments(Part part, const HeaderFields& keys, const ReadOptions& options);

}  // namespace cuscope::io
