#include "kernels/src/tone.hpp"

#include <cuscope/error.hpp>

namespace cuscope {

const std::array<ColormapRow, 7>& colormapTable() {
    // All but grey and diverging are sampled from Matplotlib's tables, and stay within 2 levels of them.
    static constexpr std::array<ColormapRow, 7> table{{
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
        {Colormap::magma, "magma", {33, {0x000004, 0x030311, 0x0a0822, 0x130d33, 0x1d1146, 0x28115a, 0x36106a,
                                         0x430f76, 0x50127c, 0x5d177f, 0x691c81, 0x762181, 0x822681, 0x8f2a81,
                                         0x9c2e7f, 0xa9327d, 0xb63779, 0xc33b75, 0xcf4170, 0xdb486a, 0xe65163,
                                         0xee5c5e, 0xf5695c, 0xf9785d, 0xfb8761, 0xfd9668, 0xfea571, 0xfeb47b,
                                         0xfec387, 0xfed194, 0xfde0a2, 0xfceeb0, 0xfcfdbf}}},
        {Colormap::inferno, "inferno", {33, {0x000004, 0x040312, 0x0b0724, 0x150b37, 0x210c4a, 0x2e0a5a, 0x3c0965,
                                             0x4a0c6b, 0x57106d, 0x63146e, 0x70196e, 0x7d1e6d, 0x89226a, 0x962766,
                                             0xa32b61, 0xaf315c, 0xbb3755, 0xc63e4d, 0xd14644, 0xdb4f3b, 0xe35932,
                                             0xeb6528, 0xf1711e, 0xf67f14, 0xf98d0a, 0xfb9c06, 0xfcab0f, 0xfbba1f,
                                             0xf9ca32, 0xf5d949, 0xf2e865, 0xf3f586, 0xfcffa4}}},
        {Colormap::twilight, "twilight", {33, {0xe2d9e2, 0xd6d7dd, 0xc3ced4, 0xabc2cc, 0x94b4c7, 0x81a6c3, 0x7297c1,
                                               0x6886be, 0x6275ba, 0x5f63b5, 0x5e51ad, 0x5d3da1, 0x592a8f, 0x521b77,
                                               0x45135c, 0x381146, 0x2f1437, 0x3a113a, 0x4b1342, 0x5f174a, 0x741e4f,
                                               0x872750, 0x983550, 0xa64550, 0xb25652, 0xbb6858, 0xc27c62, 0xc78f72,
                                               0xcca388, 0xd1b5a2, 0xd8c6bd, 0xded3d5, 0xe2d9e2}}},
    }};
    return table;
}

std::vector<std::string_view> colormapNames() {
    std::vector<std::string_view> names;
    for (const ColormapRow& row : colormapTable()) names.push_back(row.name);
    return names;
}

std::optional<Colormap> colormapNamed(std::string_view name) {
    if (name == "gray") return Colormap::grey;
    for (const ColormapRow& row : colormapTable()) {
        if (row.name == name) return row.colormap;
    }
    return std::nullopt;
}

Tone::Tone(const Display& display, const Rgba8* lookupTable)
    : palette(colormapTable().at(static_cast<std::size_t>(display.colormap)).palette), curved_(display.logarithmic) {
    if (!(display.gamma > 0 && std::isfinite(display.gamma))) throw InputError("gamma must be above zero");
    if (lookupTable != nullptr) palette = {256, {}, lookupTable};
    const bool diverging = display.colormap == Colormap::diverging;
    if (display.logarithmic) logarithm = LogCurve(visibleRange(display), diverging);
    if (diverging) return;  // The other curves would move zero off the centre.
    inverseGamma_ = 1 / display.gamma;
    srgb_ = display.srgb;
    curved_ = curved_ || srgb_ || display.gamma != 1;
}

Exposure::Exposure(const Display& display)
    : dimming(std::exp2(-display.exposure)),
      offset(display.offset),
      symmetric(display.colormap == Colormap::diverging) {
    if (!(std::abs(display.exposure) <= 200) || !std::isfinite(display.offset)) {
        throw InputError("exposure must be within 200 stops, and offset finite");
    }
}

void validate(Range range) {
    if (!std::isfinite(range.lo) || !std::isfinite(range.hi) || range.lo == range.hi) {
        throw InputError("a range needs two different, finite ends");
    }
}

Range visibleRange(const Display& display) {
    validate(display.range);
    return Exposure(display).visiblePartOf(display.range);
}

}  // namespace cuscope
