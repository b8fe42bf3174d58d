#pragma once

#include <map>

#include "viewer/sources/frame.hpp"

namespace cuscope::viewer {

/// True if the frames are shards of one tensor.
bool areShards(const std::map<int, FramePtr>& ofRanks);

/// The frames of some ranks, copied into one. Shards go to their places, and other frames along a new first axis,
/// `rank`. The rest of the axes are `axes`. Throws an InputError if the frames do not go together, or would take over
/// `limit` bytes.
FramePtr gathered(const std::map<int, FramePtr>& ofRanks, Axes axes, std::int64_t limit, cudaStream_t stream);

}  // namespace cuscope::viewer
