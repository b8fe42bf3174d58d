// A user's own kernels, on each kind of texture.
#include <cuscope/cuda_texture.hpp>

#include <numeric>
#include <vector>

#include "interop/src/gl_texture.hpp"
#include "kernels/src/launch.cuh"
#include "tests/interop/route_under_test.hpp"
#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"

namespace cuscope::test {

Route routeUnderTest() { return backend().route(); }

namespace {

__global__ void addIndex(cudaSurfaceObject_t surface, TextureKind kind) {
    const auto x = static_cast<int>(4 * threadIdx.x);
    const auto y = static_cast<int>(threadIdx.y);
    const auto z = static_cast<int>(threadIdx.z);
    const auto index = static_cast<float>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x);
    if (kind == TextureKind::flat) {
        surf2Dwrite(surf2Dread<float>(surface, x, y) + index, surface, x, y);
    } else if (kind == TextureKind::volume) {
        surf3Dwrite(surf3Dread<float>(surface, x, y, z) + index, surface, x, y, z);
    } else {
        surf2DLayeredwrite(surf2DLayeredread<float>(surface, x, y, z) + index, surface, x, y, z);
    }
}

TEST_CASE("a kernel reads and writes each kind of texture as a surface") {
    const TextureKind kind = GENERATE(TextureKind::flat, TextureKind::volume, TextureKind::layered);
    const unsigned depth = kind == TextureKind::flat ? 1 : GENERATE(1, 3);
    CudaTexture texture(kind, {7, 5, depth}, Format::r32f, Access::readWrite, routeUnderTest());
    std::vector<float> texels(texture.size().count(), 100);
    GlTexture(kind, texture.id()).upload(texels.data());

    texture.cudaProcess([&](cudaArray_t array, cudaStream_t stream) {
        withSurface(array, stream, [&](cudaSurfaceObject_t surface) {
            launch(addIndex, {1, {7, 5, depth}}, stream, surface, kind);
        });
    });
    std::vector<float> expected(texels.size());
    std::iota(expected.begin(), expected.end(), 100.f);
    GlTexture(kind, texture.id()).download(texels.data());
    CHECK(texels == expected);
}

}  // namespace
}  // namespace cuscope::test
