// Declares what nvcc builds in, so that clang-tidy can parse the kernels. No build uses this file.
#pragma once

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define CUSCOPE_SHARED __host__ __device__ inline
#define CUSCOPE_HOST_DEVICE CUSCOPE_SHARED

// To the linter, every function is callable from a kernel.
#pragma clang force_cuda_host_device begin

#include <cuda_runtime.h>

#include <cmath>
#include <cstring>

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;

void __threadfence();
int __syncthreads_or(int);
template <class T> T __shfl_down_sync(unsigned, T, int);
template <class T, class U> T atomicAdd(T*, U);
template <class T, class U> T atomicExch(T*, U);
unsigned atomicInc(unsigned*, unsigned);
template <class T, class... A> T tex1D(A...);
template <class T, class... A> T tex1Dfetch(A...);
template <class T, class... A> T tex2D(A...);
template <class T, class... A> T tex2DLayered(A...);
template <class T, class... A> T tex2DLod(A...);
template <class T, class... A> T tex3D(A...);
template <class T, class... A> T surf2Dread(A...);
template <class T, class... A> T surf3Dread(A...);
template <class T, class... A> T surf2DLayeredread(A...);
template <class... A> void surf2Dwrite(A...);
template <class... A> void surf3Dwrite(A...);
template <class... A> void surf2DLayeredwrite(A...);

extern "C" int cudaConfigureCall(dim3, dim3, std::size_t = 0, cudaStream_t = nullptr);
extern "C" int __cudaPushCallConfiguration(dim3, dim3, std::size_t = 0, cudaStream_t = nullptr);
