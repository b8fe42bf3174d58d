#pragma once

#include <vector>

#include "kernels/src/painting.hpp"

namespace cuscope::ui {

/// Packed RGBA on the host, top row first. Alpha is not premultiplied.
struct Bitmap {
    explicit Bitmap(Extent ofSize, Rgba8 colour = 0) : size(ofSize), pixels(ofSize.count(), colour) {}

    Rgba8* row(std::int64_t y) { return &pixels[y * size.x]; }
    const Rgba8* row(std::int64_t y) const { return &pixels[y * size.x]; }
    Rect whole() const { return {0, 0, size.x, size.y}; }

    Extent size;
    std::vector<Rgba8> pixels;
};

Rgba8 blendTranslucent(Rgba8 top, Rgba8 bottom);

/// One colour over another.
inline Rgba8 blend(Rgba8 top, Rgba8 bottom) {
    if (top >> 24 == 255 || bottom == 0) return top;
    return top >> 24 == 0 ? bottom : blendTranslucent(top, bottom);
}

}  // namespace cuscope::ui
