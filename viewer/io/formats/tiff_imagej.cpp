#include "viewer/io/formats/tiff_imagej.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "viewer/io/rescale.hpp"

namespace cuscope::io {
namespace {

/// ImageJ's calibration functions, by its numbers. Those from 1 to 3 are polynomials too.
enum Function : std::uint8_t {
    line = 0,
    exponential = 4,
    power,
    logarithm,
    rodbard,
    gammaVariate,
    shiftedLogarithm,
    inverseRodbard,
    exponentialWithOffset,
    gaussian,
    exponentialRecovery,
    opticalDensity = 21
};

bool isKnown(const TiffDescription::Calibration& calibration) {
    return (calibration.function >= line && calibration.function <= exponentialRecovery) ||
           calibration.function == opticalDensity;
}

double evaluate(const TiffDescription::Calibration& calibration, double x) {
    const auto [a, b, c, d, e] = calibration.coefficients;
    switch (calibration.function) {
        case line: return a + b * x;
        case 1: return a + x * (b + x * c);
        case 2: return a + x * (b + x * (c + x * d));
        case 3: return a + x * (b + x * (c + x * (d + x * e)));
        case exponential: return a * std::exp(b * x);
        case power: return a * std::pow(x, b);
        case logarithm: return a * std::log(b * x);
        case rodbard: return d + (a - d) / (1 + std::pow(x / c, b));
        case gammaVariate: return x <= a ? 0 : b * std::pow(x - a, c) * std::exp((a - x) / d);
        case shiftedLogarithm: return a + b * std::log(x - c);
        case inverseRodbard: return x <= a ? 0 : c * std::pow((x - a) / (d - x), 1 / b);
        case exponentialWithOffset: return a * std::exp(-b * x) + c;
        case gaussian: return a + (b - a) * std::exp(-(x - c) * (x - c) / (2 * d * d));
        default: return a * (1 - std::exp(-b * x)) + c;
    }
}

/// ImageJ writes 256 colours whatever the samples' depth, and libtiff drops a map that does not fit that.
std::vector<std::uint32_t> lookupTableOf(const TiffFile& file) {
    constexpr std::size_t colours = 256;
    const std::string map = file.storedTag(TIFFTAG_COLORMAP);
    if (map.size() != 3 * colours * 2) return {};
    const auto byteOf = [&](std::size_t entry, bool high) -> std::uint32_t {
        return static_cast<std::uint8_t>(map[2 * entry + (high == (TIFFIsBigEndian(file.handle()) != 0) ? 0 : 1)]);
    };
    // Some writers store 8-bit values in the entries of 16.
    bool wide = false;
    for (std::size_t entry = 0; entry < 3 * colours; ++entry) wide = wide || byteOf(entry, true) != 0;
    std::vector<std::uint32_t> table(colours);
    for (std::size_t i = 0; i < colours; ++i)
        table[i] = 0xff000000 | byteOf(2 * colours + i, wide) << 16 | byteOf(colours + i, wide) << 8 | byteOf(i, wide);
    return table;
}

template <class T>
void lookUp(const Raster& stored, const std::vector<float>& table, float* values) {
    const auto* samples = reinterpret_cast<const T*>(stored.samples().get());
    std::transform(samples, samples + stored.shape().size.count(), values, [&](T sample) { return table[sample]; });
}

}  // namespace

ImageJValues::ImageJValues(const TiffFile& file, const TiffDescription& description)
    : calibration_(description.calibration),
      displayRange_(description.displayRange),
      lookupTable_(lookupTableOf(file)),
      whiteIsZero_(file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK) == PHOTOMETRIC_MINISWHITE) {}

bool ImageJValues::calibrates(Type stored, const ReadOptions& options) const {
    if (!calibration_ || !isKnown(*calibration_)) return false;
    if (stored != Type::u8 && (stored != Type::u16 || calibration_->function == opticalDensity)) return false;
    // An id is no measurement, but it may be signed, which ImageJ stores as a shift.
    return !options.asLabels || (calibration_->function == line && calibration_->coefficients[1] == 1);
}

double ImageJValues::valueOf(double sample) const {
    const TiffDescription::Calibration& calibration = calibration_.value();
    if (calibration.function == opticalDensity)
        return std::log10(255 / std::max(whiteIsZero_ ? 255 - sample : sample, 0.5));
    const double value = evaluate(calibration, sample);
    return calibration.clipsAtZero && value < 0 ? 0 : value;
}

Raster ImageJValues::calibrate(const Raster& stored, const ReadOptions& options) const {
    Shape shape = stored.shape();
    if (!calibrates(shape.type, options)) return stored;
    const TiffDescription::Calibration& calibration = calibration_.value();
    if (calibration.function == line && !calibration.clipsAtZero) {
        const std::array rescale{Rescale{calibration.coefficients[1], calibration.coefficients[0]}};
        const SampleRun values = rescaled({shape.type, shape.size.count(), stored.samples()}, rescale, options);
        shape.type = values.type;
        return {shape, values.data};
    }

    const bool bytes = shape.type == Type::u8;
    std::vector<float> table(bytes ? 256 : 65536);
    for (std::size_t i = 0; i < table.size(); ++i) table[i] = static_cast<float>(valueOf(static_cast<double>(i)));
    shape.type = Type::f32;
    checkSizeLimit(shape.bytes(), options);
    Raster values(shape);
    (bytes ? lookUp<std::uint8_t> : lookUp<std::uint16_t>)(stored, table, values.row<float>(0));
    return values;
}

void ImageJValues::describe(Part& part, Type stored, const ReadOptions& options) const {
    if (calibration_ && !isKnown(*calibration_))
        addNote(part, fmt::format("ImageJ's calibration function {} is not applied", calibration_->function));
    // The table and the range are those of one channel.
    if (part.channels() > 1) return;
    part.lookupTable = lookupTable_;
    part.inverted = whiteIsZero_ && lookupTable_.empty();
    part.range = displayRange_;
    if (!calibrates(stored, options)) return;

    if (!part.range && stored == Type::u8) part.range = Range{0, 255};
    if (!part.range) return;
    Range values{valueOf(part.range->lo), valueOf(part.range->hi)};
    if (values.lo > values.hi) {
        std::swap(values.lo, values.hi);
        std::ranges::reverse(part.lookupTable);
        part.inverted = !whiteIsZero_ && lookupTable_.empty();
    }
    part.range = std::isnormal(values.hi - values.lo) ? std::optional(values) : std::nullopt;
}

}  // namespace cuscope::io
