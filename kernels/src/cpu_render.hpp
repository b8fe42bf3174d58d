#pragma once

#include "kernels/src/painting.hpp"

namespace cuscope {

void renderOnCpu(const Painting& painting, const Target& target);

inline Rgba8* rowOf(const Target& target, std::int64_t y) {
    return reinterpret_cast<Rgba8*>(static_cast<char*>(target.data) + y * target.pitch);
}

}  // namespace cuscope
