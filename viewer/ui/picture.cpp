#include "viewer/ui/picture.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "viewer/session/offscreen.hpp"
#include "viewer/ui/theme.hpp"

namespace cuscope::ui {
namespace {

/// One pixel wide. Both ends are in the pane, or on its edge.
void drawLine(const viewer::Overlay::Line& line, Rect pane, Bitmap& bitmap) {
    const glm::dvec2 span = line.to - line.from;
    const double steps = std::ceil(std::max({std::abs(span.x), std::abs(span.y), 1.0}));
    for (int step = 0; step <= static_cast<int>(steps); ++step) {
        const glm::i64vec2 at(glm::floor(line.from + span * (step / steps)));
        if (at.x >= 0 && at.y >= 0 && at.x < pane.width && at.y < pane.height)
            bitmap.row(pane.y + at.y)[pane.x + at.x] = line.colour;
    }
}

void drawPane(const viewer::Pane& pane, int checkerSize, cudaStream_t stream, live::SpareBuffers& spares,
              Bitmap& bitmap) {
    const Rect region = pane.region();
    for (const viewer::Overlay::Line& line : pane.layer()->guides()) drawLine(line, region, bitmap);

    const Array painted = viewer::paintOnHost(pane, backdropColour, stream, &spares);
    const bool checkered = pane.layer()->showsAlpha();
    for (std::int64_t y = 0; y < region.height; ++y) {
        const auto* from = static_cast<const Rgba8*>(painted.view.address(0, y));
        Rgba8* to = bitmap.row(region.y + y) + region.x;
        // An opaque row, as most are, is copied whole.
        if (std::reduce(from, from + region.width, ~Rgba8{0}, std::bit_and()) >> 24 == 255) {
            std::copy_n(from, region.width, to);
            continue;
        }
        const auto behind = [&](std::int64_t x) {
            if (!checkered) return to[x];
            const bool light = ((region.x + x) / checkerSize + (region.y + y) / checkerSize) % 2 == 1;
            return light ? rgba8(153, 153, 153) : rgba8(102, 102, 102);
        };
        for (std::int64_t x = 0; x < region.width; ++x)
            to[x] = from[x] >> 24 == 255 ? from[x] : blend(from[x], behind(x));
    }
}

}  // namespace

Bitmap pictureOf(const viewer::Session& session, float scale, live::SpareBuffers& spares) {
    Bitmap bitmap(session.canvas, backdropColour);
    for (const viewer::Pane& pane : session.panes) {
        if (pane.isDrawn()) drawPane(pane, checkerSize(scale), session.stream, spares, bitmap);
    }
    spares.trim({});
    return bitmap;
}

}  // namespace cuscope::ui
