#include "viewer/io/rescale.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <type_traits>

#include "interop/src/element.hpp"
#include "viewer/io/raster.hpp"

namespace cuscope::io {
namespace {

/// Calls `use(first, values)` with the rescaled samples, a few at a time. Going through doubles takes one loop for
/// each type, not one for each pair of types.
template <class Use>
void forEachBlock(const SampleRun& stored, std::span<const Rescale> rescales, Use use) {
    std::array<double, 1024> block;
    const std::int64_t share = stored.count / std::ssize(rescales);
    for (std::int64_t first = 0, count = 0; first < stored.count; first += count) {
        const Rescale rescale = rescales[first / share];
        count = std::min(std::ssize(block), static_cast<std::ptrdiff_t>(share - first % share));
        dispatch(stored.type, [&]<class T>(T) {
            if constexpr (std::is_arithmetic_v<T>) {
                const T* samples = reinterpret_cast<const T*>(stored.data.get()) + first;
                for (std::int64_t i = 0; i < count; ++i) {
                    block[i] = static_cast<double>(samples[i]) * rescale.slope + rescale.intercept;
                }
            }
        });
        use(first, std::span(block).first(count));
    }
}

/// True if every whole number of the range is exact both in the type and in a double.
bool holds(Type type, const Range& values) {
    constexpr double exact = 0x1p53;
    return dispatch(type, [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) {
            return values.lo >= std::max(static_cast<double>(std::numeric_limits<T>::min()), -exact) &&
                   values.hi <= std::min(static_cast<double>(std::numeric_limits<T>::max()), exact);
        } else {
            return false;
        }
    });
}

bool isWhole(const Rescale& rescale) {
    return rescale.slope == std::trunc(rescale.slope) && rescale.intercept == std::trunc(rescale.intercept);
}

/// How far from a whole number a stored id can lie. Writers round to the nearest step, or cut the fraction off.
double idTolerance(Type stored, const Rescale& rescale) {
    constexpr double floatRounding = 1e-3;
    const double step = std::abs(rescale.slope);
    if (isFloat(stored) || step > 0.98) return floatRounding;
    return std::max(std::min(step, 0.25), step / 2) + floatRounding;
}

bool areIds(const SampleRun& stored, std::span<const Rescale> rescales) {
    const std::int64_t share = stored.count / std::ssize(rescales);
    bool close = true;
    forEachBlock(stored, rescales, [&](std::int64_t first, std::span<const double> block) {
        const double tolerance = idTolerance(stored.type, rescales[first / share]);
        close = close && std::ranges::all_of(
                             block, [&](double value) { return std::abs(value - std::rint(value)) <= tolerance; });
    });
    return close;
}

Type resultType(const SampleRun& stored, std::span<const Rescale> rescales, bool rounded) {
    if (isFloat(stored.type)) return stored.type;
    if (!rounded && !std::all_of(rescales.begin(), rescales.end(), isWhole))
        return sizeOf(stored.type) <= 2 ? Type::f32 : Type::f64;

    Range values{HUGE_VAL, -HUGE_VAL};
    forEachBlock(stored, rescales, [&](std::int64_t, std::span<const double> block) {
        Range seen = values;
        for (const double value : block) seen = {std::min(seen.lo, value), std::max(seen.hi, value)};
        values = seen;
    });
    values = {std::rint(values.lo), std::rint(values.hi)};
    for (const Type type : {stored.type, Type::u8, Type::i8, Type::i16, Type::u16, Type::i32, Type::u32, Type::i64}) {
        if (sizeOf(type) >= sizeOf(stored.type) && holds(type, values)) return type;
    }
    return Type::f64;
}

}  // namespace

SampleRun rescaled(const SampleRun& stored, std::span<const Rescale> rescales, const ReadOptions& options) {
    if (std::count(rescales.begin(), rescales.end(), Rescale{}) == std::ssize(rescales)) return stored;

    const bool rounded = options.asLabels && areIds(stored, rescales);
    SampleRun result{resultType(stored, rescales, rounded), stored.count, stored.data};
    if (sizeOf(result.type) != sizeOf(stored.type)) {
        const std::int64_t bytes = product({result.count, sizeOf(result.type)});
        checkSizeLimit(bytes, options);
        result.data = allocate(bytes);
    }
    forEachBlock(stored, rescales, [&](std::int64_t first, std::span<const double> block) {
        dispatch(result.type, [&]<class T>(T) {
            if constexpr (std::is_arithmetic_v<T>) {
                T* sample = reinterpret_cast<T*>(result.data.get()) + first;
                for (const double value : block) *sample++ = static_cast<T>(rounded ? std::rint(value) : value);
            }
        });
    });
    return result;
}

}  // namespace cuscope::io
