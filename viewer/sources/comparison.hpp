#pragma once

#include <string>

#include "kernels/src/compared_pair.hpp"
#include "viewer/sources/frame.hpp"

namespace cuscope::viewer {

/// A frame against a reference, over all their elements, with values compared as they are.
class Comparison {
public:
    /// Throws an InputError if their sizes, channel counts or places in the patient differ. A `tolerance` takes the
    /// place of the one that the value came with.
    Comparison(const FramePtr& value, const FramePtr& reference, cudaStream_t stream,
               const std::optional<Tolerance>& tolerance = {});

    /// The reference in the value's shape, with each element where the value has it.
    const FramePtr& reference() const { return aligned_; }

    const Difference& difference() const { return difference_; }

    /// With none given, it lets through only what is the same.
    Tolerance tolerance() const { return tolerance_.value_or(Tolerance{.equalNan = true}); }

    /// Set if a tolerance was given.
    const std::optional<Verdict>& verdict() const { return verdict_; }

    /// The wrong element with the largest finite error, or else the first. Set if the verdict finds one.
    const std::optional<Index>& worst() const { return worst_; }

    /// Both as the value is stored, with the tolerance.
    ComparedPair pair(cudaStream_t stream) const { return {value_.tensor, reference_.tensor, tolerance(), stream}; }

    /// The top of the reference's nominal range, or its width if that is not above zero.
    double peak() const;

    /// Where and how the two differ by more than `limit`, or in what is not finite. Empty if they do not.
    std::string excessOver(double limit, cudaStream_t stream) const;

    /// A warning if the two may be in different orders or on different scales, or else empty.
    const std::string& caution() const { return caution_; }

    /// The error of each element, as a frame of the value's shape. That of a cloud is a matrix.
    FramePtr error(Metric metric, cudaStream_t stream) const;

private:
    /// A texel's place, as --at or --element takes it, and its values in both.
    std::string describe(std::int64_t position, cudaStream_t stream) const;

    FramePtr aligned_;
    /// Both in one memory: on the host if either did not fit the GPU.
    Part value_;
    Part reference_;
    Difference difference_{};
    std::string caution_;
    std::optional<Tolerance> tolerance_;
    std::optional<Verdict> verdict_;
    std::optional<Index> worst_;
};

/// Errors are small, so they are scaled to the largest. Channels past the third are not shown with the others, and
/// count only if those have none.
Range errorRange(const std::vector<ChannelStatistics>& statistics, Metric metric);

/// In dB.
double psnrOf(const Difference& difference, double peak);

}  // namespace cuscope::viewer
