#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace cuscope::bench {

struct Figure {
    std::string name;
    double value;
    std::string unit;
    std::optional<double> atMost;
    std::optional<double> atLeast;

    bool missed() const { return value > atMost.value_or(value) || value < atLeast.value_or(value); }
};
using Report = std::vector<Figure>;

/// One line each, with its target.
void print(const Report& report);

double median(std::vector<double> values);

/// A piece of work that returns when it is done.
using Work = std::function<void()>;

/// The median wall time of each, in microseconds. They take turns, so that drift in the machine affects all alike.
std::vector<double> medianTimes(const std::vector<Work>& works, int rounds);
inline double medianTime(const Work& work, int rounds) { return medianTimes({work}, rounds).front(); }

/// Throws unless the outputs of two contenders agree within `levels`.
void requireAlike(const void* a, const void* b, std::size_t bytes, int levels, const std::string& what);

void benchFrames(Report& report);
void benchKernels(Report& report);
void benchVolumes(Report& report);
void benchLargeVolume(Report& report);
void benchClouds(Report& report);
void benchMeshes(Report& report);
void benchCpu(Report& report);

}  // namespace cuscope::bench
