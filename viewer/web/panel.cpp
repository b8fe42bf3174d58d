#include "viewer/web/panel.hpp"

#include <algorithm>
#include <utility>

#include "viewer/ui/rasterizer.hpp"

namespace cuscope::web {

void Panel::draw(std::span<const ImDrawList* const> lists, Extent screen) {
    if (bitmap_.size != screen) {
        bitmap_ = Bitmap(screen);
        hashes_.clear();
    }
    const Hashes before = std::exchange(hashes_, Hashes(tileAt(screen.x - 1, screen.y - 1) + 1));
    const auto add = [this](Rect box, std::uint64_t hash) {
        for (std::int64_t y = box.y / tileSide * tileSide; y < box.y + box.height; y += tileSide) {
            // The odd factor makes the order of the triangles count.
            for (std::int64_t tile = tileAt(box.x, y); tile <= tileAt(box.x + box.width - 1, y); ++tile)
                hashes_[tile] = hashes_[tile] * 0x9e3779b97f4a7c15 + hash;
        }
    };
    for (const ImDrawList* list : lists) ui::hashTriangles(*list, screen, add);

    for (const Rect region : changesSince(before)) {
        for (std::int64_t y = region.y; y < region.y + region.height; ++y)
            std::fill_n(bitmap_.row(y) + region.x, region.width, 0);
        for (const ImDrawList* list : lists) ui::rasterize(*list, bitmap_, 0, region);
    }
}

std::vector<Rect> Panel::changesSince(const Hashes& before) const {
    return regionsOfTiles(bitmap_.size, [&](Rect tile) {
        const std::int64_t index = tileAt(tile.x, tile.y);
        return hashes_[index] != (before.empty() ? 0 : before[index]);
    });
}

std::int64_t Panel::tileAt(std::int64_t x, std::int64_t y) const {
    return y / tileSide * ((bitmap_.size.x + tileSide - 1) / tileSide) + x / tileSide;
}

}  // namespace cuscope::web
