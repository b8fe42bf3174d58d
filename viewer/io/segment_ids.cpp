#include "viewer/io/segment_ids.hpp"

#include <algorithm>
#include <cmath>

#include "viewer/io/raster.hpp"

namespace cuscope::io {

SegmentIds::SegmentIds(std::int64_t texels, int highest, const ReadOptions& options,
                       const std::function<void(SegmentIds&)>& paintAll)
    : type_(highest <= 0xff ? Type::u8 : Type::u16), sizes_(highest + 1) {
    const std::int64_t bytes = product({texels, sizeOf(type_)});
    checkSizeLimit(bytes, options);
    samples_ = allocate(bytes);
    paintAll(*this);
    sizesKnown_ = true;
    if (overlap_) paintAll(*this);
}

std::uint32_t labelColour(double red, double green, double blue) {
    const auto toByte = [](double value) {
        return static_cast<std::uint32_t>(value > 0 ? std::lround(255 * std::min(value, 1.0)) : 0);
    };
    return 0xff00'0000 | toByte(blue) << 16 | toByte(green) << 8 | toByte(red);
}

}  // namespace cuscope::io
