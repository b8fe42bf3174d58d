#include "viewer/ui/bitmap.hpp"

namespace cuscope::ui {

Rgba8 blendTranslucent(Rgba8 top, Rgba8 bottom) {
    const std::uint32_t topWeight = 255 * (top >> 24);
    const std::uint32_t bottomWeight = (bottom >> 24) * (255 - (top >> 24));
    const std::uint32_t weight = topWeight + bottomWeight;
    Rgba8 result = (weight + 127) / 255 << 24;
    for (int shift = 0; shift < 24; shift += 8) {
        const std::uint32_t sum = (top >> shift & 255) * topWeight + (bottom >> shift & 255) * bottomWeight;
        result |= (sum + weight / 2) / weight << shift;
    }
    return result;
}

}  // namespace cuscope::ui
