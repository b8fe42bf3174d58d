#pragma once

#include <cstdint>
#include <functional>

namespace cuscope {

/// Calls `work(begin, end)` on all cores, for runs of at most `grain` that cover 0..count, and waits for them.
/// Each run begins at a multiple of `grain`. No thread outlives the call, so none spins while a viewer is idle.
void parallelFor(std::int64_t count, std::int64_t grain, const std::function<void(std::int64_t, std::int64_t)>& work);

}  // namespace cuscope
