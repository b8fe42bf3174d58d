#include "kernels/src/cuda_render.hpp"

#include "interop/src/view_rules.hpp"
#include "kernels/src/launch.cuh"
#include "kernels/src/painter.hpp"

namespace cuscope {
namespace {

/// The general case: any strides, at any zoom.
template <class T>
struct PaneShader {
    Painter<T> painter;

    __device__ Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        return painter.pixel(painter.columns.footprint(x), painter.rows.footprint(y));
    }
};

template <class T>
struct alignas(4 * sizeof(T)) Quad {
    T sample[4];
};

/// The tuned 1:1 case. A thread reads four texels as one vector load a channel, and stores 16 bytes.
template <class T, int Channels, bool Planar>
__global__ void convertKernel(const __grid_constant__ Painter<T> painter, const __grid_constant__ PixelWriter out) {
    const std::int64_t x = 4 * threadX();
    const std::int64_t y = threadY();
    if (x >= out.region.width || y >= out.region.height) return;
    const View& view = painter.view;
    const auto* first = static_cast<const char*>(view.address(x, y));
    if (x + 4 > out.region.width) {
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
            return static_cast<float>(quads[i / 4].sample[i % 4]);
        };
        typename Painter<T>::Texel t{value(0) - painter.pivot};
        if constexpr (Channels >= 3) t = {t.r, value(1) - painter.pivot, value(2) - painter.pivot};
        if constexpr (Channels == 4) t.a = value(3);
        return painter.shade(t, Channels == 1 ? 1 : 3);
    };
    out.store(x, y, uint4{pixel(0), pixel(1), pixel(2), pixel(3)});
}

template <class T>
constexpr bool isTuned = std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t> ||
                         std::is_same_v<T, Float16> || std::is_same_v<T, float>;

/// Null if no tuned case fits.
template <class T>
auto convertKernelFor(const Painter<T>& painter, const PixelWriter& out) -> void (*)(Painter<T>, PixelWriter) {
    const View& view = painter.view;
    const auto aligned = [](auto bytes) { return bytes % static_cast<decltype(bytes)>(sizeof(Quad<T>)) == 0; };
    if (!painter.columns.isIdentity() || !painter.rows.isIdentity() || out.region.width > view.size.x ||
        out.region.height > view.size.y || !out.takesQuads() || !aligned(reinterpret_cast<std::uintptr_t>(view.data)) ||
        !aligned(view.strides.y)) {
        return nullptr;
    }
    if (hasPackedRows(view)) {
        if (view.channels == 1) return convertKernel<T, 1, false>;
        if (view.channels == 3) return convertKernel<T, 3, false>;
        if (view.channels == 4) return convertKernel<T, 4, false>;
    }
    const bool planar = view.strides.x == sizeof(T) && aligned(view.strides.channel);
    return planar && view.channels == 3 ? convertKernel<T, 3, true> : nullptr;
}

template <class T>
void paint(const Painter<T>& painter, const PixelWriter& out, cudaStream_t stream) {
    if constexpr (isTuned<T>) {
        if (const auto kernel = convertKernelFor(painter, out)) {
            const dim3 block{32, 8};
            const dim3 grid = gridFor((out.region.width + 3) / 4, out.region.height, block);
            return launch(kernel, grid, block, stream, painter, out);
        }
    }
    launchShader(PaneShader<T>{painter}, out, stream);
}

}  // namespace

void renderInCuda(const Pane& pane, const Target& target, cudaStream_t stream) {
    dispatch(pane.view.type, [&](auto zero) {
        const Painter<decltype(zero)> painter(pane);
        withWriter(target, pane.region, stream, [&](const PixelWriter& out) { paint(painter, out, stream); });
    });
}

}  // namespace cuscope
