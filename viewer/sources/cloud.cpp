#include "viewer/sources/cloud.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/src/point_engine.hpp"
#include "viewer/sources/alignment.hpp"

namespace cuscope::viewer {
namespace {

void keepFinitePoints(Frame& points, cudaStream_t stream) {
    View all = points.view();
    const std::int64_t count = elementCount(points.tensor) / points.channels();
    std::shared_ptr<void> batch;
    if (count != all.size.x) {
        Tensor firstFour = inStandardOrder(points);
        firstFour.shape.back() = all.channels;
        batch = points.engine().allocate(packedBytes(firstFour));
        pack(firstFour, batch.get(), stream);
        all = View::packed(batch.get(), all.type, {count}, all.channels, all.memory);
    }
    const std::shared_ptr<void> sifted = points.engine().allocate(8 * count * all.channels);
    pointEngineFor(all.memory).run(PointSifting{all, static_cast<double*>(sifted.get())}, stream);
    const Statistics finite =
        measure(packedTensor(sifted.get(), Type::f64, {count, all.channels}, all.memory), 1, {}, stream).statistics;
    for (int c = 0; c < all.channels; ++c) {
        ChannelStatistics& channel = points.statistics[c];
        channel = {finite[c].min, finite[c].max, finite[c].mean, channel.nan, channel.inf};
    }
}

/// The extremes, unless they span twenty times what the middle 98% of a sample of the points does.
std::array<Range, 3> boxOf(const Frame& points, cudaStream_t stream) {
    View sample = points.view();
    const std::int64_t every = (sample.size.x + 1999) / 2000;
    sample.size.x /= every;
    sample.strides.x *= every;
    const Array host = points.engine().probe(sample, stream);

    std::array<Range, 3> all;
    std::array<Range, 3> bulk;
    double allSpan = 0;
    double bulkSpan = 0;
    for (int axis = 0; axis < 3; ++axis) {
        std::vector<double> values;
        for (std::int64_t i = 0; i < sample.size.x; ++i) {
            const double value = loadDouble(sample.type, host.view.address(i, 0, 0, axis));
            if (std::isfinite(value)) values.push_back(value);
        }
        std::sort(values.begin(), values.end());
        all[axis] = bulk[axis] = points.bounds({axis});
        if (const std::size_t tail = values.size() / 100; tail > 0)
            bulk[axis] = {values[tail], values[values.size() - 1 - tail]};
        allSpan = std::max(allSpan, all[axis].hi - all[axis].lo);
        bulkSpan = std::max(bulkSpan, bulk[axis].hi - bulk[axis].lo);
    }
    return bulkSpan > 0 && allSpan > 20 * bulkSpan ? bulk : all;
}

}  // namespace

void measurePoints(Frame& points, cudaStream_t stream) {
    if (points.nanCount() + points.infCount() > 0) keepFinitePoints(points, stream);
    points.box = boxOf(points, stream);
}

void packColours(Frame& points, cudaStream_t stream) {
    if (points.isEmpty()) return;
    View row;
    if (points.colours) {
        row = points.colours->view();
        if (row.type == Type::u8 && row.channels == 3 && isPacked(row)) return;
    } else {
        // Normals would have negative parts.
        if (points.channels() != 6 || elementCount(points.tensor) != 6 * points.length("p")) return;
        const Range bounds = points.bounds({3, 4, 5});
        if (!(bounds.lo >= 0 && bounds.hi > 0)) return;
        row = viewOf(narrowed(points.tensor, *points.axes.find("c"), 3, 3), points.axes);
    }
    points.colours = std::make_shared<Part>(coloursFor(row.size, measure(partOf(row, nullptr), stream), stream));
}

Part coloursFor(Extent size, const Frame& image, cudaStream_t stream) {
    const Engine& engine = image.engine();
    const View view = image.view();
    const auto ratio = [&](int axis) { return static_cast<double>(size[axis]) / static_cast<double>(view.size[axis]); };
    Display display = image.nominalDisplay();
    display.alpha = Alpha::opaque;
    const std::shared_ptr<void> rgba = engine.allocate(4 * size.count());
    const Target pixels(rgba.get(), size, view.memory);
    resample(view, pixels, {0, 0, ratio(0), ratio(1) / ratio(0)}, display, stream);
    return withoutAlpha(pixels, stream);
}

Part withoutAlpha(const Target& pixels, cudaStream_t stream) {
    const Engine& engine = engineFor(pixels.memory);
    const std::int64_t count = pixels.size.count();
    const std::shared_ptr<void> rgb = engine.allocate(3 * count);
    pack({pixels.data, Type::u8, {count, 3}, {4, 1}, pixels.memory}, rgb.get(), stream);
    Part colours{packedTensor(rgb.get(), Type::u8, {count, 3}, pixels.memory), rgb, Axes::parse("pc")};
    engine.probe(colours.view().crop(0, 0, 1, 1), stream);
    return colours;
}

Frame unprojected(FramePtr image, const DepthOptions& options, cudaStream_t stream) {
    const View depth = image->view();
    if (depth.size.count() * depth.channels != elementCount(image->tensor))
        throw InputError("a depth image has the shape (H, W), and not " + shapeText(image->tensor));
    const DepthCamera camera{options.intrinsics, options.scale.value_or(isFloat(depth.type) ? 1 : 0.001f)};
    const std::int64_t count = depth.size.count();
    const std::shared_ptr<void> storage = image->engine().allocate(count * std::int64_t{sizeof(TexturedPoint)});
    unproject(depth, camera, {}, static_cast<TexturedPoint*>(storage.get()), stream);

    Part part{{storage.get(), Type::f32, {count, 3}, {sizeof(TexturedPoint), sizeof(float)}, depth.memory},
              storage,
              Axes::parse("pc")};
    part.format = image->format;
    part.colormap = image->colormap;
    // A caller's range is in units of depth. A file's is that of its format, which says nothing of the scene.
    if (image->range && image->format.empty())
        part.range = {image->range->lo * camera.scale, image->range->hi * camera.scale};
    Frame points = measure(std::move(part), stream);
    points.depthImage = std::move(image);
    points.depthCamera = camera;
    return points;
}

}  // namespace cuscope::viewer
