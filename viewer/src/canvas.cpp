#include "viewer/src/canvas.hpp"

#include <vector>

#include "interop/src/gl_texture.hpp"
#include "kernels/src/rgba8.hpp"

#if CUSCOPE_HAS_CUDA
#include <cuscope/cuda_texture.hpp>
#endif

namespace cuscope::viewer {
namespace {

class HostCanvas final : public Canvas {
public:
    unsigned paint(Extent size, cudaStream_t, const Painting& paint) override {
        if (size != texture_.size()) texture_.resize(size);
        pixels_.resize(size.count());
        paint(Target(pixels_.data(), size, Memory::host));
        texture_.upload(pixels_.data());
        return texture_.id();
    }

private:
    GlTexture texture_{TextureKind::flat, {}, Format::rgba8};
    std::vector<Rgba8> pixels_;
};

#if CUSCOPE_HAS_CUDA
class DeviceCanvas final : public Canvas {
public:
    explicit DeviceCanvas(Route route) : texture_({}, Format::rgba8, Access::overwrite, route) {}

    unsigned paint(Extent size, cudaStream_t stream, const Painting& paint) override {
        texture_.resize(size);
        texture_.cudaProcess([&](cudaArray_t array, cudaStream_t) { paint(array); }, stream);
        return texture_.id();
    }

private:
    CudaTexture texture_;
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
