#pragma once

#include "interop/src/view_rules.hpp"
#include "kernels/src/quad.cuh"

namespace cuscope {

/// The tuned 1:1 case. A thread reads four texels as one vector load a channel, and stores 16 bytes.
template <class T, int Channels, bool Planar>
__global__ void convertKernel(const __grid_constant__ Painter<T> painter, const __grid_constant__ PixelWriter out) {
    const std::int64_t x = 4 * threadX();
    const std::int64_t y = threadY();
    if (x >= out.region.width || y >= out.region.height) return;
    const View& view = painter.view;
    const auto* first = static_cast<const char*>(view.address(x, y));
    if (x + 4 > out.region.width) {
#pragma unroll 1
        for (int i = 0; x + i < out.region.width; ++i) {
            out.store(x + i, y, painter.shade(painter.fetch(first + i * view.strides.x)));
        }
        return;
    }

    Quad<T> quads[Channels];
    for (int i = 0; i < Channels; ++i) {
        quads[i] = *reinterpret_cast<const Quad<T>*>(first + i * (Planar ? view.strides.channel : sizeof(Quad<T>)));
    }
    const auto pixel = [&](int texel) {
        const auto value = [&](int c) {
            const int i = Planar ? 4 * c + texel : Channels * texel + c;
            return quads[i / 4][i % 4];
        };
        typename Painter<T>::Texel t{value(0) - painter.levels.pivot};
        if constexpr (Channels >= 3) t = {t.r, value(1) - painter.levels.pivot, value(2) - painter.levels.pivot};
        if constexpr (Channels == 4) t.a = value(3);
        return painter.template shade<Channels>(t);
    };
    out.store(x, y, uint4{pixel(0), pixel(1), pixel(2), pixel(3)});
}

/// False if the case does not fit.
template <class T>
bool launchConvert(const Painter<T>& painter, const PixelWriter& out, cudaStream_t stream) {
    const View& view = painter.view;
    const bool whole = painter.columns.isIdentity() && painter.rows.isIdentity() && out.region.width <= view.size.x &&
                       out.region.height <= view.size.y;
    if (!whole || !out.takesQuads() || !Quad<T>::startsEachRowOf(view)) return false;

    void (*kernel)(Painter<T>, PixelWriter) = nullptr;
    if (hasPackedRows(view)) {
        if (view.channels == 1) kernel = convertKernel<T, 1, false>;
        if (view.channels == 3) kernel = convertKernel<T, 3, false>;
        if (view.channels == 4) kernel = convertKernel<T, 4, false>;
    } else if (Quad<T>::startsEachPlaneOf(view)) {
        if (view.channels == 3) kernel = convertKernel<T, 3, true>;
        if (view.channels == 4) kernel = convertKernel<T, 4, true>;
    }
    if (kernel == nullptr) return false;
    // A warp then covers two rows of an array's tiles, which it fills a fifth faster than one long row.
    launch(kernel, covering((out.region.width + 3) / 4, out.region.height, {16, 16}), stream, painter, out);
    return true;
}

}  // namespace cuscope
