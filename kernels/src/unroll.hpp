#pragma once

// It goes before a loop that both machines run, and speaks only to the GPU's compiler.
#ifdef __CUDA_ARCH__
#define CUSCOPE_NO_UNROLL _Pragma("unroll 1")
#else
#define CUSCOPE_NO_UNROLL
#endif
