#pragma once

#include "kernels/src/launch.cuh"
#include "kernels/src/tile_painter.hpp"

namespace cuscope {

constexpr unsigned tileBlockWidth = 32;
constexpr unsigned tileBlockHeight = 8;

/// A block works out each footprint once, since finding a tile takes a division. It also copies the tone, whose knots
/// a kernel's parameters would serve to one thread at a time.
template <class R>
__global__ void __launch_bounds__(tileBlockWidth* tileBlockHeight, 3)
    tileKernel(const __grid_constant__ TilePainter<R> painter, const __grid_constant__ PixelWriter out) {
    __shared__ std::int64_t footprintBytes[(tileBlockWidth + tileBlockHeight) * sizeof(Footprint) / 8];
    __shared__ std::uint32_t toneWords[sizeof(Tone) / 4];
    auto* columns = reinterpret_cast<Footprint*>(footprintBytes);
    Footprint* rows = columns + tileBlockWidth;

    const std::int64_t x = threadX();
    const std::int64_t y = threadY();
    if (threadIdx.y == 0) columns[threadIdx.x] = painter.column(x);
    if (threadIdx.y == 1 && threadIdx.x < tileBlockHeight) rows[threadIdx.x] = painter.row(y - 1 + threadIdx.x);
    if (const unsigned word = threadIdx.x * tileBlockHeight + threadIdx.y; word < sizeof(Tone) / 4)
        toneWords[word] = reinterpret_cast<const std::uint32_t*>(&painter.tone())[word];
    __syncthreads();
    if (x >= out.region.width || y >= out.region.height) return;
    const Footprint column = columns[threadIdx.x];
    const Footprint row = rows[threadIdx.y];
    out.store(x, y, painter.pixel(column, row, *reinterpret_cast<const Tone*>(toneWords)));
}

template <class R>
void launchTiles(const TilePainter<R>& painter, const PixelWriter& out, cudaStream_t stream) {
    launch(tileKernel<R>, covering(out.region.width, out.region.height, {tileBlockWidth, tileBlockHeight}), stream,
           painter, out);
}

}  // namespace cuscope
