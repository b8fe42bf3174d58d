#include "viewer/layers/scene.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <cmath>

namespace cuscope::viewer {

glm::dvec2 ScenePane::toPicture(glm::dvec2 pixel) const {
    return (pixel - glm::dvec2(region.x, region.y)) / scale() + glm::dvec2(viewport.x, viewport.y);
}

glm::dvec2 ScenePane::toCanvas(glm::dvec2 position) const {
    return (position - glm::dvec2(viewport.x, viewport.y)) * scale() + glm::dvec2(region.x, region.y);
}

glm::dvec2 ScenePane::positionOf(Texel texel) const {
    const std::int64_t tile = texel.z - firstSlice;
    return {tile % grid.columns * (view.size.x + grid.gap) + texel.x,
            tile / grid.columns * (view.size.y + grid.gap) + texel.y};
}

std::optional<Texel> ScenePane::texelAt(glm::dvec2 position) const {
    if (position.x < 0 || position.y < 0) return std::nullopt;
    const auto across = std::div(static_cast<std::int64_t>(position.x), view.size.x + grid.gap);
    const auto down = std::div(static_cast<std::int64_t>(position.y), view.size.y + grid.gap);
    const std::int64_t tile = down.quot * grid.columns + across.quot;
    if (across.quot >= grid.columns || tile >= view.size.z || across.rem >= view.size.x || down.rem >= view.size.y) {
        return std::nullopt;
    }
    return Texel{across.rem, down.rem, firstSlice + tile};
}

std::optional<Texel> ScenePane::texelUnder(glm::dvec2 pixel) const {
    return texelAt(toPicture(glm::floor(pixel) + 0.5));
}

bool ScenePane::contains(glm::dvec2 pixel) const {
    const glm::dvec2 inside = pixel - glm::dvec2(region.x, region.y);
    return inside.x >= 0 && inside.y >= 0 && inside.x < static_cast<double>(region.width) &&
           inside.y < static_cast<double>(region.height);
}

void ScenePane::aim(glm::dvec2 centre, double zoom) {
    viewport.zoom = zoom;
    // On a whole pixel, so that 1:1 shows texels as they are and the picture's edge is sharp.
    const glm::dvec2 corner = glm::round(centre * scale() - glm::dvec2(region.width, region.height) / 2.0) / scale();
    viewport.x = corner.x;
    viewport.y = corner.y;
}

const ScenePane& Scene::paneAt(glm::dvec2 pixel) const {
    const auto found = std::find_if(panes.begin(), panes.end(), [&](const ScenePane& p) { return p.contains(pixel); });
    return found != panes.end() ? *found : panes.front();
}

Extent Scene::naturalSize() const {
    if (panes.empty()) return {1280, 720};
    const std::int64_t sides = sideBySide() || (isDepth && image) ? 2 : 1;
    if (mode == Mode::mpr) return {1200 * sides, 800};
    if (castsRays(mode)) return {768 * sides, 768};
    // The finer axis gets a pixel a texel.
    const double aspect = panes.front().viewport.aspect;
    const glm::dvec2 pixels =
        glm::dvec2(camera.picture.x, camera.picture.y) * glm::dvec2(1, aspect) / std::min(aspect, 1.0);
    return {std::llround(pixels.x) * sides, std::llround(pixels.y)};
}

}  // namespace cuscope::viewer
