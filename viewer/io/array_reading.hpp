#pragma once

#include <cuscope/view.hpp>

#include <cstdint>
#include <vector>

#include "viewer/io/decoded.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// A tensor that someone else owns, as NumPy and PyTorch describe one.
struct Array {
    const void* data = nullptr;  ///< The element at index 0 of every axis.
    Type type = Type::u8;
    std::vector<std::int64_t> shape;
    std::vector<std::int64_t> strides;  ///< Bytes, signed, one for each axis.
    Memory memory = Memory::host;
};

/// Takes an array for an image, a volume or points, or for a batch of them, by its shape and by `options.kind` and
/// `options.layout`. The samples are never touched, so they may be on a device, and the result has no `storage`.
/// Its `reading` is like "(3, 300, 451) as CHW". Throws an InputError that says which shapes would do.
Decoded readArray(const Array& array, const ReadOptions& options);

}  // namespace cuscope::io
