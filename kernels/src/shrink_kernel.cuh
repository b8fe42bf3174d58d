#pragma once

#include "interop/src/view_rules.hpp"
#include "kernels/src/quad.cuh"

// The tuned case of a reduced view, for rows that are packed or planar. A block is one warp, and makes a run of pixels
// of a few rows, one row at a time: it sums the footprint's rows with vector loads into a line in shared memory, and
// then each thread sums its pixel's part of that line.
namespace cuscope {

constexpr int lanes = 32;

/// Narrow texels are bound by instructions, not by memory, so their blocks share their set-up among more rows.
template <class T, int Channels>
constexpr int rowsInBlock = sizeof(T) * Channels <= 4 ? 4 : 1;

/// Weighted sums down the columns of one load.
template <class T, int Count, int Channels, bool Weighted>
struct ColumnSums {
    /// A byte's bits are read as a subnormal float, 2^-149 times its value, which spares it a conversion.
    static constexpr bool subnormal = sizeof(T) == 1;
    static constexpr float gain = subnormal ? 0x1p110f : 1;
    static constexpr float loss = subnormal ? 0x1p39f : 1;

    __device__ static Footprint amplified(Footprint y) {
        for (float* weight : {&y.firstWeight, &y.innerWeight, &y.lastWeight}) *weight *= gain;
        return y;
    }

    /// The part of the pivot that is taken from each sample. The rest is taken from their mean.
    __device__ static float earlyPivot(float pivot) {
        if constexpr (std::is_same_v<T, std::uint16_t>) return rintf(clamped(pivot, 0.f, 65535.f));
        return subnormal ? 0 : pivot;
    }

    __device__ void add(const Quad<T, Count>& load, float rowWeight, float pivot) {
#pragma unroll
        for (int i = 0; i < Count; ++i) {
            // The floor gives a clear area a colour.
            const float weight = Weighted ? rowWeight * fmaxf(load[i | 3], 1e-10f) : rowWeight;
            const bool isFourth = Channels == 4 && i % 4 == 3;
            const float sample = Weighted && isFourth ? (subnormal ? 0x1p-149f : 1)
                                 : subnormal          ? floatFromBits(load.bits(i, 0))
                                                      : load.less(i, isFourth ? 0 : pivot);
            sums[i] = __fmaf_ieee_rn(weight, sample, sums[i]);
        }
    }

    /// `valid` of the samples are inside their row.
    __device__ ColumnSums(const char* top, std::int64_t pitch, const Footprint& y, int valid, float pivot) {
        constexpr int inFlight = 6;
        const auto rows = static_cast<int>(y.count);
        if (valid < Count) {
#pragma unroll 1
            for (int row = 0; row < rows; ++row, top += pitch)
                add(Quad<T, Count>::part(top, valid), y.weight(row), pivot);
            return;
        }
#pragma unroll 1
        for (int row = 0; row < rows; row += inFlight) {
            Quad<T, Count> loads[inFlight];
#pragma unroll
            for (int k = 0; k < inFlight; ++k, top += pitch) {
                if (row + k < rows) loads[k] = *reinterpret_cast<const Quad<T, Count>*>(top);
            }
#pragma unroll
            for (int k = 0; k < inFlight; ++k) {
                if (row + k >= rows) break;
                add(loads[k], y.weight(row + k), pivot);
            }
        }
    }

    alignas(16) float sums[Count] = {};
};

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

enum class Packing { packed, weighted, planar };

template <class T, int Count, int Channels, Packing How>
__global__ void __launch_bounds__(lanes, Count * sizeof(T) == 16 ? 24 : 32)
    shrinkKernel(const __grid_constant__ Painter<T> painter, const __grid_constant__ PixelWriter out, int run) {
    using Sums = ColumnSums<T, Count, Channels, How == Packing::weighted>;
    constexpr int rows = rowsInBlock<T, Channels>;
    constexpr int planes = How == Packing::planar ? Channels : 1;
    constexpr int interleaved = Channels / planes;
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
    const char* left = static_cast<const char*>(view.data) + firstSample * sizeof(T);

    const Footprint x = painter.columns.footprint(firstPixel + lane);
    const float* texels = reinterpret_cast<const float*>(line) + static_cast<int>(x.first * interleaved - firstSample);
    const bool hasPixel = lane < run && firstPixel + lane < out.region.width;
    const float early = Sums::earlyPivot(painter.pivot);
    const float late = painter.pivot - early;

#pragma unroll 1
    for (int row = 0; row < rowCount; ++row) {
        __syncwarp();
        const Footprint y = footprints[row];
        for (int i = Count * lane; i < planes * plane; i += Count * lanes) {
            const int channel = planes == 1 ? 0 : (i >= plane ? 1 : 0) + (i >= 2 * plane ? 1 : 0);
            const int sample = i - channel * plane;
            const char* top = left + y.first * view.strides.y + channel * view.strides.channel + sample * sizeof(T);
            reinterpret_cast<Sums*>(line)[i / Count] = Sums(top, view.strides.y, y, inRow - sample, early);
        }
        __syncwarp();
        if (!hasPixel) continue;

        Rgba8 pixel = painter.background;
        if (x.count != 0 && y.count != 0) {
            const float4 sum = sumAcross<Channels>(texels, planes == 1 ? 0 : plane, x);
            const float share = How == Packing::weighted ? 1 / sum.w : Sums::loss;
            pixel = painter.template shade<Channels>(
                {sum.x * share - late, sum.y * share - late, sum.z * share - late, sum.w * Sums::loss});
        }
        out.store(firstPixel + lane, firstRow + row, pixel);
    }
}

/// False if the line would not fit shared memory.
template <class T, int Count, int Channels, Packing How = Packing::packed>
bool launchShrinkOf(const Painter<T>& painter, double zoom, const PixelWriter& out, cudaStream_t stream) {
    constexpr int planes = How == Packing::planar ? Channels : 1;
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
    launch(shrinkKernel<T, Count, Channels, How>, shape, stream, painter, out, run);
    return true;
}

/// False if the case does not fit. A thread loads `Count` samples at a time.
template <int Count, class T>
bool launchShrink(const Painter<T>& painter, const Pane& pane, const PixelWriter& out, cudaStream_t stream) {
    const View& view = painter.view;
    const double zoom = pane.viewport.zoom;
    if (zoom > 0.999 || zoom * pane.viewport.aspect < 1e-6 || view.size.z != 1 || pane.grid.columns != 1 ||
        !Quad<T, Count>::startsEachRowOf(view)) {
        return false;
    }
    if (!hasPackedRows(view))
        return Quad<T, Count>::startsThreePlanesOf(view) &&
               launchShrinkOf<T, Count, 3, Packing::planar>(painter, zoom, out, stream);
    if (view.channels == 1) return launchShrinkOf<T, Count, 1>(painter, zoom, out, stream);
    if (view.channels == 3) return launchShrinkOf<T, Count, 3>(painter, zoom, out, stream);
    if (view.channels == 4 && !painter.weighted) return launchShrinkOf<T, Count, 4>(painter, zoom, out, stream);
    if constexpr (std::is_integral_v<T>) {
        // An integer's coverage is its alpha, so one sum serves as both.
        if (view.channels == 4) return launchShrinkOf<T, Count, 4, Packing::weighted>(painter, zoom, out, stream);
    }
    return false;
}

}  // namespace cuscope
