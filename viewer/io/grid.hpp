#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "viewer/io/decoded.hpp"
#include "viewer/io/read_options.hpp"

namespace cuscope::io {

struct GridAxis {
    enum class Role {
        space,       ///< Past the third, it is taken for time.
        components,  ///< Channels if there are at most four, else items.
        list,        ///< The same, but as items they are time points.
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

/// An image or a volume, or a batch of them, over samples that stay where they are.
Decoded arrange(const Grid& grid, Type type, const std::shared_ptr<std::byte>& samples, const ReadOptions& options);

}  // namespace cuscope::io
