#pragma once

#include <optional>

#include "kernels/src/mismatches.hpp"

namespace cuscope {

/// A result and what it should be: valid tensors of one shape in one memory, with a tolerance.
/// All that reads elements waits for the stream.
struct ComparedPair {
    Tensor actual;
    Tensor expected;
    Tolerance tolerance;
    cudaStream_t stream = nullptr;

    const Index& shape() const { return actual.shape; }

    /// `length` positions of one axis, from `first` on and `step` apart.
    ComparedPair narrowed(std::size_t axis, std::int64_t first, std::int64_t length, std::int64_t step = 1) const;

    /// At most `length` positions of one axis, among them `position`.
    ComparedPair around(std::size_t axis, std::int64_t position, std::int64_t length) const;

    Mismatches mismatches() const;

    /// The positions of the wrong elements, for a few elements along one axis.
    Index wrongAlong(std::size_t axis) const;

    /// The wrong element with the largest absolute error, or the one that follows `after` in that order.
    std::optional<PlacedError> nextWorst(const std::optional<PlacedError>& after) const;
};

/// One answer for each pair, after one wait. The pairs have the same types, tolerance and stream.
std::vector<bool> areFirstElementsClose(const std::vector<ComparedPair>& pairs);

/// The axes that are called rows and columns.
struct MatrixAxes {
    std::size_t rows;
    std::size_t columns;
};

/// By default the last two axes are the rows and the columns.
Verdict verdictOn(const ComparedPair& pair, std::optional<MatrixAxes> matrix = {});

/// Throws an InputError unless both numbers are finite and not negative.
void validate(const Tolerance& tolerance);

}  // namespace cuscope
