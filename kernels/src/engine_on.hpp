#pragma once

#include "interop/src/view_rules.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/tile_painter.hpp"

namespace cuscope {

template <class R>
struct ValuesTransform {
    TilePainter<R> painter;
    std::int64_t width;
    float* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t) const {
        painter.storeValues(x, y, width, out);
    }
};

/// The part of an engine that needs only a way to loop. A Machine is CpuMachine or CudaMachine.
template <class Machine>
class EngineOn : public Engine {
public:
    std::shared_ptr<void> allocate(std::int64_t bytes) const override { return Machine::allocate(bytes); }

    Array values(const Painting& painting, cudaStream_t stream) const override {
        const Extent size{painting.region.width, painting.region.height};
        const auto [array, out] = newArray<float>(Type::f32, size, painting.view.channels);
        withTilePainter(
            painting, [&, data = out](const auto& painter) { storeValues(painter, size, data, stream); }, false);
        return array;
    }

protected:
    template <class T>
    static std::pair<Array, T*> newArray(Type type, Extent size, int channels) {
        const std::shared_ptr<void> storage = Machine::allocate(size.count() * channels * sizeOf(type));
        return {{View::packed(storage.get(), type, size, channels, Machine::memory), storage},
                static_cast<T*>(storage.get())};
    }

private:
    template <class R>
    static void storeValues(const TilePainter<R>& painter, Extent size, float* out, cudaStream_t stream) {
        Machine::forEach(size, ValuesTransform<R>{painter, size.x, out}, stream);
    }
};

}  // namespace cuscope
