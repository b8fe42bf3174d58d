#pragma once

#include "kernels/src/plot.hpp"
#include "kernels/src/segments.hpp"
#include "kernels/src/tone.hpp"

// A plot takes three steps: the moments of each column, then strokes in pixels, and then each pixel's distance from
// the strokes near it. A stroke is a column from its least value to its greatest or, zoomed in, a value to the next.
namespace cuscope {

/// In pixels from the region's top left corner. It has round ends, and a dot goes at its start.
struct PlotStroke {
    float x0;
    float y0;
    float x1;
    float y1;
};

/// What the three steps share.
struct PlotLayout {
    PlotLayout(const Plot& source, void* scratch);

    /// The first value whose centre is in this column or after it.
    CUSCOPE_SHARED std::int64_t firstValueOf(std::int64_t column) const {
        return static_cast<std::int64_t>(
            clamped(std::ceil(leftEdgeOf(column) - 0.5), 0.0, static_cast<double>(plot.values.size.x)));
    }

    CUSCOPE_SHARED double leftEdgeOf(std::int64_t column) const {
        return std::fma(static_cast<double>(column), plot.perPixel, plot.first);
    }

    Plot plot;
    bool zoomedIn;
    float dotRadius;  ///< 0 for none.
    float reach;      ///< No pixel further than this from a stroke is touched.

    /// The columns that the values lie in.
    std::int64_t firstColumn;
    std::int64_t endColumn;

    std::int64_t strokeCount;   ///< For each channel.
    std::int64_t firstStroked;  ///< Zoomed in, the value at which stroke 0 starts.

    /// In the scratch memory. The first two have the channels of one column, or of one stroke, side by side.
    Moments<double>* moments;
    PlotStroke* strokes;
    Rgba8* marks;  ///< For each column: its colour, or 0.
};

/// There is a segment for each channel of each column that has values.
struct ColumnMoments {
    Segments segments;
    PlotLayout layout;

    CUSCOPE_SHARED Segment segment(std::int64_t index) const {
        const View& values = layout.plot.values;
        const std::int64_t column = layout.firstColumn + index / values.channels;
        return {index % values.channels * values.strides.channel, layout.firstValueOf(column),
                layout.firstValueOf(column + 1)};
    }

    CUSCOPE_SHARED void store(std::int64_t index, std::int64_t part, const Moments<double>& moments) const {
        layout.moments[index * segments.parts + part] = moments;
    }
};

/// Makes the strokes of one index, and the mark of the column of that index.
class PlotTracing {
public:
    PlotTracing(const PlotLayout& layout, std::int64_t parts);

    CUSCOPE_SHARED void operator()(std::int64_t index, std::int64_t, std::int64_t) const {
        const int channels = layout_.plot.values.channels;
        const bool hasValues = index >= layout_.firstColumn && index < layout_.endColumn;
        Moments<double> all;
        CUSCOPE_NO_UNROLL
        for (int c = 0; c < channels; ++c) {
            Moments<double> column;
            for (std::int64_t part = 0; hasValues && part < parts_; ++part)
                column.merge(layout_.moments[((index - layout_.firstColumn) * channels + c) * parts_ + part]);
            all.merge(column);
            if (index >= layout_.strokeCount) continue;
            layout_.strokes[index * channels + c] =
                clipped(layout_.zoomedIn ? toNext(layout_.firstStroked + index, c) : upColumn(index, c, column));
        }
        if (index < layout_.plot.region.width)
            layout_.marks[index] = all.nan > 0 ? nanColour : all.inf > 0 ? infinityColour : 0;
    }

private:
    /// A stroke before it is clipped. There is none if y0 is a NaN.
    struct Line {
        double x0;
        double y0;
        double x1;
        double y1;
    };

    /// Pixels from the top, or NaN for a value that is not finite.
    CUSCOPE_SHARED double heightOf(double value) const {
        if (!isFinite(value)) return std::numeric_limits<double>::quiet_NaN();
        const double half = (logarithmic_ ? std::log(std::fmax(value, 0.0)) : value) / 2;
        return clamped((halfTop_ - half) / halfSpan_ * static_cast<double>(layout_.plot.region.height), -1e12, 1e12);
    }

    /// The heights of a value and of the next.
    CUSCOPE_SHARED Range heightsFrom(std::int64_t i, int channel) const {
        const View& values = layout_.plot.values;
        Range heights;
        CUSCOPE_NO_UNROLL
        for (std::int64_t k = i; k <= i + 1; ++k) {
            const bool inside = k >= 0 && k < values.size.x;
            heights = {heights.hi,
                       heightOf(inside ? loadDouble(values.type, values.address(k, 0, 0, channel)) : HUGE_VAL)};
        }
        return heights;
    }

    CUSCOPE_SHARED Line toNext(std::int64_t i, int channel) const {
        const auto [y0, y1] = heightsFrom(i, channel);
        const double x = (static_cast<double>(i) + 0.5 - layout_.plot.first) / layout_.plot.perPixel;
        return std::isnan(y1) ? Line{x, y0, x, y0} : Line{x, y0, x + 1 / layout_.plot.perPixel, y1};
    }

    /// It reaches the heights at which the polyline crosses the column's edges, which its neighbours reach too.
    CUSCOPE_SHARED Line upColumn(std::int64_t index, int channel, const Moments<double>& column) const {
        const double x = static_cast<double>(index) + 0.5;
        Line line{x, heightOf(column.min), x, heightOf(column.max)};
        if (std::isnan(line.y0)) return line;
        if (line.y0 > line.y1) line = {x, line.y1, x, line.y0};
        CUSCOPE_NO_UNROLL
        for (std::int64_t edge = index; edge <= index + 1; ++edge) {
            const std::int64_t before = layout_.firstValueOf(edge) - 1;
            const auto [from, to] = heightsFrom(before, channel);
            const double y = from + (to - from) * (layout_.leftEdgeOf(edge) - 0.5 - static_cast<double>(before));
            line = {x, std::fmin(line.y0, y), x, std::fmax(line.y1, y)};
        }
        return line;
    }

    /// Cuts a line to just outside the region, where a float has enough digits. One that misses it is put further out.
    CUSCOPE_SHARED PlotStroke clipped(const Line& line) const {
        const float margin = layout_.reach + 1;
        Range kept{0, 1};
        const auto keep = [&](double from, double to, std::int64_t length) {
            const double before = -margin - from;
            const double after = static_cast<double>(length) + margin - from;
            if (from == to) {
                if (before > 0 || after < 0) kept.hi = -1;
                return;
            }
            kept = {std::fmax(kept.lo, (from < to ? before : after) / (to - from)),
                    std::fmin(kept.hi, (from < to ? after : before) / (to - from))};
        };
        keep(line.x0, line.x1, layout_.plot.region.width);
        keep(line.y0, line.y1, layout_.plot.region.height);
        if (std::isnan(line.y0) || kept.lo > kept.hi) return {-margin, -margin, -margin, -margin};
        const auto along = [](double from, double to, double t) { return static_cast<float>(from + (to - from) * t); };
        return {along(line.x0, line.x1, kept.lo), along(line.y0, line.y1, kept.lo), along(line.x0, line.x1, kept.hi),
                along(line.y0, line.y1, kept.hi)};
    }

    PlotLayout layout_;
    std::int64_t parts_;
    bool logarithmic_;
    double halfTop_;  ///< Halves, because the width of a range of doubles may not be a double.
    double halfSpan_;
};

class PlotShader {
public:
    explicit PlotShader(const PlotLayout& layout);

    CUSCOPE_SHARED Rgba8 operator()(std::int64_t column, std::int64_t row) const {
        const Plot& plot = layout_.plot;
        if (column < layout_.firstColumn || column >= layout_.endColumn) return plot.background;
        if (layout_.marks[column] != 0) return layout_.marks[column];

        const float x = static_cast<float>(column) + 0.5f;
        const float y = static_cast<float>(row) + 0.5f;
        const auto strokeAt = [&](float across) {
            return static_cast<int>(clamped(across * strokesPerPixel_ + strokeAtLeft_, 0.f, lastStroke_));
        };
        const int first = strokeAt(x - layout_.reach);
        const int last = strokeAt(x + layout_.reach);
        Rgba8 pixel = plot.background;
        for (int c = 0; c < plot.values.channels; ++c) {
            float coverage = 0;
            for (int k = first; k <= last; ++k) {
                const float share = coverageBy(layout_.strokes[k * plot.values.channels + c], x, y);
                coverage = share > coverage ? share : coverage;
            }
            pixel = over(plot.colours[c], pixel, coverage);
        }
        return pixel;
    }

private:
    CUSCOPE_SHARED float coverageBy(const PlotStroke& stroke, float x, float y) const {
        const float reach = layout_.reach;
        const float v = y - stroke.y0;
        const float dy = stroke.y1 - stroke.y0;
        if (std::abs(v - dy / 2) > std::abs(dy / 2) + reach) return 0;
        const float u = x - stroke.x0;
        const float dx = stroke.x1 - stroke.x0;
        const float t = clamped((u * dx + v * dy) / (dx * dx + dy * dy + 1e-12f), 0.f, 1.f);
        const auto inside = [](float radius, float a, float b) { return radius + 0.5f - std::sqrt(a * a + b * b); };
        const float line = inside(layout_.plot.thickness / 2, u - t * dx, v - t * dy);
        return clamped(layout_.dotRadius > 0 ? std::max(line, inside(layout_.dotRadius, u, v)) : line, 0.f, 1.f);
    }

    PlotLayout layout_;
    float strokesPerPixel_;
    float strokeAtLeft_;
    float lastStroke_;
};

}  // namespace cuscope
