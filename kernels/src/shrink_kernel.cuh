#pragma once

#include "kernels/src/summed_lines.cuh"

// The vectorized case of a reduced view, for every element type. `launchShrink` says which views it takes. A block
// makes a run of pixels in four rows. Each warp sums the source's rows under one of them, with vector loads, into a
// line in shared memory. Then each thread sums one pixel's part of every line.
namespace cuscope {

constexpr int shrinkThreads = lineCount * lanes;

struct ShrinkPlan {
    RowLayout layout;
    unsigned run;    ///< Pixels of a row, at most one for each thread.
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
    __shared__ __align__(16) int isOnSource[lineCount];  // One instruction reads all four.
    const SummedLines<T, Where> lines{painter, plan.layout, reinterpret_cast<Real<T>*>(samples), 4 * plan.planeQuads};

    const View& view = painter.view;
    const int interleaved = plan.layout.interleaved;
    const unsigned warp = threadIdx.x / lanes;
    const unsigned lane = threadIdx.x % lanes;
    const unsigned firstPixel = blockIdx.x * plan.run;
    const unsigned firstRow = (blockIdx.z * gridDim.y + blockIdx.y) * lineCount;
    const int rows = static_cast<int>(out.region.height - firstRow);

    const int firstSample = static_cast<int>(painter.columns.texelAt(firstPixel)) * interleaved & -4;
    const bool isBeforeSource = painter.columns.startOf(firstPixel + plan.run) <= 0;
    const int inRow = isBeforeSource ? 0 : static_cast<int>(view.size.x) * interleaved - firstSample;

    Footprint y = painter.rows.footprint(firstRow + warp);
    for (float* weight : {&y.firstWeight, &y.innerWeight, &y.lastWeight}) *weight *= Summands<T>::gain;
    const bool isFilled = static_cast<int>(y.count) != 0 && static_cast<int>(warp) < rows;
    if (lane == 0) isOnSource[warp] = isFilled;
    const char* top = static_cast<const char*>(view.data) + static_cast<unsigned>(y.first) * view.strides.y;
    if (isFilled) lines.fill(warp, top, firstSample, inRow, y, lane);
    const unsigned column = firstPixel + threadIdx.x;
    const Footprint x = painter.columns.footprint(column);
    __syncthreads();
    if (threadIdx.x >= plan.run || column >= static_cast<unsigned>(out.region.width)) return;

    const bool isInside = static_cast<int>(x.count) != 0;
    Rgba8 shaded[lineCount]{};
    if (isInside) lines.shade(static_cast<int>(x.first) * interleaved - firstSample, x, shaded);
#pragma unroll
    for (int row = 0; row < lineCount; ++row)
        shaded[row] = isInside && isOnSource[row] ? shaded[row] : painter.background;
    out.storeColumn(column, firstRow, shaded, rows);
}

/// False if no line would fit shared memory.
template <class T, AlphaAt Where>
bool launchShrinkWith(const Painter<T>& painter, RowLayout layout, double zoom, const PixelWriter& out,
                      cudaStream_t stream) {
    const auto quadsFor = [&](int run) { return std::ceil((run / zoom + 2) * layout.interleaved / 4 + 0.75); };
    const auto lineBytesFor = [&](int run) { return layout.planes * quadsFor(run) * 4 * sizeof(Real<T>); };
    // The best run leaves few lanes idle, in its rounds of loads and in the warps that make its pixels.
    const auto costOf = [&](int run) {
        const double loads =
            Where == AlphaAt::fourthPlane
                ? std::ceil(quadsFor(run) / lanes)
                : layout.planes * std::ceil(quadsFor(run) / lanes / ColumnSums<T, Where, AlignedQuads<T>>::quads);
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

    const ShrinkPlan plan{layout, static_cast<unsigned>(run), static_cast<int>(quadsFor(run))};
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
    // The kernel counts in 32 bits, which is much quicker.
    const Extent size = painter.view.size;
    if (std::max({size.x * layout.interleaved, size.y, out.region.width, out.region.height}) > 1 << 30) return false;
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
