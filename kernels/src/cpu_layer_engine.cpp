#include "kernels/src/cpu_machine.hpp"
#include "kernels/src/engine.hpp"
#include "kernels/src/layer_engine_on.hpp"

namespace cuscope {

const LayerEngine& layerEngineFor(Memory memory) {
    engineFor(memory);  // Throws if this build has none.
#if CUSCOPE_HAS_CUDA
    if (memory == Memory::device) return cudaLayerEngine();
#endif
    static const LayerEngineOn<CpuMachine> engine;
    return engine;
}

}  // namespace cuscope
