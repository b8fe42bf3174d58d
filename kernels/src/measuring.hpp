#pragma once

#include "kernels/src/atomics.hpp"
#include "kernels/src/numbers.hpp"

// The small measures that layers and the measuring tools take.
namespace cuscope {

/// Counts the texels of each id but 0, in a hash table that begins as zeros. A thread takes a run of texels along x,
/// which mostly have one id.
struct LabelCounting {
    struct Slot {
        std::uint64_t id;
        std::uint64_t count;
    };

    /// The table has one slot more, which counts the texels of ids that found no room.
    static constexpr int slots = 4096;
    static constexpr int run = 32;

    View ids;
    Slot* table;

    CUSCOPE_SHARED void operator()(std::int64_t piece, std::int64_t y, std::int64_t z) const {
        std::int64_t last = 0;
        int count = 0;
        for (std::int64_t x = piece * run; x < (piece + 1) * run && x < ids.size.x; ++x, ++count) {
            const std::int64_t id = loadLabel(ids.type, ids.address(x, y, z));
            if (id == last) continue;
            add(last, count);
            last = id;
            count = 0;
        }
        add(last, count);
    }

private:
    CUSCOPE_SHARED void add(std::uint64_t id, int count) const {
        if (id == 0) return;
        std::uint64_t place = slots;
        for (int tries = 0; tries < 64 && place == slots; ++tries) {
            const std::uint64_t slot = ((id * 0x9e3779b97f4a7c15ULL >> 40) + tries) % slots;
            if (const std::uint64_t holder = claimAtomically(table[slot].id, id); holder == 0 || holder == id)
                place = slot;
        }
        addAtomically(table[place].count, count);
    }
};

/// The texels nearest to `count` evenly spaced places, from one texel to another, as packed doubles.
struct LineSampling {
    View view;
    Extent from;
    Extent to;
    std::int64_t count;
    double* out;

    CUSCOPE_SHARED void operator()(std::int64_t channel, std::int64_t i, std::int64_t) const {
        const auto along = [&](int axis) {
            if (count == 1) return from[axis];
            return (2 * (from[axis] * (count - 1 - i) + to[axis] * i) + count - 1) / (2 * (count - 1));
        };
        out[i * view.channels + channel] =
            loadDouble(view.type, view.address(along(0), along(1), along(2), static_cast<int>(channel)));
    }
};

/// The greatest finite length among vectors that lie along the last axis.
struct LongestVector {
    static constexpr int inFlight = 1;
    struct Partial {
        double length = 0;
    };

    Numbers vectors;

    CUSCOPE_SHARED Partial fetch(std::int64_t column, std::int64_t row, std::int64_t) const {
        double squares = 0;
        for (std::int64_t k = 0; k < vectors.shape[2]; ++k) {
            const double part = vectors(row, column, k);
            squares += part * part;
        }
        return {isFinite(squares) ? std::sqrt(squares) : 0};
    }

    CUSCOPE_SHARED static void add(Partial& longest, const Partial& other) { merge(longest, other); }
    CUSCOPE_SHARED static void merge(Partial& longest, const Partial& other) {
        if (other.length > longest.length) longest = other;
    }
};

/// Finds the rows of indices, such as faces, in which some index is not below a limit, or is negative.
struct StraySearch {
    static constexpr int inFlight = 4;
    struct Partial {
        std::int64_t count = 0;
        std::int64_t first = INT64_MAX;
    };

    Numbers indices;
    std::int64_t limit;

    CUSCOPE_SHARED Partial fetch(std::int64_t row, std::int64_t, std::int64_t) const {
        bool strays = false;
        for (std::int64_t k = 0; k < indices.shape[1]; ++k) {
            const std::int64_t index = indices.integer(row, k);
            strays = strays || index < 0 || index >= limit;
        }
        return strays ? Partial{1, row} : Partial{};
    }

    CUSCOPE_SHARED static void add(Partial& found, const Partial& other) { merge(found, other); }
    CUSCOPE_SHARED static void merge(Partial& found, const Partial& other) {
        found = {found.count + other.count, other.first < found.first ? other.first : found.first};
    }
};

}  // namespace cuscope
