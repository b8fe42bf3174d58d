#pragma once

#include "viewer/base/part.hpp"

namespace cuscope::viewer {

/// For each voxel of `scan`, the nearest voxel of `ids`, or 0 where there is none. Both have an orientation and no long
/// index axis, and `ids` is on the host, as is the result. Throws an InputError if the two do not meet.
Part regridded(const Part& ids, const Part& scan);

}  // namespace cuscope::viewer
