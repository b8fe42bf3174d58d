#pragma once

#include "interop/src/tensor_reading.hpp"
#include "viewer/io/decoded.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// It has no `storage`.
inline Decoded decodedOf(const TensorReading& read) {
    return {.kind = read.kind,
            .view = read.view,
            .items = read.items,
            .itemStride = read.itemStride,
            .alpha = usuallyHasAlpha(read.kind, read.view),
            .reading = read.text};
}

inline Decoded readArray(const Tensor& array, const ReadOptions& options) {
    return decodedOf(readTensor(array, options.kind, options.layout));
}

}  // namespace cuscope::io
