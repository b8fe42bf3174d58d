#pragma once

#include "kernels/src/pane.hpp"

namespace cuscope {

void renderInCuda(const Pane& pane, const Target& target, cudaStream_t stream);

}  // namespace cuscope
