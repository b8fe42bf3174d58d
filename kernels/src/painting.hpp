#pragma once

#include <cuscope/convert.hpp>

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

    AxisMap columnMap() const { return {viewport.x, viewport.zoom, region.width, view.size.x, grid.columns, grid.gap}; }
    AxisMap rowMap() const {
        return {viewport.y,  viewport.zoom * viewport.aspect, region.height,
                view.size.y, grid.rowsFor(view.size.z),       grid.gap};
    }
};

constexpr bool hasAlpha(const View& view, Alpha alpha) {
    return view.channels % 2 == 0 && (alpha == Alpha::automatic ? view.type == Type::u8 : alpha != Alpha::opaque);
}

}  // namespace cuscope
