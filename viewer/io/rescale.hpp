#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "viewer/io/read_options.hpp"

namespace cuscope::io {

/// value = stored * slope + intercept. Both are finite.
struct Rescale {
    double slope = 1;
    double intercept = 0;

    bool operator==(const Rescale&) const = default;
};

/// A run of packed integers, `f32` or `f64`.
struct SampleRun {
    Type type;
    std::int64_t count;
    std::shared_ptr<std::byte> data;
};

/// Applies each of `rescales` to its equal share of the samples, in place unless the type widens.
///
/// Integers stay integers under whole slopes and intercepts, and widen only if their values need it. Otherwise the
/// result is `f32`, or `f64` for a stored type that `f32` cannot hold.
///
/// A writer that stretches a mask over its type's range can store the ids only to within a step of the slope. With
/// `options.asLabels`, values that all lie so close to whole numbers become those numbers.
SampleRun rescaled(const SampleRun& stored, std::span<const Rescale> rescales, const ReadOptions& options);

}  // namespace cuscope::io
