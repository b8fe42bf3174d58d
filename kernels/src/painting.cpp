#include "kernels/src/painting.hpp"

#include "kernels/src/tensor_engine.hpp"

namespace cuscope {

double opaqueValueOf(Type type) {
    return dispatch(type, []<class T>(T) {
        if constexpr (std::is_integral_v<T>) return static_cast<double>(std::numeric_limits<T>::max());
        return 1.0;
    });
}

std::optional<Painting> asPlainImage(Painting painting) {
    View& view = painting.view;
    if (view.size.z != 1 || painting.grid.columns != 1 || painting.tileRanges != nullptr || painting.showsPeaks)
        return std::nullopt;
    if (!painting.channelOffsets) return painting;

    const auto [red, green, blue] = *painting.channelOffsets;
    if (green - red != blue - green) return std::nullopt;
    view.data = static_cast<const char*>(view.data) + red;
    view.strides.channel = green - red;
    painting.channelOffsets.reset();
    return painting;
}

void fitTileRanges(const Painting& painting, Range* out, cudaStream_t stream) {
    const View& view = painting.view;
    const TensorEngine& engine = tensorEngineFor(view.memory);
    const int colours = colourChannels(view, painting.display.alpha);
    engine.run(RangeClearing{out}, view.size.z, stream);

    // Channels at offsets of their own are not one tensor, so each takes a pass.
    const int passes = painting.channelOffsets ? colours : 1;
    for (int pass = 0; pass < passes; ++pass) {
        const Tensor tile = inStorageOrder({static_cast<const char*>(view.data) + painting.channelOffset(pass),
                                            view.type,
                                            {view.size.y, view.size.x, colours / passes},
                                            {view.strides.y, view.strides.x, view.strides.channel}});
        const Segments tiles(tile, view.size.z, elementCount(tile), view.strides.z, view.memory);
        engine.run(TileExtremes{tiles, painting.grid.columns, view.strides.z, painting.tileRowStride(), out}, stream);
    }
    engine.run(RangeClosing{out}, view.size.z, stream);
}

}  // namespace cuscope
