#pragma once

#include "interop/src/tensor_reading.hpp"
#include "viewer/io/decoded.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// Reads a tensor by its shape and by `options.kind` and `options.layout`. The result has no `storage`.
inline Decoded readArray(const Tensor& array, const ReadOptions& options) {
    TensorReading read = readTensor(array, options.kind, options.layout);
    return {.kind = read.kind,
            .view = read.view,
            .items = read.items,
            .itemStride = read.itemStride,
            .alpha = usuallyHasAlpha(read.kind, read.view),
            .reading = std::move(read.text)};
}

}  // namespace cuscope::io
