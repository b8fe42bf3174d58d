#pragma once

#include <cuscope/convert.hpp>

namespace cuscope {

/// Checks that a source in the given memory can be drawn to a target, and gives the target's size.
Extent sizeOf(const Target& target, Memory source);

}  // namespace cuscope
