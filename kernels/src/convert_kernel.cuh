#pragma once

#include "kernels/src/quad.cuh"

// The vectorized 1:1 case, for every element type and RowLayout. A thread takes four texels of a few rows. It loads
// one quad for each channel of a row, and stores 16 bytes.
namespace cuscope {

/// Narrow texels need several rows to keep enough bytes in flight, and to share the cost of a thread's set-up.
template <class T, int Channels>
constexpr int rowsInThread = std::clamp<int>(16 / (sizeof(T) * Channels), 1, 4);

template <class T, int Channels>
struct FourTexels {
    Quad<T> quads[Channels];

    template <bool Planar>
    __device__ void read(const Painter<T>& painter, typename Painter<T>::Texel (&texels)[4]) const {
#pragma unroll
        for (int texel = 0; texel < 4; ++texel) {
            texels[texel] = painter.template texelOf<Channels>([&](int channel) {
                const int i = Planar ? 4 * channel + texel : Channels * texel + channel;
                return quads[i / 4][i % 4];
            });
        }
    }
};

template <class T, int Channels>
__global__ void convertKernel(const __grid_constant__ Painter<T> painter, const __grid_constant__ PixelWriter out,
                              RowLayout layout) {
    constexpr int rows = rowsInThread<T, Channels>;
    const std::int64_t x = 4 * threadX();
    std::int64_t y = (threadY() - threadIdx.y) * rows + threadIdx.y;
    if (x >= out.region.width) return;
    const View& view = painter.view;

    if (x + 4 > out.region.width) {
#pragma unroll 1
        for (int i = 0; i < 4 * rows; ++i) {
            const std::int64_t column = x + i % 4;
            const std::int64_t row = y + i / 4 * blockDim.y;
            if (column >= out.region.width || row >= out.region.height) continue;
            out.store(column, row, painter.shade(painter.fetch(static_cast<const char*>(view.address(column, row)))));
        }
        return;
    }

    const bool planar = Channels > 1 && layout.planes > 1;
    FourTexels<T, Channels> loaded[rows];
    layout.withReader<T>([&](const auto& quadAt) {
        const std::int64_t step = planar ? view.strides.channel : sizeof(Quad<T>);
#pragma unroll
        for (int row = 0; row < rows; ++row) {
            const auto* first = static_cast<const char*>(view.address(x, y + row * blockDim.y));
            if (y + row * blockDim.y >= out.region.height) break;
#pragma unroll
            for (int c = 0; c < Channels; ++c) loaded[row].quads[c] = quadAt(first + c * step);
        }
    });

#pragma unroll 1
    for (int row = 0; row < rows && y < out.region.height; ++row, y += blockDim.y, shiftOut(loaded)) {
        typename Painter<T>::Texel texels[4];
        if (planar) {
            loaded[0].template read<true>(painter, texels);
        } else {
            loaded[0].template read<false>(painter, texels);
        }

        Rgba8 pixels[4]{};
        shadeAll<Channels>(painter, texels, pixels);
        out.store(x, y, uint4{pixels[0], pixels[1], pixels[2], pixels[3]});
    }
}

/// False if the case does not fit.
template <class T>
bool launchConvert(const Painter<T>& painter, RowLayout layout, const PixelWriter& out, cudaStream_t stream) {
    const View& view = painter.view;
    const bool whole = painter.columns.isIdentity() && painter.rows.isIdentity() && out.region.width <= view.size.x &&
                       out.region.height <= view.size.y;
    if (!whole || !out.takesQuads()) return false;
    dispatchChannels(view.channels, [&]<int Channels>(std::integral_constant<int, Channels>) {
        // A warp then covers two rows of an array's tiles, which it fills a fifth faster than one long row.
        const Launch shape =
            covering((out.region.width + 3) / 4, blocksFor(out.region.height, rowsInThread<T, Channels>), {16, 8});
        launch(convertKernel<T, Channels>, shape, stream, painter, out, layout);
    });
    return true;
}

}  // namespace cuscope
