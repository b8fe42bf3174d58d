#include "viewer/io/light.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "interop/src/element.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

/// A background is at least this far away, and this many times as far as all else.
constexpr double nearestBackground = 1000;
constexpr double backgroundRatio = 50;

/// What some thousands of texels hold, apart from alpha.
struct Survey {
    std::vector<double> magnitudes;  ///< Ascending. Zero stands for no measurement, so it is left out.
    std::size_t negative = 0;        ///< Too far below zero to be noise or a colour outside the gamut.
    std::size_t aboveWhite = 0;
    bool grey = true;
};

int coloursOf(const Part& image) { return image.view().channels - (image.alpha ? 1 : 0); }

Survey surveyOf(const Part& image) {
    constexpr std::int64_t mostTexels = 4096;
    constexpr std::int64_t prime = 2'654'435'761;  // Steps of it follow no row or column.
    const View view = image.view();
    const int colours = coloursOf(image);
    Survey survey;
    for (std::int64_t i = 0; i < std::min(view.size.count(), mostTexels); ++i) {
        const std::int64_t texel = i * prime % view.size.count();
        const auto sample = [&](int c) {
            return loadDouble(view.type, view.address(texel % view.size.x, texel / view.size.x, 0, c));
        };
        for (int c = 0; c < colours; ++c) {
            const double value = sample(c);
            if (!std::isfinite(value)) continue;
            survey.grey = survey.grey && value == sample(0);
            survey.negative += value < -0.1 ? 1 : 0;
            survey.aboveWhite += value > 1 ? 1 : 0;
            if (value != 0) survey.magnitudes.push_back(std::abs(value));
        }
    }
    std::ranges::sort(survey.magnitudes);
    return survey;
}

/// The magnitude from which on a value is background. There is at least one magnitude.
double horizonOf(const std::vector<double>& magnitudes) {
    const auto beyond = [](double magnitude) { return std::max(nearestBackground, backgroundRatio * magnitude); };
    const auto gap = std::adjacent_find(magnitudes.begin() + std::ssize(magnitudes) / 200, magnitudes.end(),
                                        [&](double lesser, double greater) { return greater >= beyond(lesser); });
    return beyond(gap == magnitudes.end() ? magnitudes.back() : *gap);
}

Part withoutBackground(Part image, const Survey& survey) {
    if (survey.magnitudes.empty()) return image;
    const double horizon = horizonOf(survey.magnitudes);
    const View view = image.view();
    const int colours = coloursOf(image);
    Range foreground{HUGE_VAL, -HUGE_VAL};
    bool hasBackground = false;
    for (std::int64_t y = 0; y < view.size.y; ++y) {
        for (std::int64_t x = 0; x < view.size.x; ++x) {
            for (int c = 0; c < colours; ++c) {
                const double value = loadDouble(view.type, view.address(x, y, 0, c));
                if (std::abs(value) < horizon) {
                    foreground = {std::min(foreground.lo, value), std::max(foreground.hi, value)};
                } else if (std::isfinite(value)) {
                    hasBackground = true;
                }
            }
        }
    }
    if (hasBackground && foreground.lo < foreground.hi) image.range = foreground;
    return image;
}

}  // namespace

Part asMeasurements(Part image) {
    const Survey survey = surveyOf(image);
    return withoutBackground(std::move(image), survey);
}

Part asLightOrMeasurements(Part image) {
    const Survey survey = surveyOf(image);
    const std::size_t count = survey.magnitudes.size();
    if (10 * survey.negative > count || (survey.grey && 2 * survey.aboveWhite > count))
        return withoutBackground(std::move(image), survey);

    image = asLinearLight(std::move(image));
    // Light in physical units would be all white.
    if (20 * survey.aboveWhite > 19 * count) image.range = Range{0, survey.magnitudes[count * 9 / 10]};
    return image;
}

}  // namespace cuscope::io
