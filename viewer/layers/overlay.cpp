#include "viewer/layers/overlay.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/src/tone.hpp"
#include "viewer/layers/readout.hpp"

namespace cuscope::viewer {
namespace {

/// The scale of a bar. On a log scale, equal ratios are equal steps where the range allows that.
struct BarScale {
    explicit BarScale(const Display& display)
        : range(visibleRange(display)),
          curve(display.logarithmic ? LogCurve(range, display.colormap == Colormap::diverging) : LogCurve{}) {}

    double shareOf(double value) const {
        const auto level = static_cast<float>(255 * shareOfRange(value, range) - curve.origin);
        return (curve.applies() ? curve(level) : level) / 255;
    }

    Range range;
    LogCurve curve;
};

}  // namespace

Rgba8 ColourBar::colourAt(double share) const {
    Display straight = display;
    straight.logarithmic = false;
    return Tone(straight, lookupTable.empty() ? nullptr : lookupTable.data())
        .colour(static_cast<float>(255 * share), 0, 0, 1, 255);
}

std::vector<std::pair<double, double>> ColourBar::ticks(int count) const {
    const BarScale scale(display);
    const auto [lo, hi] = std::minmax(scale.range.lo, scale.range.hi);
    std::vector<double> values;
    if (display.logarithmic) {
        const double top = std::floor(std::log10(std::max(-lo, hi)));
        values.push_back(0);
        for (const double factor : {1, -1, 2, 5}) {
            for (int down = 0; down < 40; ++down) values.push_back(factor * std::pow(10.0, top - down));
        }
    }
    const double step = roundStep((hi / 2 - lo / 2) / count * 2);
    for (int i = 0; i <= count; ++i) values.push_back((std::ceil(lo / step) + i) * step + 0.0);

    std::vector<std::pair<double, double>> ticks;
    for (const double value : values) {
        const double share = scale.shareOf(value);
        const auto crowds = [&](const auto& tick) { return std::abs(tick.second - share) < 0.6 / count; };
        if (share > -1e-6 && share < 1 + 1e-6 && std::ranges::none_of(ticks, crowds)) ticks.emplace_back(value, share);
    }
    return ticks;
}

std::string Measured::Figure::brief() const {
    std::string text;
    for (const double value : values) text += (text.empty() ? "" : ", ") + viewer::brief(value, within);
    return unit.empty() ? text : text + ' ' + unit;
}

std::string Measured::text() const {
    std::string text;
    for (const auto& [name, values, unit, within] : figures)
        text += fmt::format("{}\t{}{}{}\n", name, fmt::join(values, "\t"), unit.empty() ? "" : "\t", unit);
    for (std::int64_t i = 0; i < profile.samples(); ++i)
        text += fmt::format("sample {}\t{}\n", i,
                            fmt::join(std::span(profile.values).subspan(i * profile.channels, profile.channels), "\t"));
    return text;
}

}  // namespace cuscope::viewer
