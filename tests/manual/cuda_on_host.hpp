// Just enough of CUDA to run the tutorial's program on a machine that has no GPU.
#pragma once

#include <cstdlib>
#include <cstring>

#define __global__

struct dim3 {
    dim3(int across = 0, int down = 0) : x(across), y(down) {}
    int x;
    int y;
};
inline dim3 blockDim, blockIdx, threadIdx;

inline void cudaMalloc(float** data, std::size_t bytes) { *data = static_cast<float*>(std::malloc(bytes)); }
constexpr int cudaMemcpyHostToDevice = 1;
inline void cudaMemcpy(void* to, const void* from, std::size_t bytes, int) { std::memcpy(to, from, bytes); }

template <class Kernel, class... Arguments>
void launchOnHost(dim3 grid, dim3 block, Kernel kernel, Arguments... arguments) {
    blockDim = block;
    for (int y = 0; y < grid.y * block.y; ++y) {
        for (int x = 0; x < grid.x * block.x; ++x) {
            blockIdx = {x / block.x, y / block.y};
            threadIdx = {x % block.x, y % block.y};
            kernel(arguments...);
        }
    }
}
