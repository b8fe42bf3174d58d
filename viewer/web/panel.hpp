#pragma once

#include <span>

#include "viewer/web/bitmap.hpp"

struct ImDrawList;

namespace cuscope::web {

/// The panel and all else that lies over the picture, in a bitmap of the screen's size that is mostly clear. Each tile
/// has a hash of its triangles, so that only those that change are drawn again and sent.
class Panel {
public:
    using Hashes = std::vector<std::uint64_t>;

    /// With the font of Dear ImGui's current context.
    void draw(std::span<const ImDrawList* const> lists, Extent screen);

    /// Covers all that has changed since a screen of this size had these hashes. None stand for a clear screen.
    std::vector<Rect> changesSince(const Hashes& before) const;

    const Bitmap& bitmap() const { return bitmap_; }
    const Hashes& hashes() const { return hashes_; }

private:
    std::int64_t tileAt(std::int64_t x, std::int64_t y) const;

    Bitmap bitmap_{{0, 0}};
    Hashes hashes_;
};

}  // namespace cuscope::web
