#pragma once

#include <cuscope/compare.hpp>
#include <cuscope/cuda_fwd.hpp>

#include <optional>
#include <vector>

#include "interop/src/tensor.hpp"
#include "kernels/src/measures.hpp"

// Computations on a whole tensor of any rank and strides, run where its memory is. It is valid and not empty.
// A position counts elements in C order. What returns a measure waits for the stream; what writes memory does not.

namespace cuscope {

/// Writes the elements to `out`, in the same memory, in their own type and in C order.
void pack(const Tensor& tensor, void* out, cudaStream_t stream);

/// Writes the elements over those of `to`, which has the same type, shape and memory, and any strides.
void copyInto(const Tensor& from, const Tensor& to, cudaStream_t stream);

/// Of a real tensor. Each of the at most four positions of `channelAxis` is measured apart. With none, all elements
/// count as channel 0.
Measures measure(const Tensor& tensor, std::optional<std::size_t> channelAxis, const HistogramRule& rule,
                 cudaStream_t stream);

/// Of a real tensor, for each position of one axis, however long it is.
std::vector<ChannelStatistics> statisticsAlong(const Tensor& tensor, std::size_t axis, cudaStream_t stream);

/// The values below which `percents.lo` and `percents.hi` percent of a real tensor's finite elements lie, to within a
/// hundredth of the distance between the two. Both are NaN if no element is finite, and they may be equal.
/// A percentile is the element of the nearest rank, so it is never drawn towards an outlier.
Range percentiles(const Tensor& tensor, Range percents, cudaStream_t stream);

/// The position of the first such element at or after `start`, going round. Either half makes a complex one odd.
std::optional<std::int64_t> find(const Tensor& tensor, Oddity oddity, std::int64_t start, cudaStream_t stream);

/// These two need tensors of one shape in one memory, of any two types. Where either is complex, the error is the
/// magnitude of the difference.
Difference difference(const Tensor& value, const Tensor& reference, cudaStream_t stream);
void writeError(const Tensor& value, const Tensor& reference, Metric metric, float* out, cudaStream_t stream,
                const Tolerance& tolerance = {});

/// Writes one real number for each complex element, in C order and in the type of its halves. The phase is in radians,
/// and the logarithm is to base 10, of the magnitude or of `smallest` if that is more. A NaN in either half gives a
/// NaN.
void writeComplexPart(const Tensor& tensor, ComplexPart part, double smallest, void* out, cudaStream_t stream);

}  // namespace cuscope
