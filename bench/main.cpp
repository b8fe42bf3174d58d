#include <fmt/format.h>
#include <cuscope/offscreen_context.hpp>
#include <nlohmann/json.hpp>

#include <iostream>
#include <thread>

#include "bench/report.hpp"
#include "viewer/gl/trial.hpp"

namespace {

using namespace cuscope;
using namespace cuscope::bench;

void printTable(const nlohmann::ordered_json& machine, const Report& report) {
    for (const auto& [key, value] : machine.items()) fmt::print("{:<9}{}\n", key, value.get<std::string>());
    fmt::print("\n");
    print(report);
}

void printJson(nlohmann::ordered_json document, const Report& report) {
    for (const Figure& f : report) {
        auto& row = document["figures"].emplace_back();
        row = {{"name", f.name}, {"value", f.value}, {"unit", f.unit}};
        if (f.atMost) row["at_most"] = *f.atMost;
        if (f.atLeast) row["at_least"] = *f.atLeast;
        if (f.atMost || f.atLeast) row["met"] = !f.missed();
    }
    fmt::print("{}\n", document.dump(2));
}

}  // namespace

int main(int argc, char** argv) try {
    const bool json = argc == 2 && std::string_view(argv[1]) == "--json";
    if (argc > 1 && !json) {
        std::cerr << "usage: cuscope_bench [--json]\n";
        return 2;
    }
    const OffscreenContext context;
    const viewer::Trial trial = viewer::tryMachine({}, true);
    nlohmann::ordered_json machine{{"gl", trial.glRenderer},
                                   {"cuda", trial.cudaDevice},
                                   {"cpu", fmt::format("{} threads", std::thread::hardware_concurrency())}};
    Report report;
    if (!trial.cudaProblem.empty()) machine["skipped"] = "all that needs a GPU: " + trial.cudaProblem;
    if (!trial.sharingProblem.empty()) machine["skipped"] = "frames: " + trial.sharingProblem;
#if CUSCOPE_HAS_CUDA
    if (!machine.contains("skipped")) benchFrames(report);
    if (trial.cudaProblem.empty()) {
        benchKernels(report);
        benchVolumes(report);
    }
    if (!machine.contains("skipped")) {
        benchLargeVolume(report);
        benchClouds(report);
        benchMeshes(report);
    }
#endif
    benchCpu(report);
    json ? printJson(machine, report) : printTable(machine, report);
} catch (const std::exception& error) {
    std::cerr << "cuscope_bench: " << error.what() << '\n';
    return 1;
}
