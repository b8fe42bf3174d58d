#include "viewer/sources/content.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interop/src/text.hpp"
#include "interop/src/view_rules.hpp"
#include "kernels/src/point_engine.hpp"

namespace cuscope::viewer {
namespace {

/// The samples and a range that their format or type fixes, except that a few outliers do not squeeze that range
/// into one bin.
HistogramRule histogramRuleOf(const Content& content, std::optional<Range> fixed) {
    HistogramRule rule{.channels = content.colourChannels(), .lastWidth = isFloat(content.view.type) ? 0. : 1.};
    if (!fixed) return rule;
    const auto [lo, hi] = std::minmax(fixed->lo, fixed->hi);
    rule.atLeast = {lo, hi};
    if (content.linearLight) rule.atMost = {lo - 3 * (hi - lo), hi + 3 * (hi - lo)};
    return rule;
}

void merge(ChannelStatistics& total, std::int64_t counted, const ChannelStatistics& next, std::int64_t added) {
    const auto before = static_cast<double>(counted - total.nan - total.inf);
    const auto more = static_cast<double>(added - next.nan - next.inf);
    const double mean = before == 0 ? next.mean
                        : more == 0 ? total.mean
                                    : std::lerp(total.mean, next.mean, more / (before + more));
    total = {std::fmin(total.min, next.min), std::fmax(total.max, next.max), mean, total.nan + next.nan,
             total.inf + next.inf};
}

/// Several items take two rounds: one to find a range that holds them all, and one to count in it.
Measures measuresOf(const Content& content, const HistogramRule& rule, cudaStream_t stream) {
    Measures total = content.engine().measure(content.item(0), rule, stream);
    if (content.items == 1) return total;
    const std::int64_t texels = content.view.size.count();
    Range& range = total.histogramRange;
    for (std::int64_t i = 1; i < content.items; ++i) {
        const Measures next = content.engine().measure(content.item(i), rule, stream);
        for (int c = 0; c < content.view.channels; ++c)
            merge(total.statistics[c], i * texels, next.statistics[c], texels);
        range = {std::min(range.lo, next.histogramRange.lo), std::max(range.hi, next.histogramRange.hi)};
    }
    total.histogram = {};
    for (std::int64_t i = 0; i < content.items; ++i) {
        const Histogram next = content.engine().measure(content.item(i), HistogramRule::fixed(range), stream).histogram;
        for (std::size_t c = 0; c < next.size(); ++c) {
            for (int bin = 0; bin < histogramBins; ++bin) total.histogram[c][bin] += next[c][bin];
        }
    }
    return total;
}

/// Measures again, without the finite coordinates of points that have one that is not.
void keepFinitePoints(Content& points, cudaStream_t stream) {
    const View& view = points.view;
    const std::shared_ptr<void> sifted = points.engine().allocate(8 * view.size.count() * view.channels);
    pointEngineFor(view.memory).run(PointSifting{view, static_cast<double*>(sifted.get())}, stream);
    const View finite = View::packed(sifted.get(), Type::f64, view.size, view.channels, view.memory);
    const Statistics statistics = points.engine().measure(finite, {}, stream).statistics;
    for (int c = 0; c < view.channels; ++c) {
        points.statistics[c] = {statistics[c].min, statistics[c].max, statistics[c].mean, points.statistics[c].nan,
                                points.statistics[c].inf};
    }
}

/// The extremes, unless they span twenty times what the middle 98% of a sample of the points does.
std::array<Range, 3> boxOf(const Content& points, cudaStream_t stream) {
    View sample = points.view.slice(0);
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
        all[axis] = bulk[axis] = {points.statistics[axis].min, points.statistics[axis].max};
        if (const std::size_t tail = values.size() / 100; tail > 0)
            bulk[axis] = {values[tail], values[values.size() - 1 - tail]};
        allSpan = std::max(allSpan, all[axis].hi - all[axis].lo);
        bulkSpan = std::max(bulkSpan, bulk[axis].hi - bulk[axis].lo);
    }
    return bulkSpan > 0 && allSpan > 20 * bulkSpan ? bulk : all;
}

/// Both ends are NaN if no sample is finite.
Range boundsOf(const Statistics& statistics, int firstChannel, int channels) {
    Range bounds{statistics[firstChannel].min, statistics[firstChannel].max};
    for (int c = firstChannel; c < firstChannel + channels; ++c) {
        bounds = {std::fmin(bounds.lo, statistics[c].min), std::fmax(bounds.hi, statistics[c].max)};
    }
    return bounds;
}

/// The default range, where it does not depend on the values.
std::optional<Range> fixedRangeOf(const Content& content) {
    if (content.range) return content.range;
    const Type type = content.view.type;
    if (type == Type::boolean) return Range{0, 1};
    if (type == Type::u8) return Range{0, 255};
    if (type == Type::i8) return Range{-128, 127};
    if (type == Type::u16 && content.view.channels >= 3) return Range{0, 65535};
    return std::nullopt;
}

}  // namespace

View Content::item(std::int64_t index) const {
    View result = view;
    result.data = static_cast<const char*>(view.data) + index * itemStride;
    return result;
}

std::int64_t Content::bytes() const {
    std::int64_t total = (lent ? 0 : items * packedBytes(view)) + (colours ? packedBytes(colours->view) : 0);
    for (const Content* part : {depth.get(), labels.get(), image.get()})
        total += part != nullptr && !lent ? part->bytes() : 0;
    return total;
}

std::int64_t Content::nanCount() const {
    return statistics[0].nan + statistics[1].nan + statistics[2].nan + statistics[3].nan;
}

std::int64_t Content::infCount() const {
    return statistics[0].inf + statistics[1].inf + statistics[2].inf + statistics[3].inf;
}

Display Content::plainDisplay() const {
    Display display(defaultRange);
    display.srgb = linearLight;
    return display;
}

Range Content::extremes(std::optional<int> channel) const {
    const auto [lo, hi] = boundsOf(statistics, channel.value_or(0), channel ? 1 : colourChannels());
    return lo < hi ? Range{lo, hi} : HistogramRule::rangeAround(lo);
}

Content measure(io::Decoded decoded, cudaStream_t stream) {
    if (decoded.kind != Kind::volume && decoded.items > 1) {
        decoded.view.size.z = std::exchange(decoded.items, 1);
        decoded.view.strides.z = decoded.itemStride;
    }
    Content content{std::move(decoded)};
    if (content.kind == Kind::points && content.view.size.x == 0) {
        content.statistics.fill({NAN, NAN, NAN, 0, 0});
        content.box.fill({NAN, NAN});
        return content;
    }
    validate(content.view);
    const std::optional<Range> fixed = fixedRangeOf(content);
    static_cast<Measures&>(content) = measuresOf(content, histogramRuleOf(content, fixed), stream);

    if (content.kind == Kind::points && content.nanCount() + content.infCount() > 0) keepFinitePoints(content, stream);
    if (content.kind == Kind::points) content.box = boxOf(content, stream);

    const Range bounds = boundsOf(content.statistics, 0, content.colourChannels());
    const bool aboutUnit = isFloat(content.view.type) && bounds.lo >= -0.1 && bounds.hi <= 1.1;
    content.defaultRange = fixed.value_or(aboutUnit ? Range{0, 1} : content.extremes());
    return content;
}

std::string describeShape(const Content& content) {
    const View& view = content.view;
    const bool volume = content.kind == Kind::volume;
    const std::int64_t batch = content.batchSize();
    const std::string size = content.kind == Kind::points ? fmt::format("{} points", view.size.x)
                             : volume                     ? concat(view.size)
                                                          : concat(Extent{view.size.x, view.size.y});
    return fmt::format("{}{}, {} x {}", batch > 1 ? fmt::format("{} of ", batch) : "", size, view.channels,
                       nameOf(view.type));
}

}  // namespace cuscope::viewer
