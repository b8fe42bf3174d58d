#pragma once

#include "kernels/src/column_sums.cuh"

namespace cuscope {

/// One for each warp of a block.
constexpr int lineCount = 4;

/// A block's lines in shared memory. Each has the samples of one row of pixels, summed down their columns.
template <class T, AlphaAt Where>
struct SummedLines {
    using R = Real<T>;
    using Texel = typename Painter<T>::Texel;
    static constexpr bool isWeighted = Where != AlphaAt::nowhere;
    static constexpr bool takesPlanesAtOnce = Where == AlphaAt::fourthPlane;

    const Painter<T>& painter;
    RowLayout layout;
    R* samples;
    int planeLength;
    int lineLength = layout.planes * planeLength;
    R early = Summands<T>::earlyPartOf(painter.levels.pivot);
    R earlyOfAlpha = Summands<T>::earlyPartOf(0);

    /// A warp calls this. `top` is the footprint's first row, which has `inRow` samples from `first` on.
    __device__ void fill(int line, const char* top, std::int64_t first, int inRow, const Footprint& y, int lane) const {
        const auto fillWith = [&](const auto& reader, int begin, int end) {
            if (begin < end) fill(line, reader, top + first * reader.sampleStride, inRow, y, begin + lane, end);
        };
        const int wide = std::min(layout.wideQuadsIn(inRow), planeLength >> 2);
        // This comes first, so that no register is kept for it during the usual case.
        fillWith(StridedQuads<T>{layout.sampleStride}, wide, std::min(inRow + 3, planeLength) >> 2);
        layout.withWideReader<T>([&](const auto& reader) { fillWith(reader, 0, wide); });
    }

    /// One pixel of each line, whose footprint begins at the sample `first`. One walk along it serves all the lines. A
    /// line that was not filled gives a pixel with no meaning.
    __device__ void shade(int first, const Footprint& x, Rgba8 (&pixels)[lineCount]) const {
        if constexpr (isWeighted) {
            shade<Where == AlphaAt::secondSample ? 2 : 4>(first, x, takesPlanesAtOnce, pixels);
        } else {
            dispatchChannels(painter.view.channels, [&]<int Channels>(std::integral_constant<int, Channels>) {
                shade<Channels>(first, x, Channels > 1 && layout.planes > 1, pixels);
            });
        }
    }

private:
    template <class Reader>
    __device__ void fill(int line, const Reader& reader, const char* left, int inRow, const Footprint& y, int firstQuad,
                         int endQuad) const {
        using Columns = ColumnSums<T, Where, Reader>;
        const Strides& strides = painter.view.strides;
        const int alphaChannel = !isWeighted && painter.alpha ? painter.view.channels - 1 : -1;
        R* plane = samples + line * lineLength;
#pragma unroll 1
        for (int p = 0; p < (takesPlanesAtOnce ? 1 : layout.planes);
             ++p, left += strides.channel, plane += planeLength) {
            R pivots[4];
#pragma unroll
            for (int i = 0; i < 4; ++i)
                pivots[i] = p + (i & (layout.interleaved - 1)) == alphaChannel ? earlyOfAlpha : early;
#pragma unroll 1
            for (int quad = firstQuad; quad < endQuad; quad += takesPlanesAtOnce ? lanes : lanes * Columns::quads) {
                const int wanted = takesPlanesAtOnce ? 4 : (endQuad - quad + lanes - 1) / lanes;
                const Columns columns(reader, left + 4 * quad * reader.sampleStride, inRow - 4 * quad, strides, y,
                                      wanted, pivots);
                R* into = plane + 4 * quad;
#pragma unroll
                for (int k = 0; k < Columns::quads; ++k, into += takesPlanesAtOnce ? planeLength : 4 * lanes) {
                    // NOLINTNEXTLINE(misc-redundant-expression): the first test spares the first quad the second.
                    if (k == 0 || k < wanted) columns.store(k, into);
                }
            }
        }
    }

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
            const R last = sum[Channels - 1] * Summands<T>::loss;
            const R gain = isWeighted ? Summands<T>::loss * __fdividef(1, last) : Summands<T>::loss;
            const R late = painter.levels.pivot - early;
            means[line] = {sum[0] * gain - late, sum[1] * gain - late, sum[2] * gain - late, last + earlyOfAlpha};
        }
        shadeAll<Channels>(painter, means, pixels);
    }

    template <int Channels, bool Planar>
    __device__ void sumAcross(int first, const Footprint& x, R (&sums)[lineCount][4]) const {
        constexpr int step = Planar ? 1 : Channels;
        const int last = first + step * (static_cast<int>(x.count) - 1);
        float weight = x.firstWeight;
#pragma unroll 1
        for (int at = first;; at += step, weight = at == last ? x.lastWeight : x.innerWeight) {
#pragma unroll
            for (int line = 0; line < lineCount; ++line) {
                const R* texel = samples + line * lineLength + at;
                if constexpr (!Planar && Channels == 4 && std::is_same_v<R, float>) {
                    const float4 all = *reinterpret_cast<const float4*>(texel);
                    const float each[]{all.x, all.y, all.z, all.w};
                    for (int c = 0; c < 4; ++c) sums[line][c] += weight * each[c];
                } else {
#pragma unroll
                    for (int c = 0; c < Channels; ++c) sums[line][c] += weight * texel[Planar ? c * planeLength : c];
                }
            }
            if (at == last) return;
        }
    }
};

}  // namespace cuscope
