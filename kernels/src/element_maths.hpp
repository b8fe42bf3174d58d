#pragma once

#include <cmath>
#include <limits>

#include "kernels/src/closeness.hpp"
#include "kernels/src/measures.hpp"
#include "kernels/src/strided.hpp"

// Searches, comparisons and parts of complex numbers. They take any types, so they read through a switch.
namespace cuscope {

/// An element of any type.
struct Number {
    double real;
    double imaginary;

    CUSCOPE_SHARED static Number at(Type type, const char* address) {
        if (type == Type::c64) return {load<float>(address), load<float>(address + sizeof(float))};
        if (type == Type::c128) return {load<double>(address), load<double>(address + sizeof(double))};
        return {loadDouble(type, address), 0};
    }

    CUSCOPE_SHARED bool finite() const { return isFinite(real) && isFinite(imaginary); }
    CUSCOPE_SHARED bool hasNan() const { return std::isnan(real) || std::isnan(imaginary); }
    CUSCOPE_SHARED double magnitude() const { return imaginary == 0 ? std::abs(real) : std::hypot(real, imaginary); }
};

/// Two tensors with the same axes.
struct Pair {
    Strided value;
    Strided reference;
    Memory memory = Memory::device;

    struct Elements {
        Number value;
        Number reference;
        double difference;  ///< Zero only if the two are the same. It is a magnitude if either is complex.

        CUSCOPE_SHARED bool areClose(const Closeness<double>& closeness) const {
            if (difference == 0) return closeness.equalNan || !value.hasNan();
            return value.finite() && reference.finite() &&
                   closeness.allows(std::abs(difference), reference.magnitude());
        }
    };

    /// Throws an InputError unless they have one shape and one memory.
    static Pair of(const Tensor& value, const Tensor& reference) {
        if (value.shape != reference.shape || value.memory != reference.memory)
            throw InputError("arrays that are compared need one shape, and both must be on the host or the device");
        const auto [first, second] = collapsedTogether(value, reference);
        return {first, second, value.memory};
    }

    template <class R = double>
    Closeness<R> closeness(const Tolerance& tolerance) const {
        return {tolerance, value.type, reference.type, memory};
    }

    CUSCOPE_SHARED Elements at(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const char* first = value.address(x, y, z);
        const char* second = reference.address(x, y, z);
        const Number a = Number::at(value.type, first);
        const Number b = Number::at(reference.type, second);
        if (a.hasNan() || b.hasNan())
            return {a, b, a.hasNan() && b.hasNan() ? 0 : std::numeric_limits<double>::quiet_NaN()};
        const double real = (a.real == b.real ? 0 : a.real - b.real) +
                            (lost(value.type, first, a.real) - lost(reference.type, second, b.real));
        if (!isComplex(value.type) && !isComplex(reference.type)) return {a, b, real};
        return {a, b, Number{real, a.imaginary == b.imaginary ? 0 : a.imaginary - b.imaginary}.magnitude()};
    }

private:
    /// What a 64-bit integer lost when it was rounded to a double.
    CUSCOPE_SHARED static double lost(Type type, const void* address, double rounded) {
        if (type != Type::u64 && type != Type::i64) return 0;
        const std::uint64_t bits = *static_cast<const std::uint64_t*>(address);
        const std::uint64_t high = bits & ~std::uint64_t{0x7ff};
        const double exact =
            type == Type::u64 ? static_cast<double>(high) : static_cast<double>(static_cast<std::int64_t>(high));
        return (exact - rounded) + static_cast<double>(bits - high);
    }
};

struct DifferenceReduction {
    using Partial = Difference;
    static constexpr int inFlight = 1;

    Pair pair;

    CUSCOPE_SHARED Partial fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const auto [a, b, difference] = pair.at(x, y, z);
        const std::int64_t at = pair.value.position(x, y, z);
        if (a.finite() && b.finite())
            return {std::abs(difference), difference * difference, 1, difference != 0 ? 1 : 0, 0, at};
        return difference != 0 ? Partial{0, 0, 0, 1, 1, Difference::nowhere, at} : Partial{};
    }

    CUSCOPE_SHARED void add(Partial& partial, const Partial& element) const { merge(partial, element); }

    CUSCOPE_SHARED static void merge(Partial& partial, const Partial& other) { partial.merge(other); }
};

/// From the pair's value to its reference, which has the same type.
struct CopyTransform {
    Pair pair;
    std::int64_t elementBytes;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
        memcpy(const_cast<char*>(pair.reference.address(x, y, z)), pair.value.address(x, y, z), elementBytes);
    }
};

struct ErrorTransform {
    Pair pair;
    Metric metric;
    Closeness<double> closeness;
    float* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const Pair::Elements elements = pair.at(x, y, z);
        out[pair.value.position(x, y, z)] = static_cast<float>(error(elements));
    }

    CUSCOPE_SHARED double error(const Pair::Elements& elements) const {
        const auto& [value, reference, difference] = elements;
        if (metric == Metric::tolerance) return elements.areClose(closeness) ? 0 : 1;
        if (difference == 0 || metric == Metric::signedError) return difference;
        if (metric == Metric::ulp) return std::abs(difference) / closeness.lastPlace.at(reference.magnitude());
        if (metric == Metric::squared) return difference * difference;
        return metric == Metric::absolute ? std::abs(difference)
                                          : std::abs(difference) / (reference.magnitude() + 0.01);
    }
};

/// Finds how many elements past `start`, going round in C order, the next odd one lies.
struct OdditySearch {
    static constexpr int inFlight = 1;
    static constexpr std::int64_t none = std::numeric_limits<std::int64_t>::max();
    struct Partial {
        std::int64_t distance = none;
    };

    Strided tensor;
    Oddity oddity;
    std::int64_t start;

    CUSCOPE_SHARED Partial fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const Number number = Number::at(tensor.type, tensor.address(x, y, z));
        const auto whole = [](double value) { return value == std::trunc(value) && std::abs(value) < 0x1p63; };
        if (oddity == Oddity::notFinite ? number.finite() : whole(number.real) && whole(number.imaginary)) return {};
        const std::int64_t distance = tensor.position(x, y, z) - start;
        return {distance < 0 ? distance + tensor.size.count() : distance};
    }

    CUSCOPE_SHARED void add(Partial& partial, const Partial& element) const { merge(partial, element); }

    CUSCOPE_SHARED static void merge(Partial& p, const Partial& o) {
        p.distance = o.distance < p.distance ? o.distance : p.distance;
    }
};

struct ComplexPartTransform {
    Strided tensor;
    ComplexPart part;
    double smallest;
    void* out;

    CUSCOPE_SHARED void operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const double value = partOf(Number::at(tensor.type, tensor.address(x, y, z)));
        if (tensor.type == Type::c64) {
            static_cast<float*>(out)[tensor.position(x, y, z)] = static_cast<float>(value);
        } else {
            static_cast<double*>(out)[tensor.position(x, y, z)] = value;
        }
    }

    CUSCOPE_SHARED double partOf(Number number) const {
        if (number.hasNan()) return std::numeric_limits<double>::quiet_NaN();
        if (part == ComplexPart::real) return number.real;
        if (part == ComplexPart::imaginary) return number.imaginary;
        if (part == ComplexPart::phase) return std::atan2(number.imaginary, number.real);
        const double magnitude = number.magnitude();
        return part == ComplexPart::magnitude ? magnitude : std::log10(std::fmax(magnitude, smallest));
    }
};

}  // namespace cuscope
