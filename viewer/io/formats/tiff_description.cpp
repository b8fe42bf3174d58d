#include "viewer/io/formats/tiff_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/io/header_text.hpp"
#include "viewer/io/units.hpp"

namespace cuscope::io {
namespace {

/// The text between `label` and `terminator`, or `otherwise`.
std::string_view field(std::string_view text, std::string_view label, char terminator,
                       std::string_view otherwise = {}) {
    const std::size_t at = text.find(label);
    if (at == std::string_view::npos) return otherwise;
    text.remove_prefix(at + label.size());
    return text.substr(0, text.find(terminator));
}

double number(std::string_view text) { return parseNumber<double>(text).value_or(0); }

std::array<double, 3> imageJSpacing(std::string_view text, double xResolution, double yResolution) {
    const std::string_view unit = field(text, "\nunit=", '\n');
    return {
        millimetresIn(unit) / xResolution, millimetresIn(field(text, "\nyunit=", '\n', unit)) / yResolution,
        millimetresIn(field(text, "\nzunit=", '\n', unit)) * std::abs(number(field(text, "\nspacing=", '\n', "1")))};
}

std::optional<TiffDescription::Calibration> imageJCalibration(std::string_view text) {
    constexpr int none = 20;
    TiffDescription::Calibration calibration{parseNumber<int>(field(text, "\ncf=", '\n')).value_or(none)};
    if (calibration.function == none) return std::nullopt;
    for (std::size_t i = 0; i < calibration.coefficients.size(); ++i) {
        const auto value = parseNumber<double>(field(text, fmt::format("\nc{}=", i), '\n'));
        // Each fitted function has at least two.
        if (value ? !std::isfinite(*value) : i < 2 && calibration.function < none)
            throwDamaged("TIFF", "its ImageJ calibration lacks a coefficient");
        calibration.coefficients[i] = value.value_or(0);
    }
    calibration.clipsAtZero = field(text, "\nzeroclip=", '\n') == "true";
    return calibration;
}

std::optional<Range> imageJRange(std::string_view text) {
    const Range range{number(field(text, "\nmin=", '\n')), number(field(text, "\nmax=", '\n'))};
    if (range.lo < range.hi && std::isfinite(range.hi - range.lo)) return range;
    return std::nullopt;
}

double omeSpacing(std::string_view text, char axis) {
    return number(field(text, fmt::format("PhysicalSize{}=\"", axis), '"')) *
           millimetresIn(field(text, fmt::format("PhysicalSize{}Unit=\"", axis), '"', "um"));
}

std::int64_t count(std::string_view text) { return parseNumber<std::int64_t>(text).value_or(1); }

/// `order` has the letters c, z and t in either case, fastest first. With any missing there are no axes.
std::vector<TiffDescription::Axis> axesInOrder(std::string_view order, std::int64_t c, std::int64_t z, std::int64_t t) {
    const std::string letters = lowerCase(order);
    if (!std::ranges::is_permutation(letters, std::string_view("czt"))) return {};
    std::vector<TiffDescription::Axis> axes;
    for (const char letter : letters) {
        const std::int64_t length = letter == 'c' ? c : letter == 'z' ? z : t;
        if (length > 1) axes.push_back({letter == 'z' ? 'd' : letter, length});
    }
    return axes;
}

std::vector<TiffDescription::Axis> imageJAxes(std::string_view text) {
    return axesInOrder(field(text, "\norder=", '\n', "czt"), count(field(text, "\nchannels=", '\n')),
                       count(field(text, "\nslices=", '\n')), count(field(text, "\nframes=", '\n')));
}

/// OME counts a page's `samples` as channels.
std::vector<TiffDescription::Axis> omeAxes(std::string_view text, int samples) {
    // The first image's attributes. The space before a name tells SizeZ from PhysicalSizeZ.
    std::string pixels = fmt::format(" {}", field(text, "Pixels ", '>'));
    std::ranges::replace_if(
        pixels, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    const auto size = [&](char axis) { return count(field(pixels, fmt::format(" Size{}=\"", axis), '"')); };
    return axesInOrder(field(pixels, "DimensionOrder=\"XY", '"'), size('C') / std::max(samples, 1), size('Z'),
                       size('T'));
}

}  // namespace

TiffDescription TiffDescription::parse(std::string_view text, double xResolution, double yResolution,
                                       const TiffPage& page) {
    TiffDescription description;
    if (text.starts_with("ImageJ=")) {
        description.images = parseNumber<std::int64_t>(field(text, "\nimages=", '\n')).value_or(0);
        description.pageAxes = imageJAxes(text);
        description.spacing = imageJSpacing(text, xResolution, yResolution);
        description.calibration = imageJCalibration(text);
        description.displayRange = imageJRange(text);
    } else if (text.find("<OME") != std::string_view::npos) {
        description.pageAxes = omeAxes(text, page.samples);
        description.spacing = {omeSpacing(text, 'X'), omeSpacing(text, 'Y'), omeSpacing(text, 'Z')};
    } else if (text.find(R"("truncated": true)") != std::string_view::npos) {
        // So tifffile marks a stack that has tags for its first slice only.
        std::int64_t samples = 1;
        for (const std::string_view length : split(field(text, R"("shape": [)", ']'), ", "))
            samples = product({samples, count(length)});
        description.images = samples / std::max<std::int64_t>(product({page.size.x, page.size.y, page.samples}), 1);
    }
    for (double& step : description.spacing) step = std::isfinite(step) && step > 0 ? step : 0;
    return description;
}

}  // namespace cuscope::io
