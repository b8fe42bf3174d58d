#pragma once

#include "viewer/layers/scene.hpp"

// What kernels draw of a scene. None of it needs GL.
namespace cuscope::viewer {

void paintPanes(const Scene& scene, const Target& target, Rgba8 background, cudaStream_t stream);

/// The scene as packed RGBA on the host, with alpha kept. A cloud has no grid, and comes from the CUDA rasterizer.
Array kernelFrame(const Scene& scene, cudaStream_t stream);

}  // namespace cuscope::viewer
