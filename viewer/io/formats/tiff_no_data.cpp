#include "viewer/io/formats/tiff_no_data.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "interop/src/element.hpp"
#include "viewer/io/header_text.hpp"

namespace cuscope::io {
namespace {

/// The sample that the tag's number stands for, if the type has one.
template <class T>
std::optional<T> sampleOf(double noData) {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_integral_v<T>) {
        const auto highest = static_cast<double>(Limits::max());
        if (noData != std::trunc(noData) || noData < static_cast<double>(Limits::min()) || noData > highest) return {};
        return noData == highest ? Limits::max() : static_cast<T>(noData);
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<T>(std::isinf(noData) ? noData
                                                 : std::clamp<double>(noData, Limits::lowest(), Limits::max()));
    } else {
        if (std::isnan(noData)) return Float16{0x7e00};
        // Halves ascend with their bits, so the nearest is found one bit at a time.
        const auto valueOf = [](int bits) { return static_cast<float>(Float16{static_cast<std::uint16_t>(bits)}); };
        int bits = 0;
        for (int bit = 1 << 14; bit > 0; bit /= 2) bits |= valueOf(bits | bit) <= std::abs(noData) ? bit : 0;
        if (valueOf(bits + 1) - std::abs(noData) < std::abs(noData) - valueOf(bits)) ++bits;
        return Float16{static_cast<std::uint16_t>(noData < 0 ? bits | 0x8000 : bits)};
    }
}

template <class T>
std::int64_t replaceSamples(Raster& raster, T noData, const ReadOptions& options) {
    using Value = Real<T>;
    Shape shape = raster.shape();
    const T* first = raster.row<T>(0);
    const T* last = first + shape.size.count() * shape.channels;
    // The lowest float is a usual choice, and is often written with too few digits.
    const auto marker = static_cast<Value>(noData);
    const bool extreme = isFinite(marker) && std::abs(marker) > 0.999 * std::numeric_limits<Value>::max();
    const Value slack = extreme ? std::abs(marker) / 1000 : 0;
    const auto isMissing = [&](T sample) {
        return static_cast<Value>(sample) == marker || std::abs(static_cast<Value>(sample) - marker) < slack;
    };
    const std::int64_t missing = std::count_if(first, last, isMissing);
    if (missing == 0) return 0;

    shape.type = std::is_same_v<Value, float> ? Type::f32 : Type::f64;
    checkSizeLimit(shape.bytes(), options);
    Raster values = std::is_same_v<Value, T> ? raster : Raster(shape);
    std::transform(first, last, values.row<Value>(0), [&](T sample) {
        return isMissing(sample) ? std::numeric_limits<Value>::quiet_NaN() : static_cast<Value>(sample);
    });
    raster = values;
    return missing;
}

/// Calls `use` with the sample that stands for no data, if the type has one.
template <class Use>
void withSample(Type type, double noData, Use use) {
    if (isComplex(type)) return;
    dispatch(type, [&]<class T>(T) {
        if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, Float16>) {
            if (const std::optional<T> sample = sampleOf<T>(noData)) use(*sample);
        }
    });
}

}  // namespace

std::optional<double> noDataOf(const TiffFile& file) {
    constexpr ttag_t gdalNoData = 42113;
    return parseNumber<double>(trimmed(file.storedTag(gdalNoData)));
}

bool isSparse(const TiffFile& file, std::uint32_t block) { return TIFFGetStrileOffset(file.handle(), block) == 0; }

void fillWithNoData(std::byte* samples, std::int64_t bytes, Type type, double noData) {
    std::fill_n(samples, bytes, std::byte{0});
    withSample(type, noData,
               [&]<class T>(T sample) { std::fill_n(reinterpret_cast<T*>(samples), bytes / sizeof(T), sample); });
}

std::int64_t replaceNoData(Raster& raster, double noData, const ReadOptions& options) {
    std::int64_t missing = 0;
    withSample(raster.shape().type, noData, [&](auto sample) { missing = replaceSamples(raster, sample, options); });
    return missing;
}

}  // namespace cuscope::io
