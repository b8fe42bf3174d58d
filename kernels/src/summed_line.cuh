#pragma once

#include "kernels/src/column_sums.cuh"

namespace cuscope {

/// A pixel's footprint in a line.
struct LineFootprint {
    int first;  ///< A sample.
    int count;  ///< Texels. It is negative if one of them lies after the last whole quad of a row.
    float firstWeight;
    float innerWeight;
    float lastWeight;
};

/// `planeLength` is 0 if the channels are interleaved.
template <int Channels, class R>
__device__ void sumAcross(const R* texel, int planeLength, const LineFootprint& x, R (&sums)[4]) {
    const auto add = [&](int i, float weight) {
        if constexpr (Channels == 4 && std::is_same_v<R, float>) {
            if (planeLength == 0) {
                const float4 all = reinterpret_cast<const float4*>(texel)[i];
                const float samples[]{all.x, all.y, all.z, all.w};
                for (int c = 0; c < 4; ++c) sums[c] += weight * samples[c];
                return;
            }
        }
#pragma unroll
        for (int c = 0; c < Channels; ++c)
            sums[c] += weight * texel[planeLength == 0 ? i * Channels + c : c * planeLength + i];
    };
    const int last = x.count - 1;
    add(0, x.firstWeight);
    if (last > 0) add(last, x.lastWeight);
#pragma unroll 1
    for (int i = 1; i < last; i += 4) {
#pragma unroll
        for (int k = 0; k < 4; ++k) {
            if (k == 0 || i + k < last) add(i + k, x.innerWeight);
        }
    }
}

/// A warp's line in shared memory: one row of pixels' samples, summed down their columns.
template <class T, AlphaAt Where>
struct SummedLine {
    using Columns = ColumnSums<T, Where>;
    using R = Real<T>;
    static constexpr bool takesPlanesAtOnce = Where == AlphaAt::fourthPlane;

    const Painter<T>& painter;
    RowLayout layout;
    R* samples;
    int planeLength;
    R early = Columns::earlyPartOf(painter.levels.pivot);
    R earlyOfAlpha = Columns::earlyPartOf(0);

    /// `left` is the line's first sample in the footprint's first row.
    template <class Reader>
    __device__ void fill(const Reader& quadAt, const char* left, const Footprint& y, int quads, int lane) const {
        const Strides& strides = painter.view.strides;
        const int alphaChannel = !Columns::isWeighted && painter.alpha ? painter.view.channels - 1 : -1;
#pragma unroll 1
        for (int plane = 0; plane < (takesPlanesAtOnce ? 1 : layout.planes); ++plane, left += strides.channel) {
            R pivots[4];
#pragma unroll
            for (int i = 0; i < 4; ++i)
                pivots[i] = plane + (i & (layout.interleaved - 1)) == alphaChannel ? earlyOfAlpha : early;
#pragma unroll 1
            for (int quad = lane; quad < quads; quad += takesPlanesAtOnce ? lanes : lanes * Columns::quads) {
                const int wanted = takesPlanesAtOnce ? 4 : (quads - quad + lanes - 1) / lanes;
                const Columns columns(quadAt, left + 4 * quad * quadAt.sampleStride, strides, y, wanted, pivots);
                R* into = samples + plane * planeLength + 4 * quad;
#pragma unroll
                for (int k = 0; k < Columns::quads; ++k, into += takesPlanesAtOnce ? planeLength : 4 * lanes) {
                    if (k < wanted) columns.store(k, into);
                }
            }
        }
    }

    /// Calls `visit` with a function from a LineFootprint to its pixel, which is compiled for the view's layout.
    template <class Visit>
    __device__ void withShader(const Visit& visit) const {
        if constexpr (Columns::isWeighted) {
            constexpr int channels = Where == AlphaAt::secondSample ? 2 : 4;
            visit([&](const LineFootprint& x) { return pixel<channels>(x, takesPlanesAtOnce ? planeLength : 0); });
        } else {
            dispatchChannels(painter.view.channels, [&]<int Channels>(std::integral_constant<int, Channels>) {
                if (Channels == 1 || layout.planes == 1)
                    return visit([&](const LineFootprint& x) { return pixel<Channels>(x, 0); });
                __builtin_assume(planeLength != 0);
                visit([&](const LineFootprint& x) { return pixel<Channels>(x, planeLength); });
            });
        }
    }

    template <int Channels>
    __device__ Rgba8 pixel(const LineFootprint& x, int betweenPlanes) const {
        R sums[4]{};
        sumAcross<Channels>(samples + x.first, betweenPlanes, x, sums);
        const R last = sums[Channels - 1] * Columns::loss;
        const R gain = Columns::isWeighted ? Columns::loss * __fdividef(1, last) : Columns::loss;
        const R late = painter.levels.pivot - early;
        const typename Painter<T>::Texel mean[]{
            {sums[0] * gain - late, sums[1] * gain - late, sums[2] * gain - late, last + earlyOfAlpha}};
        return painter.template showsLinearly<Channels>(mean) ? painter.template shadeLinearly<Channels>(mean[0])
                                                              : painter.template shade<Channels>(mean[0]);
    }
};

}  // namespace cuscope
