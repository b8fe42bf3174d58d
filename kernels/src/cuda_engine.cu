#include "kernels/src/convert_kernel.cuh"
#include "kernels/src/cpu_machine.hpp"
#include "kernels/src/cuda_machine.cuh"
#include "kernels/src/engine_on.hpp"
#include "kernels/src/shrink_kernel.cuh"
#include "kernels/src/tensor_kernels.hpp"
#include "kernels/src/tile_kernel.cuh"

namespace cuscope {
namespace {

/// The general case of a plain image: any strides, at any zoom.
template <class T>
struct PaintingShader {
    Painter<T> painter;

    __device__ Rgba8 operator()(std::int64_t x, std::int64_t y) const {
        return painter.pixel(painter.columns.footprint(x), painter.rows.footprint(y));
    }
};

template <class T>
void paint(const Painting& painting, const PixelWriter& out, cudaStream_t stream) {
    const Painter<T> painter(painting);
    if (const std::optional<RowLayout> layout = RowLayout::of<T>(painting.view)) {
        if (launchConvert(painter, *layout, out, stream)) return;
        if (launchShrink(painter, *layout, painting.viewport, out, stream)) return;
    }
    launchShader(PaintingShader<T>{painter}, out, stream);
}

class CudaEngine final : public EngineOn<CudaMachine> {
public:
    void render(const Painting& painting, const Target& target, cudaStream_t stream) const override {
        const std::optional<Painting> plain = asPlainImage(painting);
        withWriter(target, painting.region, stream, [&](const PixelWriter& out) {
            if (!plain)
                return withTilePainter(painting, [&](const auto& painter) { launchTiles(painter, out, stream); });
            dispatch(painting.view.type, [&](auto zero) { paint<decltype(zero)>(*plain, out, stream); });
        });
    }

    void render(const VideoDecoder& video, Extent size, const Target& target, cudaStream_t stream) const override {
        CudaMachine::shade(video, target, size, stream);
    }

    Array probe(const View& view, cudaStream_t stream) const override {
        const std::int64_t bytes = packedBytes(view);
        const std::shared_ptr<void> host = CpuMachine::allocate(bytes);
        if (isPacked(view)) {
            copyAndWait(host.get(), view.data, bytes, stream);
        } else {
            const bool fitsScratch = bytes <= static_cast<std::int64_t>(CudaScratch::resultBytes);
            const std::shared_ptr<void> large = fitsScratch ? nullptr : CudaMachine::allocate(bytes);
            void* packed = fitsScratch ? CudaScratch::current().result() : large.get();
            pack(tensorOf(view), packed, stream);
            copyAndWait(host.get(), packed, bytes, stream);
        }
        return {View::packed(host.get(), view.type, view.size, view.channels, Memory::host), host};
    }

    Array adopt(const Array& host, cudaStream_t stream) const override {
        const ByteSpan span = byteSpan(host.view);
        const std::shared_ptr<void> storage = CudaMachine::allocate(span.size);
        copyAndWait(storage.get(), static_cast<const char*>(host.view.data) + span.offset, span.size, stream);
        View view = host.view;
        view.data = static_cast<const char*>(storage.get()) - span.offset;
        view.memory = Memory::device;
        return {view, storage};
    }
};

}  // namespace

const Engine& cudaEngine() {
    static const CudaEngine engine;
    return engine;
}

}  // namespace cuscope
