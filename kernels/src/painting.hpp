#pragma once

#include <cuscope/convert.hpp>

#include <array>
#include <optional>

#include "kernels/src/footprint.hpp"
#include "kernels/src/rgba8.hpp"

namespace cuscope {

struct Rect {
    std::int64_t x = 0;
    std::int64_t y = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;

    friend bool operator==(const Rect&, const Rect&) = default;
};

/// Lays a view's slices side by side, in rows.
struct Grid {
    std::int64_t columns = 1;
    std::int64_t gap = 0;  ///< Texels.

    /// Bytes from a row of tiles to the next, which lets two axes be tiled. With it the tile at (column, row) starts at
    /// column * view.strides.z + row * rowStride, and view.size.z is columns * rows.
    std::optional<std::int64_t> rowStride;

    constexpr std::int64_t rowsFor(std::int64_t slices) const { return (slices + columns - 1) / columns; }

    constexpr Extent sizeFor(Extent tiles) const {
        return {columns * (tiles.x + gap) - gap, rowsFor(tiles.z) * (tiles.y + gap) - gap};
    }
};

/// A picture of a view, in one rectangle of a target.
struct Painting {
    View view;
    Display display;
    Viewport viewport;  ///< Of the region's top left corner.
    Rect region;
    Grid grid;
    Rgba8 background = 0;

    /// For a view of three channels: the bytes from view.data to red, green and blue, in place of strides.channel.
    std::optional<std::array<std::int64_t, 3>> channelOffsets;

    /// One for each tile, in the view's memory, in place of display.range.
    const Range* tileRanges = nullptr;

    /// 256 colours, in the view's memory, in place of display.colormap.
    const Rgba8* lookupTable = nullptr;

    /// For f32 with no alpha: a pixel shows the sample that is furthest from zero among those it covers, not their
    /// mean.
    bool showsPeaks = false;

    std::int64_t tileRowStride() const { return grid.rowStride.value_or(grid.columns * view.strides.z); }

    std::int64_t channelOffset(int channel) const {
        return channelOffsets && channel < 3 ? (*channelOffsets)[channel] : channel * view.strides.channel;
    }

    AxisMap columnMap() const { return {viewport.x, viewport.zoom, region.width, view.size.x, grid.columns, grid.gap}; }
    AxisMap rowMap() const {
        return {viewport.y,  viewport.zoom * viewport.aspect, region.height,
                view.size.y, grid.rowsFor(view.size.z),       grid.gap};
    }
};

constexpr bool hasAlpha(const View& view, Alpha alpha) {
    return view.channels % 2 == 0 && (alpha == Alpha::automatic ? view.type == Type::u8 : alpha != Alpha::opaque);
}

/// The alpha of an opaque texel.
double opaqueValueOf(Type type);

constexpr int colourChannels(const View& view, Alpha alpha) {
    return hasAlpha(view, alpha) ? view.channels - 1 : view.channels < 3 ? view.channels : 3;
}

/// The painting with no channel offsets, if it has one tile, one range and evenly spaced channels, and shows means.
/// Painter and the vectorized cases take those, and TilePainter takes all others.
std::optional<Painting> asPlainImage(Painting painting);

/// Writes each tile's finite minimum and maximum over its colour channels to `out`, which is in the view's memory.
/// A tile that is constant or has no finite sample gets `HistogramRule::rangeAround`. It does not wait.
void fitTileRanges(const Painting& painting, Range* out, cudaStream_t stream);

}  // namespace cuscope
