/* cuscope for C, and for languages that call C, such as Rust, Julia and Fortran. docs/cpp.md has examples. */
#ifndef CUSCOPE_H
#define CUSCOPE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Shows an array in the viewer, as cuscope::show does. CUDA is asked where the memory is.
 *
 * type:    "bool", "u8" to "u64", "i8" to "i64", "f8e4m3", "f8e5m2", "f16", "bf16", "f32", "f64", "c64" or "c128".
 * shape:   `rank` lengths.
 * strides: `rank` distances in bytes, or NULL if the last axis is contiguous and there are no gaps.
 * axes:    what each axis is, as in "hwc", or NULL to go by the shape.
 * stream:  the cudaStream_t in which the array is made, or NULL.
 *
 * It gives NULL, or else says which argument is wrong. That text lasts until the thread's next call. */
const char* cuscope_show(const char* name, const void* data, const char* type, int rank, const int64_t* shape,
                         const int64_t* strides, const char* axes, void* stream);

/* Waits until the viewer has the newest frame of every name. It gives 1 if it has, and 0 if not. */
int cuscope_flush(int milliseconds);

#ifdef __cplusplus
}
#endif

#endif
