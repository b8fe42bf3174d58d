#pragma once

#include <cuscope/cuda_array.hpp>

#include <cstdint>
#include <functional>

// How a view of any pitch gets into a CUDA array or a texture.
namespace cuscope {

/// Throws an InputError unless the shape's size, dimensions and levels agree. `noun` is "array" or "texture".
void validate(const ArrayShape& shape, const char* noun);

/// Throws an InputError that names what differs, unless `source` has these texels, with no gaps along x.
void requireTexels(const View& source, Extent size, Format format, const char* noun);

/// A part of a view that one pitched copy can take: its rows ascend, and its slices are whole rows apart.
struct Box {
    const void* data;
    Extent size;
    std::int64_t pitch;         ///< Bytes.
    std::int64_t rowsPerSlice;  ///< Counting those that the copy skips.
    std::int64_t y;             ///< Where the box is in the view. It spans all of x.
    std::int64_t z;
};

/// One box if the strides allow; else one for each slice, or for each row.
void forEachBox(const View& source, const std::function<void(const Box&)>& copy);

/// In stream order. A host view is free to change when this returns.
void fillArray(cudaArray_t array, const View& source, cudaStream_t stream);

}  // namespace cuscope
