#include "kernels/src/tone.hpp"

#include <cuscope/error.hpp>

#include <algorithm>

namespace cuscope {

const std::array<ColormapRow, 4>& colormapTable() {
    // Viridis and Turbo are sampled from Matplotlib's tables, and stay within 2 levels of them.
    static constexpr std::array<ColormapRow, 4> table{{
        {Colormap::grey, "grey", {0, {}}},
        {Colormap::viridis, "viridis", {33, {0x440154, 0x470d60, 0x48186a, 0x482374, 0x472d7b, 0x453681, 0x424086,
                                             0x3f4989, 0x3b528b, 0x375a8d, 0x33638d, 0x2f6a8e, 0x2c728e, 0x297a8e,
                                             0x26818e, 0x23898e, 0x21908c, 0x1f988b, 0x1f9f88, 0x21a685, 0x28ae80,
                                             0x31b57b, 0x3ebc74, 0x4cc26c, 0x5dc963, 0x6ece58, 0x82d34c, 0x96d83f,
                                             0xabdc32, 0xc0df24, 0xd5e21a, 0xeae51a, 0xfde725}}},
        {Colormap::turbo, "turbo", {33, {0x30123b, 0x392a73, 0x4040a1, 0x4456c7, 0x466be3, 0x467ff6, 0x4293ff,
                                         0x37a7fa, 0x29bbec, 0x1dcdd8, 0x18dcc3, 0x1ee8b0, 0x31f299, 0x4cf97e,
                                         0x6bfd64, 0x8aff4d, 0xa3fd3c, 0xb8f735, 0xcced34, 0xdee037, 0xedd03a,
                                         0xf8c03a, 0xfdae35, 0xfe982c, 0xfb8022, 0xf56817, 0xec520f, 0xe04009,
                                         0xd23105, 0xc02302, 0xac1701, 0x950d01, 0x7a0403}}},
        {Colormap::diverging, "diverging", {7, {0x123f8c, 0x3f7fcf, 0x9cc3ec, 0xf5f5f5, 0xf4b299, 0xdb5c45, 0x8f1020}}},
    }};
    return table;
}

Tone::Tone(const Display& display)
    : palette(colormapTable().at(static_cast<std::size_t>(display.colormap)).palette),
      inverseGamma(1 / display.gamma),
      srgb(display.srgb),
      // A curve would move zero off the diverging map's centre.
      curved((display.srgb || display.gamma != 1) && display.colormap != Colormap::diverging) {
    if (!(display.gamma > 0 && std::isfinite(display.gamma))) throw InputError("gamma must be above zero");
}

Range visibleRange(const Display& display) {
    const auto [lo, hi] = display.range;
    if (!std::isfinite(lo) || !std::isfinite(hi) || lo == hi) {
        throw InputError("a range needs two different, finite ends");
    }
    if (!(std::abs(display.exposure) <= 200) || !std::isfinite(display.offset)) {
        throw InputError("exposure must be within 200 stops, and offset finite");
    }
    // Halves, because the width of a range of doubles may not be a double.
    const double dimming = std::exp2(-display.exposure);
    if (display.colormap == Colormap::diverging) {
        const double reach = std::copysign(std::max(std::abs(lo), std::abs(hi)), hi / 2 - lo / 2) * dimming;
        return {-reach * (1 + 2 * display.offset), reach * (1 - 2 * display.offset)};
    }
    if (dimming == 1 && display.offset == 0) return display.range;
    const double halfWidth = (hi / 2 - lo / 2) * dimming;
    return {2 * (lo / 2 - display.offset * halfWidth), 2 * (lo / 2 + (1.0 - display.offset) * halfWidth)};
}

}  // namespace cuscope
