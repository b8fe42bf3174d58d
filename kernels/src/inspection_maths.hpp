#pragma once

#include "kernels/src/element_maths.hpp"
#include "kernels/src/inspection.hpp"
#include "kernels/src/sample_sources.hpp"

namespace cuscope {

/// The real number that an inspection takes an element of any type for.
CUSCOPE_SHARED double valueAt(Type type, const char* address) {
    const Number number = Number::at(type, address);
    if (number.hasNan()) return std::numeric_limits<double>::quiet_NaN();
    return isComplex(type) ? number.magnitude() : number.real;
}

CUSCOPE_SHARED bool offends(double value, Offence offence) {
    return offence != Offence::none && !isFinite(value) && (offence == Offence::nonFinite || !(value < 0));
}

/// A source as in sample_sources.hpp, of any strides. With AnyElement it reads any type.
template <class T>
struct ElementSource {
    using R = Real<T>;
    using Samples = R;
    static constexpr int inFlight = 1;

    Strided elements;

    CUSCOPE_SHARED Extent size() const { return elements.size; }

    CUSCOPE_SHARED R fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        if constexpr (std::is_same_v<T, AnyElement>) {
            return valueAt(elements.type, elements.address(x, y, z));
        } else {
            return load<T>(elements.address(x, y, z));
        }
    }

    template <class Visit>
    CUSCOPE_SHARED void forEach(R value, const Visit& visit) const {
        visit(0, value);
    }

    CUSCOPE_SHARED void addTo(ChannelMoments<R, 1>& moments, R value, double scale) const {
        moments.channel[0].add(value, scale);
    }
};

template <class R>
struct Tally {
    ChannelMoments<R, 1> moments;
    std::int64_t plusInfinities = 0;

    CUSCOPE_SHARED bool offends(Offence offence) const {
        const Moments<R>& all = moments.channel[0];
        return offence != Offence::none && all.nan + (offence == Offence::nonFinite ? all.inf : plusInfinities) > 0;
    }

    /// Of `count` values. It leaves the number alone.
    CUSCOPE_SHARED void writeTo(Findings& findings, std::int64_t count) const {
        constexpr double none = std::numeric_limits<double>::quiet_NaN();
        const Moments<R>& all = moments.channel[0];
        const std::int64_t finite = count - all.nan - all.inf;
        // A sum of doubles may overflow, but their mean stays between the extremes.
        const double mean =
            std::fmin(std::fmax(all.sum / static_cast<double>(finite), double{all.min}), double{all.max});
        findings.min = finite > 0 ? all.min : none;
        findings.max = finite > 0 ? all.max : none;
        findings.mean = finite > 0 ? mean : none;
        findings.hasNan = all.nan > 0 ? 1 : 0;
        findings.hasInfinity = all.inf > 0 ? 1 : 0;
    }
};

/// The pass that every inspected tensor gets.
template <class Source>
struct TallyReduction {
    using Partial = Tally<typename Source::R>;
    static constexpr int inFlight = Source::inFlight;

    Source source;

    CUSCOPE_SHARED auto fetch(std::int64_t x, std::int64_t y, std::int64_t z) const { return source.fetch(x, y, z); }

    CUSCOPE_SHARED void add(Partial& partial, const typename Source::Samples& samples) const {
        const std::int64_t infinitiesBefore = partial.moments.channel[0].inf;
        source.addTo(partial.moments, samples, 1);
        if (partial.moments.channel[0].inf == infinitiesBefore) return;
        source.forEach(samples,
                       [&](int, auto value) { partial.plusInfinities += !isFinite(value) && value > 0 ? 1 : 0; });
    }

    CUSCOPE_SHARED static void merge(Partial& partial, const Partial& other) {
        partial.moments.channel[0].merge(other.moments.channel[0]);
        partial.plusInfinities += other.plusInfinities;
    }
};

/// The second pass, which only a caught tensor gets. It copies the elements, and finds the first that offends.
struct CatchReduction {
    using Partial = OdditySearch::Partial;
    static constexpr int inFlight = 1;

    CatchReduction(const Tensor& tensor, const Inspection& inspection)
        : elements(collapsed(tensor)),
          elementBytes(sizeOf(tensor.type)),
          offence(inspection.offence),
          copy(static_cast<char*>(inspection.copy)) {}

    Strided elements;
    std::int64_t elementBytes;
    Offence offence;
    char* copy;

    CUSCOPE_SHARED Partial fetch(std::int64_t x, std::int64_t y, std::int64_t z) const {
        const char* element = elements.address(x, y, z);
        const std::int64_t position = elements.position(x, y, z);
        if (copy != nullptr) memcpy(copy + position * elementBytes, element, elementBytes);
        return offends(valueAt(elements.type, element), offence) ? Partial{position} : Partial{};
    }

    CUSCOPE_SHARED void add(Partial& partial, const Partial& element) const { merge(partial, element); }
    CUSCOPE_SHARED static void merge(Partial& partial, const Partial& other) { OdditySearch::merge(partial, other); }
};

}  // namespace cuscope
