#pragma once

#include <cuscope/cuda_fwd.hpp>
#include <cuscope/source_options.hpp>

#include <string>
#include <string_view>

#include "interop/src/tensor_reading.hpp"

namespace cuscope::live {

constexpr std::size_t longestName = 255;

/// The arguments of one call of `show`, read and checked. It owns no samples.
struct Frame {
    std::string name;
    TensorReading samples;
    std::optional<TensorReading> labels;
    std::optional<TensorReading> colours;

    /// Those that reading has not used up: it has no kind, layout, labels or colours.
    SourceOptions options;
};

/// Throws an InputError that says what would be accepted.
Frame readFrame(std::string_view name, const Samples& samples, const SourceOptions& options);

/// Throws an InputError unless the parts of a frame are valid and fit each other.
void validate(const Frame& frame);

/// Writes all the items of an array to `to`, in the same memory, packed and one after another.
void pack(const TensorReading& array, void* to, cudaStream_t stream);

}  // namespace cuscope::live
