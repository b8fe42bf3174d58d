#pragma once

#include <algorithm>

#include "kernels/src/painter.hpp"
#include "kernels/src/unroll.hpp"

namespace cuscope {

/// The maths of any painting: a grid, a range for each tile, channels anywhere, and any type whose Real is R.
template <class R>
class TilePainter {
public:
    /// Without `pivoted`, it serves `values` and not `pixel`.
    TilePainter(const Painting& painting, bool pivoted)
        : image_(onOneScale(painting)),
          exposure_(painting.display),
          ranges_(pivoted ? painting.tileRanges : nullptr),
          gridColumns_(painting.grid.columns),
          rowStride_(painting.tileRowStride()),
          offsets_{painting.channelOffset(0), painting.channelOffset(1), painting.channelOffset(2),
                   painting.channelOffset(painting.view.channels - 1)},
          pivot_(pivoted ? image_.levels.pivot : 0),
          opaque_(static_cast<R>(opaqueValueOf(painting.view.type))),
          logarithmic_(painting.display.logarithmic),
          premultiplied_(image_.alpha && painting.display.alpha == Alpha::premultiplied),
          showsPeaks_(pivoted && painting.showsPeaks) {}

    CUSCOPE_SHARED Footprint column(std::int64_t x) const { return image_.columns.tiledFootprint(x); }
    CUSCOPE_SHARED Footprint row(std::int64_t y) const { return image_.rows.tiledFootprint(y); }

    CUSCOPE_SHARED const Tone& tone() const { return image_.tone; }

    /// `nearTone` is `tone()`, or a copy of it that is quicker to read.
    CUSCOPE_SHARED Rgba8 pixel(const Footprint& x, const Footprint& y, const Tone& nearTone) const {
        const Sum sum = sumOver(x, y);
        return sum.area > 0 ? image_.shade(sum.mean(), nearTone) : image_.background;
    }

    /// Stores the values of pixel (x, y), one float a channel, in packed rows. Outside the source they are zero.
    CUSCOPE_SHARED void storeValues(std::int64_t x, std::int64_t y, std::int64_t width, float* out) const {
        const Sum sum = sumOver(column(x), row(y));
        const Texel texel = sum.area > 0 ? sum.mean() : Texel{};
        out += (y * width + x) * image_.view.channels;
        out[0] = static_cast<float>(texel.r);
        if (image_.colours > 1) out[1] = static_cast<float>(texel.g);
        if (image_.colours > 2) out[2] = static_cast<float>(texel.b);
        if (image_.view.channels > image_.colours) out[image_.colours] = static_cast<float>(texel.a);
    }

private:
    using Texel = typename Painter<R>::Texel;

    /// A sum keeps a NaN or an infinity, so one such texel shows however far the grid is reduced.
    struct Sum {
        Texel texel;
        R area = 0;      ///< The weight of the alpha.
        R coverage = 0;  ///< The weight of the colours.

        CUSCOPE_SHARED void add(const Sum& other) {
            texel = {texel.r + other.texel.r, texel.g + other.texel.g, texel.b + other.texel.b,
                     texel.a + other.texel.a};
            area += other.area;
            coverage += other.coverage;
        }

        /// Each channel keeps the value that is further from `zero`, or that is NaN. Both sums are of one texel.
        CUSCOPE_SHARED void keepPeaks(const Sum& other, R zero) {
            const auto peak = [&](R own, R next) {
                return area == 0 || std::isnan(next) || std::abs(next - zero) > std::abs(own - zero) ? next : own;
            };
            *this = {{peak(texel.r, other.texel.r), peak(texel.g, other.texel.g), peak(texel.b, other.texel.b)}, 1, 1};
        }

        CUSCOPE_SHARED Texel mean() const {
            const R share = 1 / coverage;
            return {texel.r * share, texel.g * share, texel.b * share, texel.a / area};
        }
    };

    /// The texels of a footprint that lie in one tile.
    struct Run {
        std::int64_t tile;
        std::int64_t first;
        std::int64_t begin;  ///< This and `end` count from the start of the footprint.
        std::int64_t end;

        CUSCOPE_SHARED static Run firstOf(const Footprint& whole, std::int64_t tileLength) {
            return {whole.tile, whole.first, 0, std::min(whole.count, tileLength - whole.first)};
        }
        CUSCOPE_SHARED void advance(const Footprint& whole, std::int64_t tileLength) {
            *this = {tile + 1, 0, end, std::min(whole.count, end + tileLength)};
        }
    };

    /// Tiles that have their own ranges are brought to -1..1 before they are mixed and shaded.
    static Painting onOneScale(Painting painting) {
        if (painting.tileRanges == nullptr) return painting;
        Display& display = painting.display;
        display.range = {-1, 1};
        display.exposure = display.offset = 0;
        display.logarithmic = false;
        if (display.alpha == Alpha::premultiplied) display.alpha = Alpha::keep;
        return painting;
    }

    CUSCOPE_SHARED Sum sumOver(const Footprint& x, const Footprint& y) const {
        const Extent& size = image_.view.size;
        Sum total;
        for (Run down = Run::firstOf(y, size.y); down.begin < y.count; down.advance(y, size.y)) {
            for (Run across = Run::firstOf(x, size.x); across.begin < x.count; across.advance(x, size.x)) {
                const std::int64_t tile = down.tile * gridColumns_ + across.tile;
                if (tile >= size.z) break;
                LogCurve curve;
                LevelMap<R> levels = image_.levels;
                if (ranges_ != nullptr) {
                    const Range visible = exposure_.visiblePartOf(ranges_[tile]);
                    if (logarithmic_) curve = LogCurve(visible, exposure_.symmetric);
                    levels = LevelMap<R>(visible, curve.origin);
                }
                const R pivot = ranges_ != nullptr ? levels.pivot : pivot_;
                if (showsPeaks_) {
                    Sum peaks = peaksIn(across, down, pivot);
                    if (ranges_ != nullptr) bringToOneScale(peaks, levels, curve);
                    total.keepPeaks(peaks, ranges_ != nullptr ? 0 : -pivot);
                    continue;
                }
                Sum sum;
                dispatch(image_.view.type, [&](auto zero) {
                    if constexpr (std::is_same_v<Real<decltype(zero)>, R>)
                        sum = sumIn<decltype(zero)>(x, across, y, down, pivot);
                });
                if (ranges_ != nullptr) bringToOneScale(sum, levels, curve);
                total.add(sum);
            }
        }
        return total;
    }

    template <class T>
    CUSCOPE_SHARED Sum sumIn(const Footprint& x, const Run& across, const Footprint& y, const Run& down,
                             R pivot) const {
        const View& view = image_.view;
        const bool weighted = image_.weighted && !premultiplied_ && (x.count > 1 || y.count > 1);
        const char* start =
            static_cast<const char*>(view.address(across.first, down.first, across.tile)) + down.tile * rowStride_;
        Sum sum;
        CUSCOPE_NO_UNROLL
        for (std::int64_t j = down.begin; j < down.end; ++j, start += view.strides.y) {
            const float rowWeight = y.weight(j);
            const char* address = start;
            CUSCOPE_NO_UNROLL
            for (std::int64_t i = across.begin; i < across.end; ++i, address += view.strides.x) {
                R weight = rowWeight * x.weight(i);
                sum.area += weight;
                if (view.channels > image_.colours) {
                    const R alpha = load<T>(address + offsets_[3]);
                    sum.texel.a += weight * alpha;
                    if (weighted) weight *= image_.coverageOf(alpha);
                }
                sum.coverage += weight;
                sum.texel.r += weight * (load<T>(address + offsets_[0]) - pivot);
                if (image_.colours > 1) sum.texel.g += weight * (load<T>(address + offsets_[1]) - pivot);
                if (image_.colours > 2) sum.texel.b += weight * (load<T>(address + offsets_[2]) - pivot);
            }
        }
        return sum;
    }

    CUSCOPE_SHARED Sum peaksIn(const Run& across, const Run& down, R pivot) const {
        const View& view = image_.view;
        const char* start =
            static_cast<const char*>(view.address(across.first, down.first, across.tile)) + down.tile * rowStride_;
        Sum peaks;
        CUSCOPE_NO_UNROLL
        for (std::int64_t j = down.begin; j < down.end; ++j, start += view.strides.y) {
            const char* address = start;
            CUSCOPE_NO_UNROLL
            for (std::int64_t i = across.begin; i < across.end; ++i, address += view.strides.x) {
                const auto channel = [&](int c) -> R {
                    return c < image_.colours ? load<float>(address + offsets_[c]) - pivot : 0;
                };
                peaks.keepPeaks({{channel(0), channel(1), channel(2)}}, -pivot);
            }
        }
        return peaks;
    }

    /// The colours come out from 0 to 2, which is -1 to 1 less the pivot.
    CUSCOPE_SHARED void bringToOneScale(Sum& sum, const LevelMap<R>& levels, const LogCurve& curve) const {
        Texel mean = sum.mean();
        // A colour map shows the mean of the channels, which must be taken before they are clamped.
        if (image_.tone.palette.count != 0 && image_.colours > 1)
            mean.r = mean.g = mean.b = (mean.r + mean.g + mean.b) / static_cast<R>(image_.colours);
        const R gain = premultiplied_ && mean.a > 0 ? opaque_ / mean.a : 1;
        const auto scaled = [&](R value) -> R {
            if (!isFinite(value)) return value * levels.scale;
            const float level = levels(value * gain + levels.pivot * (gain - 1));
            return sum.coverage * (clamped(curve.applies() ? curve(level) : level, 0.f, 255.f) * (2.f / 255));
        };
        sum.texel.r = scaled(mean.r);
        if (image_.colours > 1) sum.texel.g = scaled(mean.g);
        if (image_.colours > 2) sum.texel.b = scaled(mean.b);
    }

    Painter<R> image_;  ///< Shades the mean of a pixel's texels.
    Exposure exposure_;
    const Range* ranges_;
    std::int64_t gridColumns_;
    std::int64_t rowStride_;
    std::int64_t offsets_[4];  ///< Of red, green, blue and the last channel.
    R pivot_;
    R opaque_;
    bool logarithmic_;
    bool premultiplied_;
    bool showsPeaks_;
};

/// Calls `visit` with the TilePainter that suits the painting's type.
template <class Visit>
void withTilePainter(const Painting& painting, const Visit& visit, bool pivoted = true) {
    if (dispatch(painting.view.type, [](auto zero) { return std::is_same_v<Real<decltype(zero)>, float>; })) {
        visit(TilePainter<float>(painting, pivoted));
    } else {
        visit(TilePainter<double>(painting, pivoted));
    }
}

}  // namespace cuscope
