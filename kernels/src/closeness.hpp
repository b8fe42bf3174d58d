#pragma once

#include <cuscope/compare.hpp>

#include "interop/src/element.hpp"

// Whether two numbers are close. R is float or double.
namespace cuscope {

CUSCOPE_SHARED float powerOfTwoBelow(float value) { return floatFromBits(bitsOf(value) & 0x7f800000U); }

CUSCOPE_SHARED double powerOfTwoBelow(double value) {
    std::uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= 0x7ff0000000000000U;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/// How far apart the numbers of an element type lie.
template <class R>
struct Spacing {
    R aboveOne;
    R smallest;

    static constexpr Spacing of(Type type) {
        const auto spacing = [](double one, double zero) { return Spacing{static_cast<R>(one), static_cast<R>(zero)}; };
        switch (realTypeOf(type)) {
            case Type::f8e5m2: return spacing(0x1p-2, 0x1p-16);
            case Type::f8e4m3: return spacing(0x1p-3, 0x1p-9);
            case Type::bf16: return spacing(0x1p-7, 0x1p-133);
            case Type::f16: return spacing(0x1p-10, 0x1p-24);
            case Type::f32: return spacing(0x1p-23, 0x1p-149);
            case Type::f64: return spacing(0x1p-52, 0x1p-1074);
            default: return spacing(0, 1);
        }
    }

    /// A unit in the last place of a value.
    CUSCOPE_SHARED R at(R value) const { return std::fmax(powerOfTwoBelow(value) * aboveOne, smallest); }
};

/// Of two types, the one whose last place an error is counted in.
constexpr Type coarserOf(Type a, Type b) {
    return Spacing<double>::of(a).aboveOne >= Spacing<double>::of(b).aboveOne ? a : b;
}

/// The type in which PyTorch would work out an error and its allowance. Integers are exact here, which they are not
/// there.
constexpr Type arithmeticOf(Type a, Type b) {
    const auto isNarrow = [](Type type) { return type == Type::f16 || type == Type::bf16 || type == Type::f32; };
    if (!isNarrow(realTypeOf(a)) || !isNarrow(realTypeOf(b))) return Type::f64;
    return a == b ? realTypeOf(a) : Type::f32;
}

/// A tolerance, applied to two element types. Each step is rounded as PyTorch rounds it, so that the two agree even on
/// an element at the very edge.
template <class R>
class Closeness {
public:
    Closeness(const Tolerance& tolerance, Type actual, Type expected, Memory memory)
        : rtol(static_cast<R>(tolerance.rtol)),
          atol(static_cast<R>(tolerance.atol)),
          equalNan(tolerance.equalNan),
          lastPlace(Spacing<R>::of(coarserOf(actual, expected))),
          arithmetic_(Spacing<R>::of(arithmeticOf(actual, expected))),
          rounds_(arithmetic_.aboveOne > std::numeric_limits<R>::epsilon()) {
        if (rounds_) rtol = static_cast<float>(rtol), atol = static_cast<float>(atol);
        // Only on the host does PyTorch round a scalar before it adds it.
        if (memory == Memory::host) atol = rounded(atol);
    }

    /// For two finite numbers, of which the expected one has this magnitude.
    CUSCOPE_SHARED bool allows(R error, R magnitude) const {
        // A GPU fuses a product with the sum that follows it. Adding zero has it rounded first.
        return rounded(error) <= rounded(atol + rounded(rtol * magnitude + R{0}));
    }

    CUSCOPE_SHARED bool areClose(R actual, R expected) const {
        if (isFinite(actual) && isFinite(expected)) return allows(std::abs(actual - expected), std::abs(expected));
        return actual == expected || (equalNan && std::isnan(actual) && std::isnan(expected));
    }

    // Two quick tests, with no branch. Both are false for what is not finite, and where rounding might decide.
    CUSCOPE_SHARED bool arePlainlyClose(R actual, R expected) const {
        return std::abs(actual - expected) * R{1.02f} - rtol * std::abs(expected) <= atol;
    }
    CUSCOPE_SHARED bool arePlainlyApart(R actual, R expected) const {
        const R error = std::abs(actual - expected);
        return error - R{0.02f} * error - rtol * std::abs(expected) > atol + arithmetic_.smallest;
    }

    R rtol;
    R atol;
    bool equalNan;
    Spacing<R> lastPlace;

private:
    /// PyTorch works in floats, and then rounds again to a narrower type. A sum with a large power of two loses just
    /// the digits that such a type does not have.
    CUSCOPE_SHARED R rounded(R value) const {
        if (rounds_) value = static_cast<float>(value);
        constexpr R largest = std::numeric_limits<R>::max() / 4;
        const R large = rounds_ ? std::fmin(arithmetic_.at(value) / std::numeric_limits<R>::epsilon(), largest) : 0;
        return (value + large) - large;
    }

    Spacing<R> arithmetic_;
    bool rounds_;
};

}  // namespace cuscope
