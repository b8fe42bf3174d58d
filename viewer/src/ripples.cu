#include "viewer/src/ripples.hpp"

#include <cuscope/cuda_texture.hpp>
#include <cuscope/cuda_vertex_buf.hpp>

#include "kernels/src/launch.cuh"

namespace cuscope::viewer {
namespace {

/// A block is a row.
__global__ void vertexKernel(const __grid_constant__ Ripples ripples, Ripples::Vertex* vertices) {
    vertices[threadX()] = ripples.vertex(threadIdx.x, blockIdx.x);
}

class CudaRippleSurface final : public RippleSurface {
public:
    explicit CudaRippleSurface(Route route)
        : vertices_(vertexBytes, Access::overwrite, route),
          texture_(textureSize, Format::rgba8, Access::overwrite, route) {}

    void fill(const Ripples& ripples, cudaStream_t stream) override {
        Mapping mapping(stream, vertices_, texture_);
        launch(vertexKernel, {Ripples::verticesAcross, Ripples::verticesAcross}, stream, ripples,
               static_cast<Ripples::Vertex*>(mapping.data(vertices_)));
        withWriter(mapping.array(texture_), {0, 0, textureSize.x, textureSize.y}, stream,
                   [&](const PixelWriter& out) { launchShader(ripples, out, stream); });
        mapping.unmap();
    }

    unsigned vertexBuffer() const override { return vertices_.id(); }
    unsigned texture() const override { return texture_.id(); }

private:
    CudaVertexBuf vertices_;
    CudaTexture texture_;
};

}  // namespace

std::unique_ptr<RippleSurface> makeCudaRippleSurface(Route route) { return std::make_unique<CudaRippleSurface>(route); }

}  // namespace cuscope::viewer
