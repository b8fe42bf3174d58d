#include "bench/picture.hpp"

#include "kernels/src/cuda_machine.cuh"

namespace cuscope::bench {
namespace {

struct Wave {
    float* vertices;
    std::int64_t side;
    float phase;

    __device__ void operator()(std::int64_t column, std::int64_t row, std::int64_t) const {
        float* vertex = vertices + 3 * (row * side + column);
        vertex[0] = 2 * static_cast<float>(column) / static_cast<float>(side - 1) - 1;
        vertex[1] = 2 * static_cast<float>(row) / static_cast<float>(side - 1) - 1;
        vertex[2] = 0.2f * sinf(5 * vertex[0] + phase) * cosf(4 * vertex[1]);
    }
};

struct GridFaces {
    int* faces;
    int side;

    __device__ void operator()(std::int64_t column, std::int64_t row, std::int64_t) const {
        const auto first = static_cast<int>(row * side + column);
        const int corners[] = {first, first + 1, first + side, first + 1, first + side + 1, first + side};
        for (int k = 0; k < 6; ++k) faces[6 * (row * (side - 1) + column) + k] = corners[k];
    }
};

}  // namespace

void writeWave(float* vertices, int side, float phase) {
    CudaMachine::forEach({side, side}, Wave{vertices, side, phase}, nullptr);
}

void writeGridFaces(int* faces, int side) {
    CudaMachine::forEach({side - 1, side - 1}, GridFaces{faces, side}, nullptr);
}

}  // namespace cuscope::bench
