#include "viewer/src/scene.hpp"

#include <algorithm>
#include <cmath>

namespace cuscope::viewer {
namespace {

/// Close to square, whatever the window's shape, so that a resize moves no tile.
Grid gridFor(Extent tiles) {
    const double columns = std::ceil(std::sqrt(static_cast<double>(tiles.z * tiles.y) / static_cast<double>(tiles.x)));
    return {std::clamp<std::int64_t>(std::llround(columns), 1, tiles.z),
            std::max<std::int64_t>(1, std::min(tiles.x, tiles.y) / 32)};
}

/// Alpha that is zero everywhere was never written. Bytes that are all opaque are faster to draw without it.
bool showsAlpha(const Content& content) {
    const ChannelStatistics& last = content.statistics[content.view.channels - 1];
    return content.alpha && !(last.min == 0 && last.max == 0) && !(content.view.type == Type::u8 && last.min == 255);
}

Display displayFor(const Scene& scene) {
    const ViewState& state = scene.state;
    const Content& shown = *scene.shown;
    const bool isError = scene.shown != scene.source;
    const bool isAlpha = shown.alpha && scene.channel == shown.view.channels - 1;

    Display display(state.range.value_or(shown.defaultRange));
    display.exposure = state.exposure;
    display.offset = state.offset;
    display.gamma = state.gamma;
    display.srgb = shown.linearLight && !isAlpha;
    display.colormap = state.colormap.value_or(
        isError && state.compareMode == CompareMode::signedError ? Colormap::diverging : Colormap::grey);
    display.alpha = !showsAlpha(shown) || scene.channel ? Alpha::opaque
                    : shown.premultiplied               ? Alpha::premultiplied
                                                        : Alpha::keep;
    display.markNonFinite = true;
    return display;
}

ScenePane paneFor(const Scene& scene, const Array& samples, Rect region) {
    ScenePane pane{{samples.view, scene.display, {}, region}, samples};
    if (scene.state.mode == Mode::grid && samples.view.size.z > 1) {
        pane.grid = gridFor(samples.view.size);
    } else {
        pane.firstSlice = scene.slice;
        pane.view = pane.view.slice(scene.slice);
    }
    // Grey with alpha that is ignored must not turn into red and green.
    const bool greyAlone = scene.shown->alpha && pane.view.channels == 2 && scene.display.alpha == Alpha::opaque;
    if (scene.channel || greyAlone) pane.view = pane.view.channel(scene.channel.value_or(0));
    return pane;
}

void aim(Scene& scene) {
    const Pane& first = scene.panes.front();
    const Extent picture = first.grid.sizeFor(first.view.size);
    const glm::dvec2 texels(picture.x, picture.y);
    const glm::dvec2 pixels(first.region.width, first.region.height);
    scene.fitZoom = std::min({pixels.x / texels.x, pixels.y / texels.y, 4096.0});

    const std::optional<Camera>& chosen = scene.state.camera;
    scene.camera = chosen && chosen->picture == picture ? *chosen : Camera{texels / 2.0, scene.fitZoom, picture};
    // On a whole pixel, so that 1:1 shows texels as they are and the picture's edge is sharp.
    const double zoom = scene.camera.zoom;
    const glm::dvec2 corner = scene.camera.centre * zoom - pixels / 2.0;
    for (Pane& pane : scene.panes) pane.viewport = {std::round(corner.x) / zoom, std::round(corner.y) / zoom, zoom};
}

}  // namespace

glm::dvec2 ScenePane::toPicture(glm::dvec2 pixel) const {
    return (pixel - glm::dvec2(region.x, region.y)) / viewport.zoom + glm::dvec2(viewport.x, viewport.y);
}

glm::dvec2 ScenePane::toCanvas(glm::dvec2 position) const {
    return (position - glm::dvec2(viewport.x, viewport.y)) * viewport.zoom + glm::dvec2(region.x, region.y);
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

bool ScenePane::contains(glm::dvec2 pixel) const {
    const glm::dvec2 inside = pixel - glm::dvec2(region.x, region.y);
    return inside.x >= 0 && inside.y >= 0 && inside.x < static_cast<double>(region.width) &&
           inside.y < static_cast<double>(region.height);
}

const ScenePane& Scene::paneAt(glm::dvec2 pixel) const {
    const auto found = std::find_if(panes.begin(), panes.end(), [&](const ScenePane& p) { return p.contains(pixel); });
    return found != panes.end() ? *found : panes.front();
}

Extent Scene::naturalSize() const {
    if (panes.empty()) return {1280, 720};
    return {camera.picture.x * std::ssize(panes), camera.picture.y};
}

void compose(Scene& scene, const std::shared_ptr<Comparison>& comparison, cudaStream_t stream) {
    const ViewState& state = scene.state;
    const Content& source = *scene.source;
    if (source.kind == io::Kind::points) throw InputError("points cannot be drawn: pass --as image to see the array");

    const std::int64_t slices = source.view.size.z;
    scene.slice =
        std::clamp<std::int64_t>(state.slice.value_or(source.kind == io::Kind::volume ? slices / 2 : 0), 0, slices - 1);
    scene.item = std::clamp<std::int64_t>(state.item, 0, source.items - 1);
    scene.channel = state.channel < source.view.channels && source.view.channels > 1 ? state.channel : std::nullopt;
    scene.comparison = comparison;

    const bool sideBySide = comparison && state.compareMode == CompareMode::sideBySide && scene.size.x > 1;
    const bool error = comparison && state.compareMode != CompareMode::sideBySide;
    scene.shown = error ? comparison->error(static_cast<Metric>(state.compareMode), scene.item, stream) : scene.source;
    scene.display = displayFor(scene);

    const auto [width, height, depth] = scene.size;
    if (sideBySide) {
        const auto [left, right] = comparison->pairOf(scene.item, stream);
        scene.panes = {paneFor(scene, left, {0, 0, width / 2, height}),
                       paneFor(scene, right, {width / 2, 0, width - width / 2, height})};
    } else {
        const Array samples{scene.shown->item(error ? 0 : scene.item), scene.shown->storage};
        scene.panes = {paneFor(scene, samples, {0, 0, width, height})};
    }
    aim(scene);
}

}  // namespace cuscope::viewer
