#include "kernels/src/cuda_machine.cuh"
#include "kernels/src/point_engine.hpp"

namespace cuscope {

const PointEngine& cudaPointEngine() {
    static const PointEngineOn<CudaMachine> engine;
    return engine;
}

}  // namespace cuscope
