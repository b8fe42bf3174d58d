#include "kernels/src/cuda_machine.cuh"
#include "kernels/src/layer_engine_on.hpp"

namespace cuscope {

const LayerEngine& cudaLayerEngine() {
    static const LayerEngineOn<CudaMachine> engine;
    return engine;
}

}  // namespace cuscope
