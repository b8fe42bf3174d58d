#pragma once

#include <algorithm>
#include <cstdlib>
#include <random>
#include <vector>

#include "kernels/src/rgba8.hpp"

namespace cuscope::test {

inline int byteOf(Rgba8 pixel, int channel) { return static_cast<int>(pixel >> 8 * channel & 0xffU); }

/// The largest difference of any byte, or 256 if the counts differ.
inline int levelsApart(const std::vector<Rgba8>& a, const std::vector<Rgba8>& b) {
    if (a.size() != b.size()) return 256;
    int most = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (int c = 0; c < 4; ++c) most = std::max(most, std::abs(byteOf(a[i], c) - byteOf(b[i], c)));
    }
    return most;
}

template <class T = Rgba8>
std::vector<T> noise(std::int64_t count, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::vector<T> values(count);
    for (T& value : values) value = static_cast<T>(random());
    return values;
}

}  // namespace cuscope::test
