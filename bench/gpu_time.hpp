#pragma once

#include "bench/report.hpp"

namespace cuscope::bench {

/// The median time on the GPU, in microseconds, of work that is launched in the default stream.
/// Before each run the L2 cache is filled with other data, and the GPU is kept busy while the launch is made.
double gpuTime(const Work& launch);

}  // namespace cuscope::bench
