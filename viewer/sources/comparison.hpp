#pragma once

#include <memory>
#include <string>

#include "viewer/sources/axis_order.hpp"
#include "viewer/sources/content.hpp"

namespace cuscope::viewer {

/// A source against a reference, with values compared as they are.
class Comparison {
public:
    /// Throws an InputError if their sizes, channel counts or places in the patient differ.
    Comparison(std::shared_ptr<const Content> value, std::shared_ptr<const Content> reference, cudaStream_t stream);

    bool isOf(const std::shared_ptr<const Content>& value, const std::shared_ptr<const Content>& reference) const {
        return value == value_ && reference == reference_;
    }

    const Content& reference() const { return *reference_; }
    /// With each texel where the source has it.
    View referenceItem(std::int64_t item) const { return order_.apply(reference_->item(item)); }

    const Difference& difference() const { return difference_; }

    /// In dB. The peak is the top of the reference's default range, or its width if that is not above zero.
    double psnr() const;

    /// Where and how the two differ by more than `limit`, or in what is not finite. Empty if they do not.
    std::string excessOver(double limit, cudaStream_t stream) const;

    /// A warning if the two may be in different orders or on different scales, or else empty.
    std::string caution() const;

    /// One item of each, in the same memory: on the host if either did not fit the GPU.
    std::pair<Array, Array> pairOf(std::int64_t item, cudaStream_t stream) const;

    /// The error of one item, as a source of its own. The last one is kept.
    std::shared_ptr<const Content> error(Metric metric, std::int64_t item, cudaStream_t stream);

private:
    /// A texel's place, as --at takes it, and its values in both.
    std::string describe(std::int64_t index, cudaStream_t stream) const;

    std::shared_ptr<const Content> value_;
    std::shared_ptr<const Content> reference_;
    AxisOrder order_;
    Difference difference_{};
    std::shared_ptr<const Content> error_;
    std::pair<Metric, std::int64_t> errorKey_{};
};

}  // namespace cuscope::viewer
