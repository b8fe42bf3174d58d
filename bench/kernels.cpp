// Kernels alone, against the bandwidth of a device-to-device copy. Bytes read and written both count.
#include <fmt/format.h>
#include <cuscope/cuda_array.hpp>
#include <cuscope/device_buffer.hpp>

#include <cmath>

#include "bench/gpu_time.hpp"
#include "bench/picture.hpp"
#include "interop/src/cuda_support.hpp"
#include "interop/src/view_rules.hpp"

namespace cuscope::bench {
namespace {

struct Case {
    Type type;
    int channels;
    bool planar = false;
    std::optional<double> convertTarget = 75;
    std::optional<double> fitTarget = 60;
};

Array onHost(const View& view) { return cudaEngine().probe(view, nullptr); }

/// Times a kernel that writes to an array, as in the viewer, and checks its pixels against the CPU's.
double bytesPerMicrosecond(const View& source, Extent size, Viewport viewport, const std::string& name) {
    const CudaArray array({size}, Format::rgba8);
    const double time = gpuTime([&] { resample(source, array.get(), viewport, {0, 255}); });

    std::vector<Rgba8> pixels(size.count());
    std::vector<Rgba8> expected(size.count());
    array.download(pixels.data());
    resample(onHost(source).view, Target(expected.data(), size, Memory::host), viewport, {0, 255});
    requireAlike(pixels.data(), expected.data(), 4 * pixels.size(), viewport.zoom == 1 ? 0 : 1, name);
    return static_cast<double>(packedBytes(source) + 4 * size.count()) / time;
}

void benchStatistics(Report& report) {
    const Array picture = makePicture(Type::f32, size4k, 3);
    const Array other = makePicture(Type::f32, size4k, 3);
    const auto measure = [](const Engine& engine, const View& view) {
        const Measures measures = engine.measure(view, {}, nullptr);
        return std::pair(measures.statistics[2].mean, measures.histogram);
    };
    if (measure(cudaEngine(), picture.view) != measure(cpuEngine(), onHost(picture.view).view)) {
        throw std::runtime_error("the outputs differ: statistics");
    }
    // Two pictures take turns, so that no run finds its samples in the cache.
    View views[] = {picture.view, other.view};
    const double time = medianTime(
        [&] {
            std::swap(views[0], views[1]);
            measure(cudaEngine(), views[0]);
        },
        40);
    report.push_back({"4K f32x3: statistics and histogram, to the host", time, "us", 100});
}

}  // namespace

void benchKernels(Report& report) {
    const DeviceBuffer from(12 * size8k.count());
    const DeviceBuffer to(from.size());
    const double copying =
        2.0 * static_cast<double>(from.size()) /
        gpuTime([&] { check(cudaMemcpyAsync(to.data(), from.data(), from.size(), cudaMemcpyDeviceToDevice), "copy"); });
    report.push_back({"device copy", copying / 1000, "GB/s"});

    const Case cases[] = {{Type::f32, 3, false, 90},
                          {Type::f32, 3, true},
                          {Type::f32, 1},
                          {Type::f16, 4},
                          {Type::f16, 4, true},
                          {Type::u8, 4},
                          {Type::u8, 4, true},
                          {Type::u8, 3},
                          {Type::u8, 3, true},
                          {Type::u8, 1, false, {}, {}},
                          {Type::u16, 1, false, {}, {}},
                          {Type::i16, 1, false, {}, {}},
                          {Type::bf16, 3, true, {}, {}},
                          {Type::f32, 2, false, {}, {}},
                          {Type::boolean, 1, false, {}, {}},
                          {Type::i8, 1, false, {}, {}},
                          {Type::u32, 1, false, {}, {}},
                          {Type::u64, 1, false, {}, {}},
                          {Type::i32, 1, false, {}, {}},
                          {Type::i64, 1, false, {}, {}},
                          {Type::f64, 1, false, {}, {}}};
    for (const auto& [type, channels, planar, convertTarget, fitTarget] : cases) {
        for (const std::int64_t padding : {0, 512}) {
            if (padding != 0 && !fitTarget) continue;
            const Array picture = makePicture(type, {size8k.x + padding, size8k.y}, channels, planar);
            const View view = picture.view.crop(0, 0, size8k.x, size8k.y);
            const std::string name = fmt::format("8K {}x{}{}{}", nameOf(type), channels, planar ? " planar" : "",
                                                 padding != 0 ? " pitched" : "");
            const double converting = bytesPerMicrosecond(view, size8k, {}, name);
            const double fitting = bytesPerMicrosecond(view, {1824, 1026}, {0, 0, 1026.0 / 4320}, name);
            report.push_back({name + ": convert / device copy", 100 * converting / copying, "%", {}, convertTarget});
            report.push_back(
                {name + ": fitted at zoom 0.2375 / device copy", 100 * fitting / copying, "%", {}, fitTarget});
        }
    }
    benchStatistics(report);
}

}  // namespace cuscope::bench
