// Shows the numbers from 0 up, from each kind of memory that a CUDA program has.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <thrust/device_vector.h>
#include <cuda/std/mdspan>
#include <cuscope/show.hpp>

#include <algorithm>
#include <numeric>

struct Particle {
    float mass;
    float3 position;
    float charge;
};

int main() {
    const std::size_t m = 3;
    const int n = 4;
    std::vector<float> numbers(60);
    std::iota(numbers.begin(), numbers.end(), 0.f);
    const thrust::device_vector<float> onDevice(numbers.begin(), numbers.end());
    const float* pointer = onDevice.data().get();

    cuscope::show("pointer", pointer, {m, n});
    cuscope::show("thrust", onDevice, {m, n});
    cuscope::show("float3", reinterpret_cast<const float3*>(pointer), {n});
    cuscope::show("column-major", cuscope::columnMajor(pointer, {m, n}));
    cuscope::show("mdspan",
                  cuda::std::mdspan<const float, cuda::std::dextents<int, 2>, cuda::std::layout_left>(pointer, m, n));
    cuscope::show("field", cuscope::field(reinterpret_cast<const Particle*>(pointer), {n}, &Particle::position));
    cuscope::show("half", thrust::device_vector<__half>(std::vector<__half>(numbers.begin(), numbers.end())), {m, n});
    cuscope::show("bfloat16", std::vector<__nv_bfloat16>(numbers.begin(), numbers.end()), {m, n});

    float* other = nullptr;
    cudaMallocManaged(&other, m * n * sizeof(float));
    std::copy_n(numbers.begin(), m * n, other);
    cuscope::show("managed", other, {m, n});
    cudaMallocHost(&other, m * n * sizeof(float));
    std::copy_n(numbers.begin(), m * n, other);
    cuscope::show("pinned", other, {m, n});

    const std::size_t row = n * sizeof(float);
    std::size_t pitch = 0;
    cudaMallocPitch(&other, &pitch, row, m);
    cudaMemcpy2D(other, pitch, pointer, row, row, m, cudaMemcpyDefault);
    cuscope::show("pitched", cuscope::pitched(other, {m, n}, pitch));

    cudaArray_t array = nullptr;
    const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMallocArray(&array, &format, n, m);
    cudaMemcpy2DToArray(array, 0, 0, pointer, row, row, m, cudaMemcpyDefault);
    cuscope::show("array", array);
    return cuscope::flush() && cudaGetLastError() == cudaSuccess ? 0 : 1;
}
