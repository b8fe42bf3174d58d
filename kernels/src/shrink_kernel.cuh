#pragma once

#include "kernels/src/summed_line.cuh"

// The vectorized case of a reduced view, for every element type and layout. A block makes a run of pixels of a
// few rows, and each of its warps one row at a time. The warp sums the footprint's rows with vector loads into a line
// in shared memory, and then each of its threads sums its pixels' parts of that line.
namespace cuscope {

constexpr int shrinkWarps = 4;
constexpr int shrinkThreads = shrinkWarps * lanes;
constexpr int shrinkRows = 2 * shrinkWarps;

struct ShrinkPlan {
    RowLayout layout;
    int run;         ///< Pixels of a row, at most one for each thread.
    int planeQuads;  ///< Of a line.
};

/// On a multiprocessor. Bytes and doubles need more registers than eight blocks would leave.
template <class T>
constexpr int fewestShrinkBlocks = sizeof(T) == 1 || std::is_same_v<Real<T>, double> ? 6 : 8;

template <class T, AlphaAt Where>
__global__ void __launch_bounds__(shrinkThreads, fewestShrinkBlocks<T>)
    shrinkKernel(const __grid_constant__ Painter<T> painter, const __grid_constant__ PixelWriter out,
                 const __grid_constant__ ShrinkPlan plan) {
    extern __shared__ float4 lines[];
    __shared__ LineFootprint inLine[shrinkThreads];
    __shared__ std::int64_t footprintBytes[shrinkRows * sizeof(Footprint) / 8];
    auto* footprints = reinterpret_cast<Footprint*>(footprintBytes);

    const View& view = painter.view;
    const int interleaved = plan.layout.interleaved;
    const int thread = static_cast<int>(threadIdx.x);
    const int warp = thread / lanes;
    const int lane = thread % lanes;
    const std::int64_t firstPixel = std::int64_t{blockIdx.x} * plan.run;
    const std::int64_t firstRow = threadY() * shrinkRows;
    const auto pixels = static_cast<int>(std::min<std::int64_t>(plan.run, out.region.width - firstPixel));
    const auto rows = static_cast<int>(std::min<std::int64_t>(shrinkRows, out.region.height - firstRow));

    // The block works out each footprint once.
    const auto [firstTexel, endTexel] = painter.columns.reach(firstPixel, pixels);
    const std::int64_t firstSample = firstTexel * interleaved & -4;
    const std::int64_t endOfQuads = view.size.x * interleaved & -4;
    const auto quads = static_cast<int>(std::min(endTexel * interleaved + 3, endOfQuads) - firstSample) / 4;
    if (thread < pixels) {
        const Footprint x = painter.columns.footprint(firstPixel + thread);
        const bool isInLine = x.count == 0 || (x.first + x.count) * interleaved <= endOfQuads;
        inLine[thread] = {static_cast<int>(x.first * interleaved - firstSample),
                          isInLine ? static_cast<int>(x.count) : -1, x.firstWeight, x.innerWeight, x.lastWeight};
    }
    if (const int row = shrinkThreads - 1 - thread; row < rows) {
        Footprint y = painter.rows.footprint(firstRow + row);
        for (float* weight : {&y.firstWeight, &y.innerWeight, &y.lastWeight}) *weight *= ColumnSums<T, Where>::gain;
        footprints[row] = y;
    }
    __syncthreads();

    const int planeLength = 4 * plan.planeQuads;
    const SummedLine<T, Where> line{
        painter, plan.layout, reinterpret_cast<Real<T>*>(lines) + warp * plan.layout.planes * planeLength, planeLength};
#pragma unroll 1
    for (int row = warp; row < rows; row += shrinkWarps) {
        const Footprint y = footprints[row];
        const char* top = static_cast<const char*>(view.data) + y.first * view.strides.y;
        plan.layout.withReader<T>([&](const auto& quadAt) {
            if (y.count != 0) line.fill(quadAt, top + firstSample * quadAt.sampleStride, y, quads, lane);
        });
        __syncwarp();
        line.withShader([&](const auto& shader) {
#pragma unroll 1
            for (int i = lane; i < pixels; i += lanes) {
                const LineFootprint x = inLine[i];
                out.store(firstPixel + i, firstRow + row, x.count > 0 && y.count != 0 ? shader(x) : painter.background);
            }
        });
        __syncwarp();
    }

    // The pixels over the end of a row that is no whole quad take the general way.
    if (endTexel * interleaved <= endOfQuads) return;
    __syncthreads();
    if (thread >= pixels || inLine[thread].count >= 0) return;
#pragma unroll 1
    for (std::int64_t y = firstRow; y < firstRow + rows; ++y) {
        out.store(firstPixel + thread, y,
                  painter.pixel(painter.columns.footprint(firstPixel + thread), painter.rows.footprint(y)));
    }
}

/// False if no line would fit shared memory.
template <class T, AlphaAt Where>
bool launchShrinkWith(const Painter<T>& painter, RowLayout layout, double zoom, const PixelWriter& out,
                      cudaStream_t stream) {
    const auto quadsFor = [&](int run) { return std::ceil((run / zoom + 2) * layout.interleaved / 4 + 0.75); };
    const auto lineBytesFor = [&](int run) { return layout.planes * quadsFor(run) * 4 * sizeof(Real<T>); };
    // The best run leaves few lanes idle, in its rounds of loads and in its rounds of pixels.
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
    Launch shape = covering(out.region.width, blocksFor(out.region.height, shrinkRows), run);
    shape.block = shrinkThreads;
    shape.sharedBytes = shrinkWarps * static_cast<std::size_t>(lineBytesFor(run));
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
