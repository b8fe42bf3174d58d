#pragma once

#include <string>

#include "kernels/src/compared_pair.hpp"

namespace cuscope {

/// Says what the wrong elements have in common. It is empty unless that holds for all of them, and cannot be chance.
std::string patternIn(const ComparedPair& pair, const Mismatches& found, const std::optional<MatrixAxes>& matrix);

}  // namespace cuscope
