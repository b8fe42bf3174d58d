#include "kernels/src/plot.hpp"

#include <cuscope/error.hpp>

#include "kernels/src/tensor_engine.hpp"

namespace cuscope {
namespace {

constexpr float thickest = 64;

/// Pixels between values, from which on they have dots.
constexpr double dotSpacing = 8;

std::int64_t momentsBytes(const Plot& plot) {
    return std::max(plot.region.width * plot.values.channels, Segments::mostParts) *
           std::int64_t{sizeof(Moments<double>)};
}

/// Zoomed in there is at most a stroke for each pixel, and those beside the region reach into it.
std::int64_t strokesBytes(const Plot& plot) {
    return (plot.region.width + 2 * static_cast<int>(thickest + 4)) * plot.values.channels *
           std::int64_t{sizeof(PlotStroke)};
}

void validate(const Plot& plot) {
    validate(plot.values);
    validate(plot.range);
    if (plot.values.size.y != 1 || plot.values.size.z != 1) throw InputError("a plot takes one row of values");
    if (!(plot.perPixel >= 0x1p-40 && plot.perPixel <= 0x1p40 && std::abs(plot.first) <= 0x1p52))
        throw InputError("a plot needs a finite position, and 2^-40 to 2^40 positions for each pixel");
    if (!(plot.thickness > 0 && plot.thickness <= thickest))
        throw InputError("a plot's thickness must be above 0 and at most 64 pixels");
}

}  // namespace

PlotLayout::PlotLayout(const Plot& source, void* scratch)
    : plot(source),
      zoomedIn(plot.perPixel <= 1),
      dotRadius(plot.perPixel * dotSpacing <= 1 ? plot.thickness + 1 : 0),
      reach(std::max(dotRadius, plot.thickness / 2) + 0.5f) {
    const auto width = static_cast<double>(plot.region.width);
    const double end = (static_cast<double>(plot.values.size.x) - plot.first) / plot.perPixel;
    firstColumn = static_cast<std::int64_t>(std::clamp(std::floor(-plot.first / plot.perPixel), 0.0, width));
    endColumn = static_cast<std::int64_t>(std::clamp(std::ceil(end), 0.0, width));

    firstStroked = static_cast<std::int64_t>(std::floor(plot.first - 0.5 - reach * plot.perPixel));
    strokeCount = zoomedIn ? static_cast<std::int64_t>((width + 2 * reach) * plot.perPixel) + 3 : plot.region.width;

    char* bytes = static_cast<char*>(scratch);
    moments = reinterpret_cast<Moments<double>*>(bytes);
    strokes = reinterpret_cast<PlotStroke*>(bytes + momentsBytes(plot));
    marks = reinterpret_cast<Rgba8*>(bytes + momentsBytes(plot) + strokesBytes(plot));
}

PlotTracing::PlotTracing(const PlotLayout& layout, std::int64_t parts) : layout_(layout), parts_(parts) {
    const auto [lo, hi] = layout.plot.range;
    logarithmic_ = layout.plot.logarithmic && lo > 0 && hi > 0;
    halfTop_ = (logarithmic_ ? std::log(hi) : hi) / 2;
    halfSpan_ = halfTop_ - (logarithmic_ ? std::log(lo) : lo) / 2;
}

PlotShader::PlotShader(const PlotLayout& layout)
    : layout_(layout),
      strokesPerPixel_(static_cast<float>(layout.zoomedIn ? layout.plot.perPixel : 1)),
      strokeAtLeft_(
          static_cast<float>(layout.zoomedIn ? layout.plot.first - 0.5 - static_cast<double>(layout.firstStroked) : 0)),
      lastStroke_(static_cast<float>(layout.strokeCount - 1)) {}

std::int64_t plotScratchBytes(const Plot& plot) {
    return momentsBytes(plot) + strokesBytes(plot) + plot.region.width * std::int64_t{sizeof(Rgba8)};
}

void paintPlot(const Plot& plot, void* scratch, const Target& target, cudaStream_t stream) {
    validate(plot);
    if (plot.region.width < 1 || plot.region.height < 1) return;
    const View& values = plot.values;
    const TensorEngine& engine = tensorEngineFor(values.memory);
    const PlotLayout layout(plot, scratch);
    if (layout.firstColumn < layout.endColumn) {
        const auto length = std::min(static_cast<std::int64_t>(std::ceil(plot.perPixel)), values.size.x);
        const Segments columns({values.data, values.type, {values.size.x}, {values.strides.x}},
                               (layout.endColumn - layout.firstColumn) * values.channels, length,
                               length * values.strides.x, values.memory);
        engine.run(ColumnMoments{columns, layout}, stream);
        engine.run(PlotTracing(layout, columns.parts), std::max(layout.strokeCount, plot.region.width), stream);
    }
    engine.run(PlotShader(layout), target, plot.region, stream);
}

}  // namespace cuscope
