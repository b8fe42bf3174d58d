// Declares what nvcc builds in, so that clang-tidy can read the kernels as plain C++. No build uses this file.
#pragma once

#define __host__
#define __device__
#define __global__
#define __shared__
#define __forceinline__ inline
#define __noinline__
#define __grid_constant__
#define __launch_bounds__(...)

#include <cuda_runtime.h>

#include <cmath>
#include <cstring>

extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;

unsigned __byte_perm(unsigned, unsigned, unsigned);
unsigned __funnelshift_r(unsigned, unsigned, unsigned);
unsigned long long __umul64hi(unsigned long long, unsigned long long);
float __fmaf_ieee_rn(float, float, float);
float __fdividef(float, float);
void* __cvta_global_to_generic(size_t);
unsigned __float_as_uint(float);
void __syncwarp();
void __syncthreads();
int __syncthreads_or(int);
int __all_sync(unsigned, int);
void __threadfence();
void __threadfence_system();
double __longlong_as_double(long long);
template <class T> T __shfl_down_sync(unsigned, T, int);
template <class T, class U> T atomicAdd(T*, U);
template <class T, class U> T atomicExch(T*, U);
template <class T, class U> T atomicMax(T*, U);
template <class T, class U, class V> T atomicCAS(T*, U, V);
unsigned atomicInc(unsigned*, unsigned);
template <class T, class... A> T tex1D(A...);
template <class T, class... A> T tex1Dfetch(A...);
template <class T, class... A> T tex2D(A...);
template <class T, class... A> T tex2DLayered(A...);
template <class T, class... A> T tex2DLod(A...);
template <class T, class... A> T tex3D(A...);
template <class T, class... A> T surf2Dread(A...);
template <class T, class... A> T surf2DLayeredread(A...);
template <class T, class... A> T surf3Dread(A...);
template <class... A> void surf2Dwrite(A...);
template <class... A> void surf2DLayeredwrite(A...);
template <class... A> void surf3Dwrite(A...);
