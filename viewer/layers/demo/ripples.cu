#include "kernels/src/cuda_machine.cuh"
#include "viewer/layers/demo/ripples.hpp"

namespace cuscope::viewer {

void fillRipplesInCuda(const Ripples& ripples, void* vertices, const Target& texture, cudaStream_t stream) {
    fillRipples<CudaMachine>(ripples, vertices, texture, stream);
}

}  // namespace cuscope::viewer
