#pragma once

#include "kernels/src/column_sums.cuh"

namespace cuscope {

/// One for each warp of a block.
constexpr int lineCount = 4;

/// A block's lines in shared memory. Each has the samples of one row of pixels, summed down their columns.
template <class T, AlphaAt Where>
struct SummedLines {
    using Columns = ColumnSums<T, Where>;
    using R = Real<T>;
    using Texel = typename Painter<T>::Texel;
    static constexpr bool takesPlanesAtOnce = Where == AlphaAt::fourthPlane;

    const Painter<T>& painter;
    RowLayout layout;
    R* samples;
    int planeLength;
    int lineLength = layout.planes * planeLength;
    R early = Columns::earlyPartOf(painter.levels.pivot);
    R earlyOfAlpha = Columns::earlyPartOf(0);

    /// A warp calls this. `left` is the line's first sample in the footprint's first row.
    template <class Reader>
    __device__ void fill(int line, const Reader& quadAt, const char* left, const Footprint& y, int quads,
                         int lane) const {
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
                R* into = samples + line * lineLength + plane * planeLength + 4 * quad;
#pragma unroll
                for (int k = 0; k < Columns::quads; ++k, into += takesPlanesAtOnce ? planeLength : 4 * lanes) {
                    if (k < wanted) columns.store(k, into);
                }
            }
        }
    }

    /// One pixel of each line, whose footprint begins at the sample `first`. One walk along it serves all the lines. A
    /// line that was not filled gives a pixel with no meaning.
    __device__ void shade(int first, const Footprint& x, Rgba8 (&pixels)[lineCount]) const {
        if constexpr (Columns::isWeighted) {
            shade<Where == AlphaAt::secondSample ? 2 : 4>(first, x, takesPlanesAtOnce, pixels);
        } else {
            dispatchChannels(painter.view.channels, [&]<int Channels>(std::integral_constant<int, Channels>) {
                shade<Channels>(first, x, Channels > 1 && layout.planes > 1, pixels);
            });
        }
    }

private:
    template <int Channels>
    __device__ void shade(int first, const Footprint& x, bool isPlanar, Rgba8 (&pixels)[lineCount]) const {
        R sums[lineCount][4]{};
        if (isPlanar) {
            sumAcross<Channels, true>(first, x, sums);
        } else {
            sumAcross<Channels, false>(first, x, sums);
        }
        Texel means[lineCount];
#pragma unroll
        for (int line = 0; line < lineCount; ++line) {
            const R* sum = sums[line];
            const R last = sum[Channels - 1] * Columns::loss;
            const R gain = Columns::isWeighted ? Columns::loss * __fdividef(1, last) : Columns::loss;
            const R late = painter.levels.pivot - early;
            means[line] = {sum[0] * gain - late, sum[1] * gain - late, sum[2] * gain - late, last + earlyOfAlpha};
        }
        shadeAll<Channels>(painter, means, pixels);
    }

    template <int Channels, bool Planar>
    __device__ void sumAcross(int first, const Footprint& x, R (&sums)[lineCount][4]) const {
        const int last = static_cast<int>(x.count) - 1;
        float weight = x.firstWeight;
#pragma unroll 1
        for (int i = 0; i <= last; ++i, weight = i == last ? x.lastWeight : x.innerWeight) {
#pragma unroll
            for (int line = 0; line < lineCount; ++line) {
                const R* texel = samples + line * lineLength + first + (Planar ? i : i * Channels);
                if constexpr (!Planar && Channels == 4 && std::is_same_v<R, float>) {
                    const float4 all = *reinterpret_cast<const float4*>(texel);
                    const float each[]{all.x, all.y, all.z, all.w};
                    for (int c = 0; c < 4; ++c) sums[line][c] += weight * each[c];
                } else {
#pragma unroll
                    for (int c = 0; c < Channels; ++c) sums[line][c] += weight * texel[Planar ? c * planeLength : c];
                }
            }
        }
    }
};

}  // namespace cuscope
