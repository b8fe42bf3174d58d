#pragma once

#include "kernels/src/summed_lines.cuh"

// The vectorized case of a reduced view, for every element type. `launchShrink` says which views it takes. A block
// makes a run of pixels in four rows. Each warp sums the source's rows under one of them, with vector loads, into a
// line in shared memory. Then each thread sums one pixel's part of every line.
namespace cuscope {

constexpr int shrinkThreads = lineCount * lanes;

struct ShrinkPlan {
    RowLayout layout;
    int run;         ///< Pixels of a row, at most one for each thread.
    int planeQuads;  ///< Of a line.
};

/// On a multiprocessor. Doubles, and sums that are weighted by alpha, need more registers than eight blocks would
/// leave.
template <class T, AlphaAt Where>
constexpr int fewestShrinkBlocks = std::is_same_v<Real<T>, double> ? 6
                                   : Where != AlphaAt::nowhere     ? 7
                                                                   : 8;

template <class T, AlphaAt Where>
__global__ void __launch_bounds__(shrinkThreads, fewestShrinkBlocks<T, Where>)
    shrinkKernel(const __grid_constant__ Painter<T> painter, const __grid_constant__ PixelWriter out,
                 const __grid_constant__ ShrinkPlan plan) {
    extern __shared__ float4 samples[];
    __shared__ bool isOnSource[lineCount];
    const SummedLines<T, Where> lines{painter, plan.layout, reinterpret_cast<Real<T>*>(samples), 4 * plan.planeQuads};

    const View& view = painter.view;
    const int interleaved = plan.layout.interleaved;
    const int thread = static_cast<int>(threadIdx.x);
    const int warp = thread / lanes;
    const int lane = thread % lanes;
    const std::int64_t firstPixel = std::int64_t{blockIdx.x} * plan.run;
    const std::int64_t firstRow = threadY() * lineCount;
    const auto pixels = static_cast<int>(std::min<std::int64_t>(plan.run, out.region.width - firstPixel));
    const auto rows = static_cast<int>(std::min<std::int64_t>(lineCount, out.region.height - firstRow));

    const auto [firstTexel, endTexel] = painter.columns.reach(firstPixel, pixels);
    const std::int64_t firstSample = firstTexel * interleaved & -4;
    const std::int64_t endOfQuads = view.size.x * interleaved & -4;
    const auto quads = static_cast<int>(std::min(endTexel * interleaved + 3, endOfQuads) - firstSample) / 4;

    Footprint y = warp < rows ? painter.rows.footprint(firstRow + warp) : Footprint{};
    for (float* weight : {&y.firstWeight, &y.innerWeight, &y.lastWeight}) *weight *= ColumnSums<T, Where>::gain;
    if (lane == 0) isOnSource[warp] = y.count != 0;
    const char* top = static_cast<const char*>(view.data) + y.first * view.strides.y;
    plan.layout.withReader<T>([&](const auto& quadAt) {
        if (y.count != 0) lines.fill(warp, quadAt, top + firstSample * quadAt.sampleStride, y, quads, lane);
    });
    const std::int64_t column = firstPixel + thread;
    const Footprint x = thread < pixels ? painter.columns.footprint(column) : Footprint{};
    __syncthreads();
    if (thread >= pixels) return;

    // The pixels over the end of a row that is no whole quad take the general way.
    if (x.count != 0 && (x.first + x.count) * interleaved > endOfQuads) {
#pragma unroll 1
        for (std::int64_t row = firstRow; row < firstRow + rows; ++row)
            out.store(column, row, painter.pixel(x, painter.rows.footprint(row)));
        return;
    }

    Rgba8 shaded[lineCount]{};
    if (x.count != 0) lines.shade(static_cast<int>(x.first * interleaved - firstSample), x, shaded);
#pragma unroll
    for (int row = 0; row < lineCount; ++row) {
        if (row < rows)
            out.store(column, firstRow + row, x.count != 0 && isOnSource[row] ? shaded[row] : painter.background);
    }
}

/// False if no line would fit shared memory.
template <class T, AlphaAt Where>
bool launchShrinkWith(const Painter<T>& painter, RowLayout layout, double zoom, const PixelWriter& out,
                      cudaStream_t stream) {
    const auto quadsFor = [&](int run) { return std::ceil((run / zoom + 2) * layout.interleaved / 4 + 0.75); };
    const auto lineBytesFor = [&](int run) { return layout.planes * quadsFor(run) * 4 * sizeof(Real<T>); };
    // The best run leaves few lanes idle, in its rounds of loads and in the warps that make its pixels.
    const auto costOf = [&](int run) {
        const double loads = Where == AlphaAt::fourthPlane
                                 ? std::ceil(quadsFor(run) / lanes)
                                 : layout.planes * std::ceil(quadsFor(run) / lanes / ColumnSums<T, Where>::quads);
        return (2 * loads + blocksFor(run, lanes) + 1) / run;
    };
    // Long lines leave too little of the cache for the loads in flight, but bytes need long runs to fill their lanes.
    const auto fits = [&](int run) {
        return lineBytesFor(run) <= (run <= lanes ? 8 : sizeof(T) == 1 ? 6.5 : 4.25) * 1024;
    };
    int run = 0;
    for (int longer = 4; longer <= shrinkThreads && fits(longer); ++longer) {
        if (run == 0 || costOf(longer) < costOf(run)) run = longer;
    }
    if (run == 0) return false;

    const ShrinkPlan plan{layout, run, static_cast<int>(quadsFor(run))};
    Launch shape = covering(out.region.width, blocksFor(out.region.height, lineCount), run);
    shape.block = shrinkThreads;
    shape.sharedBytes = lineCount * static_cast<std::size_t>(lineBytesFor(run));
    launch(shrinkKernel<T, Where>, shape, stream, painter, out, plan);
    return true;
}

/// False if the case does not fit.
template <class T>
bool launchShrink(const Painter<T>& painter, RowLayout layout, const Viewport& viewport, const PixelWriter& out,
                  cudaStream_t stream) {
    const double zoom = viewport.zoom;
    if (zoom > 0.999 || zoom * viewport.aspect < 1e-6) return false;
    // Reading such wide texels one channel after another would fetch each from memory again.
    if (std::abs(layout.sampleStride) > 8) return false;
    if (!painter.weighted) return launchShrinkWith<T, AlphaAt::nowhere>(painter, layout, zoom, out, stream);
    // The coverage of these is their alpha, so one sum serves as both. A float's is not.
    if constexpr (std::is_unsigned_v<T> && sizeof(T) <= 2) {
        if (layout.interleaved == 2)
            return launchShrinkWith<T, AlphaAt::secondSample>(painter, layout, zoom, out, stream);
        if (layout.interleaved == 4)
            return launchShrinkWith<T, AlphaAt::fourthSample>(painter, layout, zoom, out, stream);
        if (layout.planes == 4) return launchShrinkWith<T, AlphaAt::fourthPlane>(painter, layout, zoom, out, stream);
    }
    return false;
}

}  // namespace cuscope
