#pragma once

#include "kernels/src/painting.hpp"

namespace cuscope {

void renderInCuda(const Painting& painting, const Target& target, cudaStream_t stream);

}  // namespace cuscope
