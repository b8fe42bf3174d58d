#pragma once

#include <cuscope/texture_object.hpp>

#include "interop/src/cuda_support.hpp"

namespace cuscope {

/// A texture or a surface object, and the memory under it.
struct detail::ObjectState {
    std::shared_ptr<const void> memory;
    CudaHandle<cudaTextureObject_t, cudaDestroyTextureObject> texture;
    CudaHandle<cudaSurfaceObject_t, cudaDestroySurfaceObject> surface;
    std::array<float, 4> border{};
    bool hasView = false;
    bool unmapped = false;
};

/// Objects over an array that they do not own.
std::shared_ptr<detail::ObjectState> makeTextureOver(cudaArray_t array, const ArrayShape& shape, Format format,
                                                     const Sampling& sampling, const std::optional<ResourceView>& view);
std::shared_ptr<detail::ObjectState> makeSurfaceOver(cudaArray_t array);

}  // namespace cuscope
