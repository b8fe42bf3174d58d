#pragma once

#include "interop/src/view_rules.hpp"
#include "kernels/src/column_sums.cuh"

// The tuned case of a reduced view, for rows that are packed or planar. A block is one warp, and makes a run of pixels
// of a few rows, one row at a time: it sums the footprint's rows with vector loads into a line in shared memory, and
// then each thread sums its pixel's part of that line.
namespace cuscope {

constexpr int lanes = 32;

/// Narrow texels are bound by instructions, not by memory, so their blocks share their set-up among more rows.
template <class T, int Channels>
constexpr int rowsInBlock = sizeof(T) * Channels <= 4 ? 4 : 1;

/// A texel's channels are `plane` floats apart in the line, or next to each other if that is 0.
template <int Channels>
__device__ float4 sumAcross(const float* texels, int plane, const Footprint& x) {
    float4 sum{};
    const auto add = [&](int i, float weight) {
        const float* t = texels + (plane == 0 ? i * Channels : i);
        const int step = plane == 0 ? 1 : plane;
        const float4 texel = Channels == 4   ? *reinterpret_cast<const float4*>(t)
                             : Channels == 3 ? float4{t[0], t[step], t[2 * step], 0}
                                             : float4{t[0], 0, 0, 0};
        sum.x += weight * texel.x;
        if (Channels >= 3) sum.y += weight * texel.y, sum.z += weight * texel.z;
        if (Channels == 4) sum.w += weight * texel.w;
    };
    const int last = static_cast<int>(x.count) - 1;
    add(0, x.firstWeight);
#pragma unroll 1
    for (int i = 1; i < last; ++i) add(i, x.innerWeight);
    if (last > 0) add(last, x.lastWeight);
    return sum;
}

// The most blocks that a multiprocessor holds. Launch bounds may not ask for more.
#if __CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000 || \
    __CUDA_ARCH__ == 1030
constexpr int mostResidentBlocks = 32;
#elif __CUDA_ARCH__ >= 890
constexpr int mostResidentBlocks = 24;
#else
constexpr int mostResidentBlocks = 16;
#endif

template <class T, int Count, int Channels, Packing How, bool Weighted>
__global__ void __launch_bounds__(lanes, std::min(Count * sizeof(T) == 16 ? 24 : 32, mostResidentBlocks))
    shrinkKernel(const __grid_constant__ Painter<T> painter, const __grid_constant__ PixelWriter out, int run) {
    using Sums = ColumnSums<T, Count, Channels, How, Weighted>;
    constexpr int rows = rowsInBlock<T, Channels>;
    constexpr int planes = How == Packing::threePlanes ? Channels : 1;
    constexpr int interleaved = Channels / planes;
    constexpr int gathered = How == Packing::fourPlanes ? 4 : 1;
    extern __shared__ float4 line[];
    __shared__ std::int64_t footprintBytes[rows * sizeof(Footprint) / 8];
    auto* footprints = reinterpret_cast<Footprint*>(footprintBytes);

    const View& view = painter.view;
    const int lane = static_cast<int>(threadIdx.x);
    const std::int64_t firstRow = threadY() * rows;
    const auto rowCount = static_cast<int>(std::min<std::int64_t>(rows, out.region.height - firstRow));
    if (lane < rows) footprints[lane] = Sums::amplified(painter.rows.footprint(firstRow + lane));

    const std::int64_t firstPixel = std::int64_t{blockIdx.x} * run;
    const auto [firstTexel, endTexel] = painter.columns.reach(firstPixel, run);
    const std::int64_t firstSample = firstTexel * interleaved & -Count;
    const int samples = endTexel == firstTexel ? 0 : static_cast<int>(endTexel * interleaved - firstSample);
    const int plane = (samples + Count - 1) & -Count;
    const auto inRow = static_cast<int>(std::min<std::int64_t>(view.size.x * interleaved - firstSample, plane));
    const char* left = static_cast<const char*>(view.data) + firstSample / gathered * sizeof(T);

    const Footprint x = painter.columns.footprint(firstPixel + lane);
    const float* texels = reinterpret_cast<const float*>(line) + static_cast<int>(x.first * interleaved - firstSample);
    const bool hasPixel = lane < run && firstPixel + lane < out.region.width;
    const float early = Sums::earlyPivot(painter.levels.pivot);
    const float late = painter.levels.pivot - early;

#pragma unroll 1
    for (int row = 0; row < rowCount; ++row) {
        __syncwarp();
        const Footprint y = footprints[row];
        for (int i = Count * lane; i < planes * plane; i += Count * lanes) {
            const int channel = planes == 1 ? 0 : (i >= plane ? 1 : 0) + (i >= 2 * plane ? 1 : 0);
            const int sample = i - channel * plane;
            const char* top =
                left + y.first * view.strides.y + channel * view.strides.channel + sample / gathered * sizeof(T);
            reinterpret_cast<Sums*>(line)[i / Count] = Sums(top, view.strides, y, inRow - sample, early);
        }
        __syncwarp();
        if (!hasPixel) continue;

        Rgba8 pixel = painter.background;
        if (x.count != 0 && y.count != 0) {
            const float4 sum = sumAcross<Channels>(texels, planes == 1 ? 0 : plane, x);
            const float share = Weighted ? 1 / sum.w : Sums::loss;
            pixel = painter.template shade<Channels>(
                {sum.x * share - late, sum.y * share - late, sum.z * share - late, sum.w * Sums::loss});
        }
        out.store(firstPixel + lane, firstRow + row, pixel);
    }
}

/// False if the line would not fit shared memory.
template <class T, int Count, int Channels, Packing How, bool Weighted = false>
bool launchShrinkOf(const Painter<T>& painter, double zoom, const PixelWriter& out, cudaStream_t stream) {
    constexpr int planes = How == Packing::threePlanes ? Channels : 1;
    const auto loadsFor = [zoom](int pixels) {
        return planes * std::ceil((pixels / zoom + 2) * Channels / planes / Count + 1);
    };
    // A shorter run may save the warp a round of loads in which few lanes have work.
    const auto costOf = [&](int pixels) { return (std::ceil(loadsFor(pixels) / lanes) + 1) / pixels; };
    int run = lanes;
    for (int shorter = lanes - 1; shorter >= lanes / 2; --shorter) run = costOf(shorter) < costOf(run) ? shorter : run;

    const double lineBytes = loadsFor(run) * Count * sizeof(float);
    if (lineBytes > 8 * 1024) return false;
    Launch shape = covering(out.region.width, blocksFor(out.region.height, rowsInBlock<T, Channels>), run);
    shape.block = lanes;
    shape.sharedBytes = static_cast<std::size_t>(lineBytes);
    launch(shrinkKernel<T, Count, Channels, How, Weighted>, shape, stream, painter, out, run);
    return true;
}

/// An integer's coverage is its alpha, so one sum serves as both. A float's is not.
template <class T, int Count, Packing How>
bool launchShrinkOfFour(const Painter<T>& painter, double zoom, const PixelWriter& out, cudaStream_t stream) {
    if (!painter.weighted) return launchShrinkOf<T, Count, 4, How>(painter, zoom, out, stream);
    if constexpr (std::is_unsigned_v<T>) return launchShrinkOf<T, Count, 4, How, true>(painter, zoom, out, stream);
    return false;
}

/// False if the rows do not suit loads of `Count` samples.
template <int Count, class T>
bool launchShrinkBy(const Painter<T>& painter, double zoom, const PixelWriter& out, cudaStream_t stream) {
    const View& view = painter.view;
    if (view.channels == 3 && Quad<T, Count>::startsEachPlaneOf(view))
        return launchShrinkOf<T, Count, 3, Packing::threePlanes>(painter, zoom, out, stream);
    if (!hasPackedRows(view) || !Quad<T, Count>::startsEachRowOf(view)) return false;
    if (view.channels == 1) return launchShrinkOf<T, Count, 1, Packing::packed>(painter, zoom, out, stream);
    if (view.channels == 3) return launchShrinkOf<T, Count, 3, Packing::packed>(painter, zoom, out, stream);
    return view.channels == 4 && launchShrinkOfFour<T, Count, Packing::packed>(painter, zoom, out, stream);
}

/// False if the case does not fit.
template <class T>
bool launchShrink(const Painter<T>& painter, const Painting& painting, const PixelWriter& out, cudaStream_t stream) {
    const View& view = painter.view;
    const double zoom = painting.viewport.zoom;
    if (zoom > 0.999 || zoom * painting.viewport.aspect < 1e-6) return false;
    constexpr int perWord = Quad<T>::perWord;
    if (view.channels == 4 && Quad<T, perWord>::startsEachPlaneOf(view))
        return launchShrinkOfFour<T, 4 * perWord, Packing::fourPlanes>(painter, zoom, out, stream);
    if constexpr (sizeof(T) == 1) {
        if (launchShrinkBy<16>(painter, zoom, out, stream)) return true;
    }
    return launchShrinkBy<4>(painter, zoom, out, stream);
}

}  // namespace cuscope
