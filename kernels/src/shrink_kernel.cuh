#pragma once

#include "interop/src/view_rules.hpp"
#include "kernels/src/quad.cuh"

// The tuned case of a reduced view, for packed rows. A block makes a run of pixels of one row: it sums the footprint's
// rows with vector loads into a line in shared memory, and then each thread sums its pixel's part of that line.
namespace cuscope {

constexpr int pixelsInRun = 128;

/// The weighted sum of four samples down a footprint. `valid` of them are inside their row.
template <class T, int Channels>
__device__ float4 sumDown(const Painter<T>& painter, const Footprint& y, const char* top, int valid) {
    constexpr int inFlight = 6;
    const auto rows = static_cast<int>(y.count);
    const std::int64_t pitch = painter.view.strides.y;
    float sum[4] = {};
    const auto add = [&](const Quad<T>& quad, int row) {
        float weight = y.weight(row);
        if constexpr (Channels == 4) {
            if (painter.weighted) weight *= painter.coverageOf(quad[3]);
            sum[3] += painter.weighted ? weight : weight * quad[3];
        }
        for (int i = 0; i < (Channels == 4 ? 3 : 4); ++i) sum[i] += weight * (quad[i] - painter.pivot);
    };

    if (valid < 4) {
#pragma unroll 1
        for (int row = 0; row < rows; ++row, top += pitch) {
            Quad<T> quad{};
            for (int i = 0; i < 3; ++i) {
                if (i < valid) quad.sample[i] = reinterpret_cast<const T*>(top)[i];
            }
            add(quad, row);
        }
    }
    for (int row = 0; valid >= 4 && row < rows; row += inFlight) {
        Quad<T> quads[inFlight];
#pragma unroll
        for (int k = 0; k < inFlight; ++k, top += pitch) {
            if (row + k < rows) quads[k] = *reinterpret_cast<const Quad<T>*>(top);
        }
#pragma unroll
        for (int k = 0; k < inFlight; ++k) {
            if (row + k < rows) add(quads[k], row + k);
        }
    }
    return {sum[0], sum[1], sum[2], sum[3]};
}

template <class T, int Channels>
__global__ void __launch_bounds__(pixelsInRun)
    shrinkKernel(const __grid_constant__ Painter<T> painter, const __grid_constant__ PixelWriter out) {
    extern __shared__ float4 line[];
    const View& view = painter.view;
    const std::int64_t row = threadY();
    if (row >= out.region.height) return;
    const Footprint y = painter.rows.footprint(row);
    const auto [firstTexel, endTexel] = painter.columns.reach(std::int64_t{blockIdx.x} * pixelsInRun, pixelsInRun);
    const std::int64_t firstSample = firstTexel * Channels / 4 * 4;
    const int samples =
        y.count == 0 || endTexel == firstTexel ? 0 : static_cast<int>(endTexel * Channels - firstSample);

    for (int i = 4 * static_cast<int>(threadIdx.x); i < samples; i += 4 * pixelsInRun) {
        const auto* top =
            static_cast<const char*>(view.data) + y.first * view.strides.y + (firstSample + i) * sizeof(T);
        const std::int64_t leftInRow = view.size.x * Channels - firstSample - i;
        line[i / 4] = sumDown<T, Channels>(painter, y, top, leftInRow < 4 ? static_cast<int>(leftInRow) : 4);
    }
    __syncthreads();
    if (threadX() >= out.region.width) return;
    const Footprint x = painter.columns.footprint(threadX());
    if (x.count == 0 || y.count == 0) return out.store(threadX(), row, painter.background);

    const float* texel = reinterpret_cast<const float*>(line) + static_cast<int>(x.first * Channels - firstSample);
    float sum[4] = {};
    for (int i = 0; i < static_cast<int>(x.count); ++i, texel += Channels) {
        const float weight = x.weight(i);
        for (int c = 0; c < Channels; ++c) sum[c] += weight * texel[c];
    }
    typename Painter<T>::Texel mean{sum[0], sum[1], sum[2], sum[3]};
    if constexpr (Channels == 4 && std::is_integral_v<T>) {
        // An integer's coverage is its alpha, so one sum serves as both.
        const float share = 1 / sum[3];
        if (painter.weighted)
            mean = {mean.r * share, mean.g * share, mean.b * share, sum[3] * std::numeric_limits<T>::max()};
    }
    out.store(threadX(), row, painter.template shade<Channels>(mean));
}

/// False if the case does not fit.
template <class T>
bool launchShrink(const Painter<T>& painter, const Pane& pane, const PixelWriter& out, cudaStream_t stream) {
    const View& view = painter.view;
    const double lineBytes = ((pixelsInRun / pane.viewport.zoom + 3) * view.channels + 8) * sizeof(float);
    if (pane.viewport.zoom > 0.999 || pane.viewport.zoom * pane.viewport.aspect < 1e-6 || lineBytes > 24 * 1024 ||
        view.size.z != 1 || pane.grid.columns != 1 || view.channels == 2 ||
        (painter.weighted && !std::is_integral_v<T>) || !hasPackedRows(view) || !Quad<T>::startsEachRowOf(view)) {
        return false;
    }
    const auto kernel = view.channels == 1   ? shrinkKernel<T, 1>
                        : view.channels == 3 ? shrinkKernel<T, 3>
                                             : shrinkKernel<T, 4>;
    Launch shape = covering(out.region.width, out.region.height, pixelsInRun);
    shape.sharedBytes = static_cast<std::size_t>(lineBytes);
    launch(kernel, shape, stream, painter, out);
    return true;
}

}  // namespace cuscope
