#include "viewer/src/shared_geometry.hpp"

#include <vector>

#include "interop/src/gl_buffer.hpp"
#include "interop/src/gl_texture.hpp"
#include "kernels/src/engine.hpp"

#if CUSCOPE_HAS_CUDA
#include <cuscope/cuda_texture.hpp>
#include <cuscope/cuda_vertex_buf.hpp>
#endif

namespace cuscope::viewer {
namespace {

class HostGeometry final : public SharedGeometry {
public:
    void fill(std::size_t bytes, Extent size, cudaStream_t, const Filling& fill) override {
        if (bytes != vertices_.bytes()) vertices_.resize(bytes);
        if (size != texture_.size()) texture_.resize(size);
        const std::shared_ptr<void> vertices = cpuEngine().allocate(static_cast<std::int64_t>(bytes));
        std::vector<Rgba8> texels(size.count());
        fill(vertices.get(), Target(texels.data(), size, Memory::host));
        vertices_.upload(vertices.get());
        texture_.upload(texels.data());
    }

    unsigned vertexBuffer() const override { return vertices_.id(); }
    unsigned texture() const override { return texture_.id(); }

private:
    GlBuffer vertices_{1};
    GlTexture texture_{TextureKind::flat, {}, Format::rgba8};
};

#if CUSCOPE_HAS_CUDA
class DeviceGeometry final : public SharedGeometry {
public:
    explicit DeviceGeometry(Route route)
        : vertices_(16, Access::overwrite, route), texture_({}, Format::rgba8, Access::overwrite, route) {}

    void fill(std::size_t bytes, Extent size, cudaStream_t stream, const Filling& fill) override {
        vertices_.resize(bytes);
        texture_.resize(size);
        Mapping mapping(stream, vertices_, texture_);
        fill(mapping.data(vertices_), mapping.array(texture_));
        mapping.unmap();
    }

    unsigned vertexBuffer() const override { return vertices_.id(); }
    unsigned texture() const override { return texture_.id(); }

private:
    CudaVertexBuf vertices_;
    CudaTexture texture_;
};
#endif

}  // namespace

std::unique_ptr<SharedGeometry> makeSharedGeometry([[maybe_unused]] Memory memory,
                                                   [[maybe_unused]] const Backend& backend) {
#if CUSCOPE_HAS_CUDA
    if (memory == Memory::device) return std::make_unique<DeviceGeometry>(backend.route());
#endif
    return std::make_unique<HostGeometry>();
}

}  // namespace cuscope::viewer
