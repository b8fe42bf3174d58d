#pragma once

#include <cuscope/view.hpp>

#include <functional>

#include "interop/src/cuda_support.hpp"

namespace cuscope {

/// Throws unless the array is 2D and has four 8-bit channels.
Extent sizeOfRgba8Array(cudaArray_t array);

/// Calls `launch` with a surface over `array`, which lives until the stream has done what was launched.
void withSurface(cudaArray_t array, cudaStream_t stream, const std::function<void(cudaSurfaceObject_t)>& launch);

}  // namespace cuscope
