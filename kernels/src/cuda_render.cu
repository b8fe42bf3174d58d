#include "kernels/src/cuda_render.hpp"

#include "kernels/src/convert_kernel.cuh"
#include "kernels/src/shrink_kernel.cuh"

namespace cuscope {
namespace {

/// The general case: any strides, at any zoom.
template <class T>
struct PaintingShader {
    Painter<T> painter;

    __device__ Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        return painter.pixel(painter.columns.footprint(x), painter.rows.footprint(y));
    }
};

template <class T>
void paint(const Painter<T>& painter, const Painting& painting, const PixelWriter& out, cudaStream_t stream) {
    if constexpr (isTuned<T>) {
        if (launchConvert(painter, out, stream) || launchShrink(painter, painting, out, stream)) return;
    }
    launchShader(PaintingShader<T>{painter}, out, stream);
}

}  // namespace

void renderInCuda(const Painting& painting, const Target& target, cudaStream_t stream) {
    dispatch(painting.view.type, [&](auto zero) {
        const Painter<decltype(zero)> painter(painting);
        withWriter(target, painting.region, stream,
                   [&](const PixelWriter& out) { paint(painter, painting, out, stream); });
    });
}

}  // namespace cuscope
