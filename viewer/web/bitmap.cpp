#include "viewer/web/bitmap.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace cuscope::web {

std::vector<Rect> regionsOfTiles(Extent size, const std::function<bool(Rect)>& isChanged) {
    std::vector<Rect> regions;
    const auto add = [&](Rect run) {
        const auto above = std::ranges::find_if(
            regions, [&](Rect r) { return r.x == run.x && r.width == run.width && r.y + r.height == run.y; });
        if (above != regions.end()) {
            above->height += run.height;
        } else if (run.width > 0) {
            regions.push_back(run);
        }
    };
    for (std::int64_t y = 0; y < size.y; y += tileSide) {
        Rect run{0, y, 0, std::min(tileSide, size.y - y)};
        for (std::int64_t x = 0; x < size.x; x += tileSide) {
            const Rect tile{x, y, std::min(tileSide, size.x - x), run.height};
            if (!isChanged(tile)) continue;
            // Each region costs the browser a decode, so a short gap is cheaper to send along.
            if (run.width == 0 || x > run.x + run.width + 3 * tileSide) add(std::exchange(run, tile));
            run.width = x + tile.width - run.x;
        }
        add(run);
    }
    return regions;
}

std::vector<Rect> changedRegions(const Bitmap* before, const Bitmap& after) {
    const std::vector<Rgba8> clearRow(after.size.x);
    return regionsOfTiles(after.size, [&](Rect tile) {
        for (std::int64_t y = tile.y; y < tile.y + tile.height; ++y) {
            const Rgba8* old = before != nullptr ? before->row(y) : clearRow.data();
            if (std::memcmp(old + tile.x, after.row(y) + tile.x, sizeof(Rgba8) * tile.width) != 0) return true;
        }
        return false;
    });
}

Bitmap halved(const Bitmap& bitmap) {
    const auto mean = [](Rgba8 a, Rgba8 b) { return (a & b) + ((a ^ b) >> 1 & 0x7f7f7f7f); };
    Bitmap half({(bitmap.size.x + 1) / 2, (bitmap.size.y + 1) / 2});
    for (std::int64_t y = 0; y < half.size.y; ++y) {
        const Rgba8* upper = bitmap.row(2 * y);
        const Rgba8* lower = bitmap.row(std::min(2 * y + 1, bitmap.size.y - 1));
        Rgba8* out = half.row(y);
        for (std::int64_t x = 0; x < half.size.x; ++x) {
            const std::int64_t right = std::min(2 * x + 1, bitmap.size.x - 1);
            out[x] = mean(mean(upper[2 * x], upper[right]), mean(lower[2 * x], lower[right]));
        }
    }
    return half;
}

}  // namespace cuscope::web
