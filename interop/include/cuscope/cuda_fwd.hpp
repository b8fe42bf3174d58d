#pragma once

// CUDA's handle types, as the toolkit declares them, so that no header of cuscope needs the toolkit.
using cudaStream_t = struct CUstream_st*;
using cudaArray_t = struct cudaArray*;  // NOLINT(readability-identifier-naming)
