#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "viewer/io/input.hpp"

namespace cuscope::io {

/// What is kept of a LAS point, as stored.
struct LasPoint {
    std::array<std::int32_t, 3> position;
    std::uint16_t intensity;
    std::array<std::uint16_t, 3> colour;  ///< Zeros if the format has none.
};

/// Gives `take` each of the `count` points of a LAZ file. The input stands at the start of the point data.
void unpackLaz(Input& input, std::int64_t count, const std::function<void(const LasPoint&)>& take);

}  // namespace cuscope::io
