#include "viewer/io/formats/tiff_description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/io/header_text.hpp"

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

/// 0 for what is no length, such as "pixel".
double millimetresIn(std::string_view unit) {
    // The micro sign comes in UTF-8, in Latin-1, as a Greek mu, and escaped for Java or XML.
    constexpr std::array<std::pair<std::string_view, double>, 14> units{{
        {"nm", 1e-6},
        {"um", 1e-3},
        {"micron", 1e-3},
        {"microns", 1e-3},
        {"\xc2\xb5m", 1e-3},
        {"\xb5m", 1e-3},
        {"\xce\xbcm", 1e-3},
        {"\\u00B5m", 1e-3},
        {"&#181;m", 1e-3},
        {"mm", 1},
        {"cm", 10},
        {"inch", 25.4},
        {"m", 1000},
        {"meter", 1000},
    }};
    const auto found = std::ranges::find(units, unit, [](const auto& entry) { return entry.first; });
    return found == units.end() ? 0 : found->second;
}

double number(std::string_view text) { return parseNumber<double>(text).value_or(0); }

std::array<double, 3> imageJSpacing(std::string_view text, double xResolution, double yResolution) {
    const std::string_view unit = field(text, "\nunit=", '\n');
    return {
        millimetresIn(unit) / xResolution, millimetresIn(field(text, "\nyunit=", '\n', unit)) / yResolution,
        millimetresIn(field(text, "\nzunit=", '\n', unit)) * std::abs(number(field(text, "\nspacing=", '\n', "1")))};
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

TiffDescription TiffDescription::parse(std::string_view text, double xResolution, double yResolution, int samples) {
    TiffDescription description;
    std::array<double, 3> spacing{};
    if (text.starts_with("ImageJ=")) {
        description.images = parseNumber<std::int64_t>(field(text, "\nimages=", '\n')).value_or(0);
        description.pageAxes = imageJAxes(text);
        spacing = imageJSpacing(text, xResolution, yResolution);
    } else if (text.find("<OME") != std::string_view::npos) {
        description.pageAxes = omeAxes(text, samples);
        spacing = {omeSpacing(text, 'X'), omeSpacing(text, 'Y'), omeSpacing(text, 'Z')};
    }
    if (std::ranges::all_of(spacing, [](double step) { return std::isfinite(step) && step > 0; })) {
        description.spacing = spacing;
    }
    return description;
}

}  // namespace cuscope::io
