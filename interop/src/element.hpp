#pragma once

#include <cuscope/error.hpp>
#include <cuscope/view.hpp>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#ifdef __CUDACC__
#define CUSCOPE_SHARED __host__ __device__ __forceinline__
#elif !defined(CUSCOPE_SHARED)
/// Marks a function that both a CUDA kernel and a CPU loop call.
#define CUSCOPE_SHARED inline
#endif

namespace cuscope {

CUSCOPE_SHARED float floatFromBits(std::uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

CUSCOPE_SHARED std::uint32_t bitsOf(float value) {
    std::uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

template <class R>
CUSCOPE_SHARED bool isFinite(R value) {
    return std::abs(value) <= std::numeric_limits<R>::max();
}

struct Bool8 {
    std::uint8_t bits;
    CUSCOPE_SHARED explicit operator float() const { return bits != 0 ? 1.f : 0.f; }
};

struct BFloat16 {
    std::uint16_t bits;
    CUSCOPE_SHARED explicit operator float() const { return floatFromBits(std::uint32_t{bits} << 16); }
};

struct Float16 {
    std::uint16_t bits;
    CUSCOPE_SHARED explicit operator float() const {
#ifdef __CUDA_ARCH__
        float value;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
#else
        // With the fields moved into place, one product mends the exponent's bias, for subnormals too.
        const std::uint32_t special = (bits & 0x7c00U) == 0x7c00U ? 0x7f800000U : 0U;
        return floatFromBits((bits & 0x8000U) << 16 | special | (bits & 0x7fffU) << 13) * 0x1p112f;
#endif
    }
};

/// Four bits of exponent and three of fraction. All ones is NaN, and there is no infinity.
struct Float8E4M3 {
    std::uint8_t bits;
    CUSCOPE_SHARED explicit operator float() const {
        // These are the fields of a half, with an exponent that is 8 too low.
        const auto half = static_cast<std::uint16_t>((bits & 0x80U) << 8 | (bits & 0x7fU) << 7);
        return (bits & 0x7fU) == 0x7fU ? floatFromBits(0x7fc00000U) : static_cast<float>(Float16{half}) * 256;
    }
};

/// The high byte of a half.
struct Float8E5M2 {
    std::uint8_t bits;
    CUSCOPE_SHARED explicit operator float() const {
        return static_cast<float>(Float16{static_cast<std::uint16_t>(bits << 8)});
    }
};

/// The cheapest floating-point type that holds an element exactly, or for 64-bit integers as nearly as any.
template <class T>
using Real = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;

template <class T>
CUSCOPE_SHARED Real<T> load(const void* address) {
    return static_cast<Real<T>>(*static_cast<const T*>(address));
}

/// Turns a run-time element type into a template argument: calls `visit` with a zero of that type.
/// A complex element is read as its real part.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Visitor>
CUSCOPE_SHARED decltype(auto) dispatch(Type type, Visitor&& visit) {
    switch (type) {
        case Type::boolean: return visit(Bool8{});
        case Type::u8: return visit(std::uint8_t{});
        case Type::i8: return visit(std::int8_t{});
        case Type::u16: return visit(std::uint16_t{});
        case Type::i16: return visit(std::int16_t{});
        case Type::u32: return visit(std::uint32_t{});
        case Type::i32: return visit(std::int32_t{});
        case Type::u64: return visit(std::uint64_t{});
        case Type::i64: return visit(std::int64_t{});
        case Type::f16: return visit(Float16{});
        case Type::bf16: return visit(BFloat16{});
        case Type::f8e4m3: return visit(Float8E4M3{});
        case Type::f8e5m2: return visit(Float8E5M2{});
        case Type::c64:
        case Type::f32: return visit(float{});
        case Type::c128:
        case Type::f64: break;
    }
    return visit(double{});
}

CUSCOPE_SHARED double loadDouble(Type type, const void* address) {
    return dispatch(type, [address](auto zero) -> double { return load<decltype(zero)>(address); });
}

constexpr bool isFloat(Type type) { return type >= Type::f16; }
constexpr bool isComplex(Type type) { return type >= Type::c64; }

/// The type of each half of a complex element. Any other type is its own.
constexpr Type realTypeOf(Type type) { return type == Type::c64 ? Type::f32 : type == Type::c128 ? Type::f64 : type; }

}  // namespace cuscope
