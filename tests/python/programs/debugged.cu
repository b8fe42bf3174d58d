#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/device_vector.h>

__device__ __noinline__ void stopInKernel(const float* any, float* out) {
    out[threadIdx.x] = 2 * any[threadIdx.x];  // In a function.
}

__global__ void fill(float* out, __half* halves, __nv_bfloat16* bfloats) {
    __shared__ float tile[4][8];
    extern __shared__ float sized[];
    const unsigned i = threadIdx.x;
    tile[i / 8][i % 8] = static_cast<float>(i);
    out[i] = sized[i] = static_cast<float>(100 + i);
    halves[i] = __float2half(static_cast<float>(i) / 2);
    bfloats[i] = __float2bfloat16(static_cast<float>(i) / 4);
    __syncthreads();
    stopInKernel(&tile[0][0], out);  // In the kernel.
}

void stop() {}

int main() {
    thrust::device_vector<float> vector(32);
    thrust::device_vector<__half> halves(32);
    thrust::device_vector<__nv_bfloat16> bfloats(32);
    float* pointer = vector.data().get();
    auto* points = reinterpret_cast<float3*>(pointer);
    auto* colours = reinterpret_cast<uchar4*>(pointer);
    float onHost[32] = {32};
    fill<<<1, 32, 32 * sizeof(float)>>>(pointer, halves.data().get(), bfloats.data().get());
    cudaDeviceSynchronize();
    stop();
}
