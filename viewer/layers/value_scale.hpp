#pragma once

#include <algorithm>
#include <cmath>

#include "viewer/sources/track.hpp"

namespace cuscope::viewer {

/// For a source's values over its steps. It is linear up to about `unit`, and logarithmic beyond, so that values that
/// blow up do not flatten all that came before.
struct ValueScale {
    explicit ValueScale(const Overview& overview) {
        Range all{NAN, NAN};
        std::vector<double> reaches;
        for (const Overview::Column& column : overview.columns) {
            all = {std::fmin(all.lo, column.figures.min), std::fmax(all.hi, column.figures.max)};
            if (const double reach = std::fmax(-column.figures.min, column.figures.max); reach > 0)
                reaches.push_back(reach);
        }
        std::ranges::sort(reaches);
        if (!std::isnan(all.lo)) values = all;
        if (!reaches.empty()) unit = reaches[reaches.size() / 10];
    }

    double level(double value) const { return std::asinh(std::clamp(value / unit, -1e300, 1e300)); }
    double valueAt(double fraction) const {
        return unit * std::sinh(std::lerp(level(values.lo), level(values.hi), fraction));
    }
    double fractionOf(double value) const {
        const double span = level(values.hi) - level(values.lo);
        return span > 0 ? (level(value) - level(values.lo)) / span : 0.5;
    }

    Range values{0, 1};
    double unit = 1;
};

/// A few lines about the steps at a fraction of an overview's width.
std::vector<std::string> describeColumn(const Overview& overview, double place);

}  // namespace cuscope::viewer
