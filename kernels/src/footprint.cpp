#include "kernels/src/footprint.hpp"

#include <cuscope/error.hpp>

#include <cmath>

namespace cuscope {

AxisMap::AxisMap(double start, double zoom, std::int64_t pixels, std::int64_t texels, std::int64_t tiles,
                 std::int64_t gap)
    : length_(texels * one), period_((texels + gap) * one), tiles_(tiles) {
    if (!(zoom > 0 && zoom <= 65536)) throw InputError("zoom must be above 0 and at most 65536");
    const double reach = std::abs(start) + static_cast<double>(pixels) / zoom;
    if (!(reach < 0x1p38)) throw InputError("the viewport reaches more than 2^38 texels from the source");
    start_ = std::llround(start * one);
    step_ = std::llround(one / zoom);
}

}  // namespace cuscope
