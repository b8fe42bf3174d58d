#pragma once

#include "interop/src/element.hpp"

namespace cuscope {

/// Where a second picture takes the place of the first.
struct Cutout {
    std::int64_t left = 0;    ///< From this column on,
    std::int64_t square = 0;  ///< and if this is above 0, only in every other square of so many pixels.

    CUSCOPE_SHARED bool contains(std::int64_t x, std::int64_t y) const {
        return x >= left && (square == 0 || (x / square + y / square) % 2 == 1);
    }

    friend bool operator==(const Cutout&, const Cutout&) = default;
};

}  // namespace cuscope
