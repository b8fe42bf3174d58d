#pragma once

#include <memory>
#include <string>

#include "viewer/sources/axis_order.hpp"
#include "viewer/sources/content.hpp"

namespace cuscope::viewer {

/// A source that is known to hold ids.
class Labels {
public:
    /// Throws an InputError unless it has one channel of whole numbers.
    Labels(std::shared_ptr<const Content> content, cudaStream_t stream);

    /// The ids, with each where the scan has its voxel. Throws an InputError if they do not fit it.
    View over(const Content& scan, std::int64_t item) const;

    /// True if it cannot be known whether the two are stored in the same order.
    bool mayBeMirrored(const Content& scan) const {
        return content_->orientation.has_value() != scan.orientation.has_value();
    }

    /// The file's name for a segment, with its id.
    std::string nameOf(std::int64_t id) const;

private:
    std::shared_ptr<const Content> content_;
};

}  // namespace cuscope::viewer
