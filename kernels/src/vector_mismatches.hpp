#pragma once

#include "kernels/src/mismatches.hpp"

namespace cuscope {

/// Of values that are not negative, over the threads that are here together. An older GPU gives back the thread's own.
CUSCOPE_SHARED float largestInWarp(float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    return floatFromBits(__reduce_max_sync(__activemask(), bitsOf(value)));
#else
    return value;
#endif
}

/// A GPU's tuned case of MismatchReduction: two aligned runs of one type of float, in groups of four 16-byte vectors.
///
/// A lean loop clears the vectors that are plainly close, and any other is read again from the cache and examined. The
/// thread's Mismatches is too large for registers, so what changes with every wrong element is kept apart, in a Tally.
template <class T>
struct VectorMismatchReduction {
    using Partial = Mismatches;

    Pair pair;
    Closeness<float> closeness;
    BoundsFinder bounds;

    static bool fits(const Pair& pair) {
        const auto isAlignedRun = [&](const Strided& run) {
            return run.type == pair.value.type && run.size.x == run.size.count() && run.strideX == sizeof(T) &&
                   reinterpret_cast<std::uintptr_t>(run.data) % 16 == 0;
        };
        return isAlignedRun(pair.value) && isAlignedRun(pair.reference);
    }

    /// In groups.
    CUSCOPE_SHARED Extent size() const { return {(pair.value.size.x + groupLength - 1) / groupLength}; }

    /// Takes every `stride`th group from `first` on.
    CUSCOPE_SHARED void addShare(Mismatches& total, std::int64_t first, std::int64_t stride) const {
        Tally tally;
        for (std::int64_t start = first * groupLength; start < pair.value.size.x; start += stride * groupLength) {
            if (const std::uint32_t suspects = suspectsIn(start); suspects != 0)
                addGroup(total, tally, start, suspects);
        }
        total.count += tally.count;
        total.zeros += tally.zeros;
        total.sums.merge(tally.sums);
    }

    CUSCOPE_SHARED static void merge(Mismatches& total, const Mismatches& other) { total.merge(other); }

private:
    static constexpr int length = 16 / sizeof(T);
    static constexpr int vectorsInGroup = 4;
    static constexpr int groupLength = vectorsInGroup * length;
    static constexpr float smallestNormal = std::is_same_v<T, Float16> ? 0x1p-14f : 0x1p-126f;

    /// It is held as words, so that it is loaded and kept whole.
    struct alignas(16) Vector {
        std::uint32_t words[4];

        CUSCOPE_SHARED float operator[](int lane) const {
            if constexpr (sizeof(T) == 4) {
                return floatFromBits(words[lane]);
            } else {
                return static_cast<float>(T{static_cast<std::uint16_t>(words[lane / 2] >> lane % 2 * 16)});
            }
        }
    };

    struct Tally {
        std::uint32_t count = 0;
        std::uint32_t zeros = 0;
        ErrorSums<double> sums;

        // An error must pass one of these bars to be a new worst. The last is the worst in ULP, times the spacing
        // above 1.
        float absolute = 0;
        float relative = 0;
        float scaledUlps = 0;
    };

    /// Each has a bit for every element of a vector, or of a group.
    struct Findings {
        std::uint32_t wrong = 0;
        std::uint32_t contenders = 0;  ///< They may have a new worst error.
    };

    CUSCOPE_SHARED static const T* at(const Strided& run, std::int64_t position) {
        return reinterpret_cast<const T*>(run.data) + position;
    }

    /// A bit for each vector of the group that is not plainly close. A last group that is short is all suspect.
    CUSCOPE_SHARED std::uint32_t suspectsIn(std::int64_t start) const {
        if (const std::int64_t left = pair.value.size.x - start; left < groupLength)
            return (1U << (left + length - 1) / length) - 1;
        Vector actual[vectorsInGroup];
        Vector expected[vectorsInGroup];
        for (int k = 0; k < vectorsInGroup; ++k) {
            actual[k] = reinterpret_cast<const Vector*>(at(pair.value, start))[k];
            expected[k] = reinterpret_cast<const Vector*>(at(pair.reference, start))[k];
        }
        std::uint32_t suspects = 0;
        for (int k = 0; k < vectorsInGroup; ++k) {
            bool areClose = true;
            for (int i = 0; i < length; ++i) areClose &= closeness.arePlainlyClose(actual[k][i], expected[k][i]);
            suspects |= (areClose ? 0U : 1U) << k;
        }
        return suspects;
    }

    CUSCOPE_SHARED void addGroup(Mismatches& total, Tally& tally, std::int64_t start, std::uint32_t suspects) const {
        Findings group;
        CUSCOPE_NO_UNROLL
        for (int offset = 0; suspects != 0; suspects >>= 1, offset += length) {
            if ((suspects & 1) == 0) continue;
            const Findings found = examine(total, tally, start + offset);
            group = {group.wrong | found.wrong << offset, group.contenders | found.contenders << offset};
        }
        tally.count += countBits(group.wrong);
        bounds.widen(total, start, group.wrong);
        CUSCOPE_NO_UNROLL
        for (std::uint32_t rest = group.contenders; rest != 0; rest &= rest - 1)
            keepIfWorst(total, tally, start + lowestBit(rest));
        // Sharing the bars spares most of these calls. The threads of a warp go through their groups in step, so what
        // is then passed over is later than its equal.
        tally.absolute = largestInWarp(tally.absolute);
        tally.relative = largestInWarp(tally.relative);
        tally.scaledUlps = largestInWarp(tally.scaledUlps);
    }

    /// Zeros stand for what is past the end.
    CUSCOPE_SHARED void load(float (&actual)[length], float (&expected)[length], std::int64_t position) const {
        const T* first = at(pair.value, position);
        const T* second = at(pair.reference, position);
        if (const std::int64_t left = pair.value.size.x - position; left < length) {
            for (int i = 0; i < length; ++i) {
                actual[i] = i < left ? static_cast<float>(first[i]) : 0;
                expected[i] = i < left ? static_cast<float>(second[i]) : 0;
            }
            return;
        }
        const Vector vectors[] = {*reinterpret_cast<const Vector*>(first), *reinterpret_cast<const Vector*>(second)};
        for (int i = 0; i < length; ++i) actual[i] = vectors[0][i], expected[i] = vectors[1][i];
    }

    CUSCOPE_SHARED Findings examine(Mismatches& total, Tally& tally, std::int64_t position) const {
        float actual[length];
        float expected[length];
        load(actual, expected, position);

        const auto lanesWhere = [&](const auto& holds) {
            std::uint32_t lanes = 0;
            for (int i = 0; i < length; ++i) lanes |= holds(actual[i], expected[i]) ? 1U << i : 0;
            return lanes;
        };
        std::uint32_t wrong = lanesWhere([&](float a, float e) { return closeness.arePlainlyApart(a, e); });
        std::uint32_t finite = wrong;
        if (countBits(wrong | lanesWhere([&](float a, float e) { return closeness.arePlainlyClose(a, e); })) < length) {
            wrong = lanesWhere([&](float a, float e) { return !closeness.areClose(a, e); });
            finite = wrong & lanesWhere([](float a, float e) { return isFinite(a) && isFinite(e); });
            if (finite != wrong) total.addNonFinite(countBits(wrong ^ finite), position + lowestBit(wrong ^ finite));
        }

        ErrorSums<float> sums;
        for (int i = 0; i < length; ++i) {
            const bool counts = (finite >> i & 1) != 0;
            sums.add(counts ? actual[i] - expected[i] : 0, counts ? expected[i] : 0);
        }
        tally.sums.merge(sums);
        tally.zeros += countBits(wrong & lanesWhere([](float a, float) { return a == 0; }));
        return {wrong, finite & lanesWhere([&](float a, float e) { return mayBeWorst(tally, a, e); })};
    }

    CUSCOPE_SHARED bool mayBeWorst(const Tally& tally, float actual, float expected) const {
        const float power = std::fmax(powerOfTwoBelow(expected), smallestNormal);
        return std::abs(actual - expected) >
               std::fmin(tally.absolute, std::fmin(tally.relative * std::abs(expected), tally.scaledUlps * power));
    }

    CUSCOPE_SHARED void keepIfWorst(Mismatches& total, Tally& tally, std::int64_t position) const {
        const auto expected = static_cast<float>(*at(pair.reference, position));
        const double error = std::abs(double{static_cast<float>(*at(pair.value, position))} - expected);
        total.keepIfWorst(position, error, std::abs(expected), closeness.lastPlace.at(expected));
        const auto raise = [](float& bar, double to) {
            bar = std::fmax(bar, static_cast<float>(std::fmin(to, double{std::numeric_limits<float>::max()})));
        };
        raise(tally.absolute, total.absolute.error);
        raise(tally.scaledUlps, total.ulps.error * closeness.lastPlace.aboveOne);
        // A relative error that is the same but for a float's rounding does not count as worse.
        raise(tally.relative, total.relative.error * (1 + 0x1p-22));
        if (expected == 0) tally.relative = std::numeric_limits<float>::infinity();
    }
};

}  // namespace cuscope
