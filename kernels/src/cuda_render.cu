#include "kernels/src/cuda_render.hpp"

#include "kernels/src/convert_kernel.cuh"
#include "kernels/src/shrink_kernel.cuh"
#include "kernels/src/tile_painter.hpp"

namespace cuscope {
namespace {

/// The general case of a plain image: any strides, at any zoom.
template <class T>
struct PaintingShader {
    Painter<T> painter;

    __device__ Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        return painter.pixel(painter.columns.footprint(x), painter.rows.footprint(y));
    }
};

template <class R>
struct TileShader {
    TilePainter<R> painter;

    __device__ Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        return painter.pixel(painter.column(x), painter.row(y));
    }
};

template <class T>
void paint(const Painting& painting, const PixelWriter& out, cudaStream_t stream) {
    const Painter<T> painter(painting);
    if constexpr (isTuned<T>) {
        if (launchConvert(painter, out, stream) || launchShrink(painter, painting, out, stream)) return;
    }
    launchShader(PaintingShader<T>{painter}, out, stream);
}

template <class R>
void paintTiles(const TilePainter<R>& painter, const PixelWriter& out, cudaStream_t stream) {
    launchShader(TileShader<R>{painter}, out, stream);
}

}  // namespace

void renderInCuda(const Painting& painting, const Target& target, cudaStream_t stream) {
    const std::optional<Painting> plain = asPlainImage(painting);
    withWriter(target, painting.region, stream, [&](const PixelWriter& out) {
        if (!plain) return withTilePainter(painting, [&](const auto& painter) { paintTiles(painter, out, stream); });
        dispatch(painting.view.type, [&](auto zero) {
            if constexpr (hasPainter<decltype(zero)>) paint<decltype(zero)>(*plain, out, stream);
        });
    });
}

}  // namespace cuscope
