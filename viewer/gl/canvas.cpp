#include "viewer/gl/canvas.hpp"

#include <optional>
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

class HostCanvas final : public Canvas {
public:
    void fill(Extent size, std::size_t vertexBytes, cudaStream_t, const Filling& fill) override {
        if (size != texture_.size()) texture_.resize(size);
        pixels_.resize(size.count());
        const auto vertices = vertexBytes > 0 ? cpuEngine().allocate(static_cast<std::int64_t>(vertexBytes)) : nullptr;
        fill(Target(pixels_.data(), size, Memory::host), vertices.get());
        texture_.upload(pixels_.data());
        if (!vertices) return;
        if (vertexBytes != vertices_.bytes()) vertices_.resize(vertexBytes);
        vertices_.upload(vertices.get());
    }

    unsigned texture() const override { return texture_.id(); }
    unsigned vertexBuffer() const override { return vertices_.id(); }

private:
    GlTexture texture_{TextureKind::flat, {}, Format::rgba8};
    GlBuffer vertices_{1};
    std::vector<Rgba8> pixels_;
};

#if CUSCOPE_HAS_CUDA
class DeviceCanvas final : public Canvas {
public:
    explicit DeviceCanvas(Route route) : texture_({}, Format::rgba8, Access::overwrite, route) {}

    void fill(Extent size, std::size_t vertexBytes, cudaStream_t stream, const Filling& fill) override {
        texture_.resize(size);
        if (vertexBytes == 0)
            return texture_.cudaProcess([&](cudaArray_t array, cudaStream_t) { fill(array, nullptr); }, stream);

        if (!vertices_) vertices_.emplace(vertexBytes, Access::overwrite, texture_.route());
        vertices_->resize(vertexBytes);
        Mapping mapping(stream, texture_, *vertices_);
        fill(mapping.array(texture_), mapping.data(*vertices_));
        mapping.unmap();
    }

    unsigned texture() const override { return texture_.id(); }
    unsigned vertexBuffer() const override { return vertices_.value().id(); }

private:
    CudaTexture texture_;
    std::optional<CudaVertexBuf> vertices_;
};
#endif

}  // namespace

std::unique_ptr<Canvas> makeCanvas([[maybe_unused]] Memory memory, [[maybe_unused]] const Backend& backend) {
#if CUSCOPE_HAS_CUDA
    if (memory == Memory::device) return std::make_unique<DeviceCanvas>(backend.route());
#endif
    return std::make_unique<HostCanvas>();
}

}  // namespace cuscope::viewer
