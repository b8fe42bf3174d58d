#pragma once

#include <bit>

#include "interop/src/element.hpp"

// The functions of <bit>, which kernels cannot call. The highest and the lowest are of a word that is not zero.
namespace cuscope {

CUSCOPE_SHARED int countBits(std::uint32_t word) {
#ifdef __CUDA_ARCH__
    return __popc(word);
#else
    return std::popcount(word);
#endif
}

CUSCOPE_SHARED int highestBit(std::uint32_t word) {
#ifdef __CUDA_ARCH__
    return 31 - __clz(static_cast<int>(word));
#else
    return 31 - std::countl_zero(word);
#endif
}

CUSCOPE_SHARED int lowestBit(std::uint32_t word) { return highestBit(word & (~word + 1)); }

}  // namespace cuscope
