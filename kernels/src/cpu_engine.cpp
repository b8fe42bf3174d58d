#include "kernels/src/cpu_machine.hpp"
#include "kernels/src/cpu_render.hpp"
#include "kernels/src/engine_on.hpp"
#include "kernels/src/tensor_kernels.hpp"

namespace cuscope {
namespace {

class CpuEngine final : public EngineOn<CpuMachine> {
public:
    void render(const Painting& painting, const Target& target, cudaStream_t) const override {
        renderOnCpu(painting, target);
    }

    void render(const VideoDecoder& video, Extent size, const Target& target, cudaStream_t stream) const override {
        CpuMachine::shade(video, target, size, stream);
    }

    Array probe(const View& view, cudaStream_t stream) const override {
        const auto [array, out] = newArray<void>(view.type, view.size, view.channels);
        pack(tensorOf(view), out, stream);
        return array;
    }

    Array adopt(const Array& host, cudaStream_t) const override { return host; }
};

}  // namespace

const Engine& cpuEngine() {
    static const Engine& engine = *new CpuEngine;  // A recording is still written while static objects are destroyed.
    return engine;
}

}  // namespace cuscope
