#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "viewer/base/part.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

struct GridAxis {
    enum class Role {
        space,       ///< Past the third, it is taken for time.
        components,  ///< Channels if there are at most four, else a batch.
        list,        ///< Channels if there are at most four, else time points.
        time,
    };

    std::int64_t length = 1;
    Role role = Role::space;
    double spacing = 1;  ///< Millimetres. Its sign is dropped, and one that is zero or not finite counts as 1.
};

/// The axes of packed samples, fastest first.
using Grid = std::vector<GridAxis>;

/// Saturates as `product` does. Refuses an axis that holds nothing.
std::int64_t sampleCount(const Grid& grid);

/// The samples as one tensor, with its axes named. An axis of length 1 is kept only if it lies in space.
Part arrange(const Grid& grid, Type type, const std::shared_ptr<std::byte>& samples, const ReadOptions& options);

}  // namespace cuscope::io
