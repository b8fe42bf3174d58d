#pragma once

#include "kernels/src/quad_readers.cuh"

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

/// Reads four texels of each row, of which `texelsLeft` remain from `rowAt(row)` on.
template <class T, int Channels, int Rows, class RowAt>
__device__ void loadRows(FourTexels<T, Channels> (&rows)[Rows], const RowAt& rowAt, int texelsLeft, RowLayout layout,
                         std::int64_t planeStride) {
    const bool planar = Channels > 1 && layout.planes > 1;
    const int inRow = planar ? texelsLeft : Channels * texelsLeft;
    const auto loadWide = [&]<class Reader>(const Reader& reader, std::int64_t planeStep, int quadStep) {
        typename Reader::Loaded loads[Rows * Channels];
        const auto startOf = [&](int i) { return rowAt(i / Channels) + i % Channels * planeStep; };
#pragma unroll
        for (int i = 0; i < Rows * Channels; ++i) loads[i] = reader.load(startOf(i), i % Channels * quadStep, inRow);
#pragma unroll
        for (int i = 0; i < Rows * Channels; ++i)
            rows[i / Channels].quads[i % Channels] = reader.quadOf(loads[i], lowBitsOf(startOf(i)));
    };
    if (layout.wideQuadsIn(inRow) >= (planar ? 1 : Channels)) {
        return layout.withWideReader<T>([&](const auto& reader) {
            if (planar) return loadWide(reader, planeStride, 0);
            loadWide(reader, 0, 1);
        });
    }

    // With all its rows in flight, this rare case would take registers from the usual one.
    const StridedQuads<T> reader{layout.sampleStride};
#pragma unroll 1
    for (int row = 0; row < Rows; ++row) {
        shiftOut(rows);
#pragma unroll
        for (int c = 0; c < Channels; ++c) {
            const char* first = rowAt(row) + c * (planar ? planeStride : std::int64_t{sizeof(Quad<T>)});
            rows[Rows - 1].quads[c] = reader.quadOf(reader.load(first, 0, planar ? inRow : inRow - 4 * c), 0);
        }
    }
}

template <class T, int Channels>
__global__ void convertKernel(const __grid_constant__ Painter<T> painter, const __grid_constant__ PixelWriter out,
                              RowLayout layout) {
    constexpr int rows = rowsInThread<T, Channels>;
    const std::int64_t x = 4 * threadX();
    std::int64_t y = (threadY() - threadIdx.y) * rows + threadIdx.y;
    if (x >= out.region.width || y >= out.region.height) return;
    const View& view = painter.view;

    // No reader reaches further than eight texels. In place of a row past the last, the first is read again.
    const auto texelsLeft = static_cast<int>(std::min<std::int64_t>(out.region.width - x, 8));
    const auto rowAt = [&](int row) {
        const unsigned down = row * blockDim.y;
        return static_cast<const char*>(view.address(x, y)) +
               (y + down < out.region.height ? down * view.strides.y : 0);
    };
    FourTexels<T, Channels> loaded[rows];
    loadRows(loaded, rowAt, texelsLeft, layout, view.strides.channel);

#pragma unroll 1
    for (int row = 0; row < rows && y < out.region.height; ++row, y += blockDim.y, shiftOut(loaded)) {
        typename Painter<T>::Texel texels[4];
        if (Channels > 1 && layout.planes > 1) {
            loaded[0].template read<true>(painter, texels);
        } else {
            loaded[0].template read<false>(painter, texels);
        }

        Rgba8 pixels[4]{};
        shadeAll<Channels>(painter, texels, pixels);
        if (texelsLeft >= 4) {
            out.store(x, y, uint4{pixels[0], pixels[1], pixels[2], pixels[3]});
        } else {
#pragma unroll 1
            for (int i = 0; i < texelsLeft; ++i, shiftOut(pixels)) out.store(x + i, y, pixels[0]);
        }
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
