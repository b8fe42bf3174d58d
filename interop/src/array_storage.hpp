#pragma once

#include <cuscope/cuda_array.hpp>

#include "interop/src/cuda_support.hpp"

namespace cuscope {

/// One of the two is set.
struct CudaArray::Storage {
    ArrayHandle plain;
    CudaHandle<cudaMipmappedArray_t, cudaFreeMipmappedArray> mipmapped;
};

/// CUDA tells an array's dimensions by which of its sides are zero.
inline cudaExtent allocationExtentOf(const ArrayShape& shape) {
    return cudaExtentOf({shape.size.x, shape.dimensions > 1 ? shape.size.y : 0,
                         shape.dimensions > 2 || shape.layered ? shape.size.z : 0});
}

}  // namespace cuscope
