#include <algorithm>
#include <cmath>
#include <numeric>

#include "viewer/layers/scene.hpp"

namespace cuscope::viewer {
namespace {

/// Close to square, whatever the window's shape, so that a resize moves no tile.
Grid gridFor(Extent tiles) {
    const double columns = std::ceil(std::sqrt(static_cast<double>(tiles.z * tiles.y) / static_cast<double>(tiles.x)));
    return {std::clamp<std::int64_t>(std::llround(columns), 1, tiles.z),
            std::max<std::int64_t>(1, std::min(tiles.x, tiles.y) / 32)};
}

/// Alpha that is zero everywhere was never written. Bytes that are all opaque are faster to draw without it.
Alpha alphaOf(const Content& content) {
    const ChannelStatistics& last = content.statistics[content.view.channels - 1];
    if (!content.alpha || (last.min == 0 && last.max == 0) || (content.view.type == Type::u8 && last.min == 255))
        return Alpha::opaque;
    return content.premultiplied ? Alpha::premultiplied : Alpha::keep;
}

/// From the mean to all but the brightest thousandth: air and the bulk fall away, and metal does not dim the rest.
Range solidRangeOf(const Content& content, int channel) {
    const auto& bins = content.histogram[channel];
    std::int64_t above = std::accumulate(bins.begin(), bins.end(), std::int64_t{0}) / 1000;
    int top = histogramBins - 1;
    for (; top > 0 && (above -= bins[top]) >= 0; --top) {
    }
    const ChannelStatistics& statistics = content.statistics[channel];
    const double bright = std::lerp(content.histogramRange.lo, content.histogramRange.hi, (top + 1.0) / histogramBins);
    // In a volume that is nearly all background, the brightest thousandth is all there is to see.
    const bool sparse = bins[top] == *std::max_element(bins.begin(), bins.end());
    const Range range{statistics.mean, sparse ? statistics.max : std::min(bright, statistics.max)};
    return range.lo < range.hi ? range : content.extremes(channel);
}

Range automaticRange(const Scene& scene, bool signedError) {
    using Subject = Steadier::Subject;
    const Content& shown = *scene.shown;
    if (shown.arrival && shown.range) return *shown.range;
    if ((scene.mode == Mode::volume || scene.mode == Mode::iso) && !signedError) {
        const int channel = scene.channel.value_or(0);
        return scene.steadied(Subject::solid, channel, solidRangeOf(shown, channel));
    }
    const bool isRadiograph = scene.mode == Mode::drr && shown.kind == Kind::image;
    return scene.steadied(isRadiograph ? Subject::radiograph : Subject::samples, shown.view.channels,
                          shown.defaultRange);
}

/// Such an error would be a black picture.
bool differsOnlyInLast(const Content& error) {
    const auto differs = [&](int c) { return error.statistics[c].min != 0 || error.statistics[c].max != 0; };
    return error.view.channels == 4 && !differs(0) && !differs(1) && !differs(2) && differs(3);
}

std::string sidesOf(const AxisOrder& order, const io::Orientation& orientation) {
    std::string sides;
    for (const int axis : {0, 1}) {
        for (const bool atStart : {true, false}) {
            std::array<double, 3> direction = orientation.axes[order.axes[axis]];
            for (double& part : direction) part = atStart != order.flips[axis] ? -part : part;
            sides += sideOf(direction);
        }
    }
    return sides;
}

ScenePane paneFor(const Scene& scene, const Array& stored, Rect region, const AxisOrder& order) {
    const Content& source = *scene.source;
    const View samples = order.apply(stored.view);
    ScenePane pane{{samples, scene.display, {}, region}, {samples, stored.storage}, order};
    // Grey with alpha that is ignored must not turn into red and green.
    const bool greyAlone = scene.shown->alpha && samples.channels == 2 && scene.display.alpha == Alpha::opaque;
    if (scene.channel || greyAlone || castsRays(scene.mode)) pane.view = samples.channel(scene.channel.value_or(0));
    if (castsRays(scene.mode)) return pane;

    if (scene.mode == Mode::grid) {
        pane.grid = gridFor(samples.size);
    } else {
        pane.firstSlice = order.fromStored(scene.position, samples.size).z;
        pane.view = pane.view.slice(pane.firstSlice);
    }
    if (source.kind == Kind::volume && !scene.state.squareTexels) {
        pane.viewport.aspect =
            std::clamp(source.spacing[order.axes[1]] / source.spacing[order.axes[0]], 1 / 64.0, 64.0);
    }
    if (source.orientation) pane.sides = sidesOf(order, *source.orientation);
    if (scene.labels) pane.labels = order.apply(scene.labels->over(source, scene.item));
    return pane;
}

/// Axial beside coronal over sagittal, each as radiologists look at it.
void addPlanes(Scene& scene, const Array& samples, Rect all) {
    const AxisOrder patient = AxisOrder::toward(patientFrame.axes, scene.source->orientation.value_or(patientFrame));
    const std::int64_t left = all.width * 3 / 5;
    const std::int64_t top = all.height / 2;
    const std::pair<Rect, AxisOrder> planes[] = {
        {{all.x, 0, left, all.height}, {}},
        {{all.x + left, 0, all.width - left, top}, {{0, 2, 1}, {false, true, false}}},
        {{all.x + left, top, all.width - left, all.height - top}, {{1, 2, 0}, {false, true, false}}}};
    for (const auto& [region, order] : planes) {
        if (region.width > 0 && region.height > 0)
            scene.panes.push_back(paneFor(scene, samples, region, patient.then(order)));
    }
}

double fitZoomOf(const ScenePane& pane) {
    const Extent picture = pane.grid.sizeFor(pane.view.size);
    const double aspect = pane.viewport.aspect;
    return std::min({static_cast<double>(pane.region.width) / static_cast<double>(picture.x),
                     static_cast<double>(pane.region.height) / static_cast<double>(picture.y) / aspect,
                     4096 / std::max(aspect, 1.0)});
}

void aimPictures(Scene& scene) {
    const ScenePane& first = scene.panes.front();
    const Extent picture = first.grid.sizeFor(first.view.size);
    scene.fitZoom = fitZoomOf(first);
    const std::optional<Camera>& chosen = scene.state.camera;
    scene.camera = chosen && chosen->picture == picture
                       ? *chosen
                       : Camera{glm::dvec2(picture.x, picture.y) / 2.0, scene.fitZoom, picture};
    for (ScenePane& pane : scene.panes) pane.aim(scene.camera.centre, scene.camera.zoom);
}

void aimPlanes(Scene& scene) {
    const Focus& focus = scene.state.focus;
    for (ScenePane& pane : scene.panes) {
        glm::dvec2 centre;
        for (const int i : {0, 1}) {
            const double share = focus.centre[pane.order.axes[i]];
            centre[i] = (pane.order.flips[i] ? 1 - share : share) * static_cast<double>(pane.view.size[i]);
        }
        pane.aim(centre, std::min(0.96 * fitZoomOf(pane) * focus.magnification, 1024.0));
    }
}

/// Brings the state's choices within what the source has.
void resolve(Scene& scene) {
    const ViewState& state = scene.state;
    const Content& source = *scene.source;
    const bool volume = source.kind == Kind::volume;
    scene.mode = volume || (state.mode == Mode::grid && source.view.size.z > 1) ? state.mode : Mode::slice;
    scene.axis = volume ? state.axis : 2;
    for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t length = source.view.size[axis];
        const std::int64_t usual = volume ? length / 2 : 0;
        scene.position[axis] = std::clamp<std::int64_t>(
            state.position[axis].value_or(axis == scene.axis ? state.slice.value_or(usual) : usual), 0, length - 1);
    }
    scene.item = std::clamp<std::int64_t>(state.item, 0, source.items - 1);
    scene.channel = state.channel < source.view.channels && source.view.channels > 1 ? state.channel : std::nullopt;
    scene.labelStyle = {state.labelOpacity, state.labelOutlines ? 1 : 0};
}

}  // namespace

void chooseDisplay(Scene& scene) {
    const ViewState& state = scene.state;
    const Content& shown = *scene.shown;
    const bool signedError = scene.comparison && state.compareMode == CompareMode::signedError;
    const bool isAlpha = shown.alpha && scene.channel == shown.view.channels - 1;

    scene.range = state.range.value_or(automaticRange(scene, signedError));
    Display& display = scene.display = shown.inverted ? Range{scene.range.hi, scene.range.lo} : scene.range;
    display.exposure = state.exposure;
    display.offset = state.offset;
    display.gamma = state.gamma;
    display.srgb = shown.linearLight && !isAlpha;
    display.colormap =
        state.colormap.value_or(signedError ? Colormap::diverging : scene.source->colormap.value_or(Colormap::grey));
    display.alpha = scene.channel ? Alpha::opaque : alphaOf(shown);
    display.markNonFinite = true;
}

void compose(Scene& scene, const std::shared_ptr<Comparison>& comparison, cudaStream_t stream) {
    scene.panes.clear();
    if (scene.source->kind == Kind::points) return composeCloud(scene);
    resolve(scene);
    scene.comparison = comparison;
    const bool error = comparison && scene.state.compareMode != CompareMode::sideBySide;
    scene.shown =
        error ? comparison->error(static_cast<Metric>(scene.state.compareMode), scene.item, stream) : scene.source;
    if (error && !scene.channel && differsOnlyInLast(*scene.shown)) scene.channel = 3;
    chooseDisplay(scene);

    const auto add = [&](const Array& samples, Rect region) {
        if (scene.mode == Mode::mpr) return addPlanes(scene, samples, region);
        scene.panes.push_back(
            paneFor(scene, samples, region, castsRays(scene.mode) ? AxisOrder{} : AxisOrder::across(scene.axis)));
    };
    const auto [width, height, depth] = scene.size;
    if (scene.sideBySide()) {
        const auto [left, right] = comparison->pairOf(scene.item, stream);
        add(left, {0, 0, width / 2, height});
        add(right, {width / 2, 0, width - width / 2, height});
    } else {
        add({scene.shown->item(error ? 0 : scene.item), scene.shown->storage}, {0, 0, width, height});
    }
    if (scene.mode == Mode::mpr) return aimPlanes(scene);
    if (!castsRays(scene.mode)) aimPictures(scene);
}

}  // namespace cuscope::viewer
