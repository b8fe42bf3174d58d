#include "bench/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>

namespace cuscope::bench {

void print(const Report& report) {
    for (const Figure& f : report) {
        const std::string target = f.atMost    ? fmt::format("at most {}", *f.atMost)
                                   : f.atLeast ? fmt::format("at least {}", *f.atLeast)
                                               : "";
        fmt::print("{:<66}{:>10.2f} {:<6}{}{}\n", f.name, f.value, f.unit, target, f.missed() ? ": MISSED" : "");
    }
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

std::vector<double> medianTimes(const std::vector<Work>& works, int rounds) {
    // A turn is a run of repeats after one that is not timed, since a viewer draws frame after frame.
    constexpr int repeats = 5;
    std::vector<std::vector<double>> times(works.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < works.size(); ++i) {
            works[i]();
            for (int repeat = 0; repeat < repeats; ++repeat) {
                const auto start = std::chrono::steady_clock::now();
                works[i]();
                times[i].push_back(
                    std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
            }
        }
    }
    std::vector<double> medians(times.size());
    std::ranges::transform(times, medians.begin(), median);
    return medians;
}

void requireAlike(const void* a, const void* b, std::size_t bytes, int levels, const std::string& what) {
    const auto* first = static_cast<const unsigned char*>(a);
    const auto close = [levels](int p, int q) { return std::abs(p - q) <= levels; };
    if (!std::equal(first, first + bytes, static_cast<const unsigned char*>(b), close)) {
        throw std::runtime_error("the outputs differ: " + what);
    }
}

}  // namespace cuscope::bench
