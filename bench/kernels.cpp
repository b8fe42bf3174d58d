// Kernels alone, against the bandwidth of a device-to-device copy. Bytes read and written both count.
#include <fmt/format.h>
#include <cuscope/cuda_array.hpp>
#include <cuscope/device_buffer.hpp>

#include <cmath>

#include "bench/gpu_time.hpp"
#include "bench/picture.hpp"
#include "interop/src/cuda_support.hpp"
#include "interop/src/view_rules.hpp"
#include "kernels/src/plot.hpp"
#include "kernels/src/tensor_kernels.hpp"

namespace cuscope::bench {
namespace {

struct Case {
    Type type;
    int channels;
    bool planar = false;
    bool isAligned = true;
};

Array onHost(const View& view) { return cudaEngine().probe(view, nullptr); }

/// Times a kernel that writes to an array, as in the viewer, and checks its pixels against the CPU's.
double bytesPerMicrosecond(const View& source, Extent size, Viewport viewport, const std::string& name,
                           const Display& display = {0, 255}) {
    const CudaArray array({size}, Format::rgba8);
    const double time = gpuTime([&] { resample(source, array.get(), viewport, display); });

    std::vector<Rgba8> pixels(size.count());
    std::vector<Rgba8> expected(size.count());
    array.download(pixels.data());
    resample(onHost(source).view, Target(expected.data(), size, Memory::host), viewport, display);
    requireAlike(pixels.data(), expected.data(), 4 * pixels.size(), viewport.zoom == 1 ? 0 : 1, name);
    return static_cast<double>(packedBytes(source) + 4 * size.count()) / time;
}

/// An `outlier` spoils the guess of the histogram's range.
double statisticsTime(std::optional<float> outlier) {
    // Two pictures take turns, so that no run finds its samples in the cache.
    Array pictures[] = {makePicture(Type::f32, size4k, 3), makePicture(Type::f32, size4k, 3)};
    for (const Array& picture : pictures) {
        void* sample = const_cast<void*>(picture.view.address(1234, 567));
        if (outlier) check(cudaMemcpy(sample, &*outlier, sizeof *outlier, cudaMemcpyHostToDevice), "plant an outlier");
    }
    const auto measure = [](const View& view) { return cuscope::measure(tensorOf(view), 2, {}, nullptr); };
    const Measures onGpu = measure(pictures[0].view);
    const Measures onCpu = measure(onHost(pictures[0].view).view);
    if (onGpu.statistics[2].mean != onCpu.statistics[2].mean || onGpu.histogram != onCpu.histogram)
        throw std::runtime_error("the outputs differ: statistics");
    return medianTime(
        [&] {
            std::swap(pictures[0], pictures[1]);
            measure(pictures[0].view);
        },
        40);
}

/// Activations of shape (128, 256, 56, 56), which no cache holds. `copying` is a device copy's bytes a microsecond.
void benchTensors(Report& report, Type type, double copying) {
    const Array storage = makePicture(type, {56 * 56, 128 * 256}, 1);
    const Tensor dense = packedTensor(storage.view.data, type, {128, 256, 56, 56}, Memory::device);
    const Tensor channelsLast = permuted(packedTensor(dense.data, type, {128, 56, 56, 256}, Memory::device),
                                         std::array<std::size_t, 4>{0, 3, 1, 2});
    const Tensor photos = permuted(packedTensor(dense.data, type, {680, 224, 224, 3}, Memory::device),
                                   std::array<std::size_t, 4>{0, 3, 1, 2});
    const DeviceBuffer packed(packedBytes(dense));
    const auto add = [&](std::string_view what, const Tensor& tensor, int passes, double time) {
        const std::string name = fmt::format("{} {}: {}", shapeText(tensor), nameOf(type), what);
        report.push_back({name, time, "us"});
        report.push_back(
            {name + " / device copy", 100.0 * passes * static_cast<double>(packedBytes(tensor)) / time / copying, "%"});
    };
    const auto packing = [&](const Tensor& tensor) { return gpuTime([&] { pack(tensor, packed.data(), nullptr); }); };
    add("pack", dense, 2, packing(dense));
    add("pack, channels last", channelsLast, 2, packing(channelsLast));
    add("pack, channels last", photos, 2, packing(photos));
    add("statistics and histogram", channelsLast, 1, medianTime([&] { measure(channelsLast, {}, {}, nullptr); }, 20));
    add("percentiles", channelsLast, 2, medianTime([&] { percentiles(channelsLast, {1, 99}, nullptr); }, 20));
    add("each channel's statistics", dense, 1, medianTime([&] { statisticsAlong(dense, 1, nullptr); }, 20));
    add("the same, channels last", channelsLast, 1, medianTime([&] { statisticsAlong(channelsLast, 1, nullptr); }, 20));
}

/// Times `paint(view, target)` into an array of 1080p, and checks its pixels against the CPU's.
template <class Paint>
double paintingTime(const View& source, const Paint& paint, const std::string& name) {
    const CudaArray array({size1080p}, Format::rgba8);
    const double time = gpuTime([&] { paint(source, array.get()); });
    std::vector<Rgba8> pixels(size1080p.count());
    std::vector<Rgba8> expected(pixels.size());
    array.download(pixels.data());
    paint(onHost(source).view, Target(expected.data(), size1080p, Memory::host));
    requireAlike(pixels.data(), expected.data(), 4 * pixels.size(), 1, name);
    return time;
}

constexpr Rect whole1080p{0, 0, size1080p.x, size1080p.y};

void benchPlot(Report& report, Type type, double copying) {
    constexpr std::int64_t count = 100'000'000;
    const Array storage = makePicture(type, {10'000, count / 10'000}, 1);
    Plot plot{View::packed(storage.view.data, type, {count}, 1),
              0,
              1.0 * count / size1080p.x,
              {-20, 275},
              false,
              whole1080p,
              rgba8(0, 0, 0),
              {rgba8(255, 255, 255)}};
    const DeviceBuffer onDevice(plotScratchBytes(plot));
    const std::shared_ptr<void> hostScratch = cpuEngine().allocate(plotScratchBytes(plot));
    const std::string name = fmt::format("a plot of 100 M {}", nameOf(type));
    const auto paint = [&](const View& values, const Target& target) {
        plot.values = values;
        paintPlot(plot, values.memory == Memory::host ? hostScratch.get() : onDevice.data(), target, nullptr);
    };
    const double time = paintingTime(View(plot.values), paint, name);
    report.push_back({name, time, "us"});
    report.push_back({name + " / device copy", 100.0 * count * sizeOf(type) / time / copying, "%"});
}

void benchGrid(Report& report, std::int64_t side, std::int64_t columns, std::int64_t rows) {
    const Array storage = makePicture(Type::f32, {side * side, columns * rows}, 1);
    const View tiles = View::packed(storage.view.data, Type::f32, {side, side, columns * rows}, 1);
    const Grid grid{columns, 1};
    const Extent size = grid.sizeFor(tiles.size);
    const double zoom = std::min(1920.0 / static_cast<double>(size.x), 1080.0 / static_cast<double>(size.y));
    Painting painting{tiles, {0, 255}, {0, 0, zoom}, whole1080p, grid};
    painting.display.colormap = Colormap::viridis;
    const std::string name = fmt::format("{} tiles of {}x{} f32", tiles.size.z, side, side);
    const auto paint = [painting](const View& view, const Target& target) {
        Painting placed = painting;
        placed.view = view;
        engineFor(view.memory).render(placed, target, nullptr);
    };
    report.push_back({name + ": fitted", paintingTime(tiles, paint, name), "us", 100});

    const DeviceBuffer ranges(tiles.size.z * sizeof(Range));
    const CudaArray array({size1080p}, Format::rgba8);
    report.push_back(
        {name + ": a range for each", gpuTime([&] { fitTileRanges(painting, ranges.data<Range>(), nullptr); }), "us"});
    painting.tileRanges = ranges.data<Range>();
    report.push_back(
        {name + ": fitted with those", gpuTime([&] { cudaEngine().render(painting, array.get(), nullptr); }), "us"});
}

}  // namespace

void benchKernels(Report& report) {
    const DeviceBuffer from(12 * size8k.count());
    const DeviceBuffer to(from.size());
    const double copying =
        2.0 * static_cast<double>(from.size()) /
        gpuTime([&] { check(cudaMemcpyAsync(to.data(), from.data(), from.size(), cudaMemcpyDeviceToDevice), "copy"); });
    report.push_back({"device copy", copying / 1000, "GB/s"});

    std::vector<Case> cases;
    for (int type = 0; !isComplex(static_cast<Type>(type)); ++type) cases.push_back({static_cast<Type>(type), 1});
    for (const Type type : {Type::u8, Type::f16, Type::f32}) {
        for (const int channels : {2, 3, 4}) cases.push_back({type, channels});
        for (const int channels : {3, 4}) cases.push_back({type, channels, true});
    }
    for (const Type type : {Type::u8, Type::f16, Type::f32}) {
        for (const int channels : {1, 3}) cases.push_back({type, channels, false, false});
        cases.push_back({type, 3, true, false});
    }
    for (const auto& [type, channels, planar, isAligned] : cases) {
        const Array picture = makePicture(type, {size8k.x - (isAligned ? 0 : 1), size8k.y}, channels, planar);
        const std::string name =
            fmt::format("8K {}x{}{}{}", nameOf(type), channels, planar ? " planar" : "", isAligned ? "" : " odd width");
        const double converting = bytesPerMicrosecond(picture.view, picture.view.size, {}, name);
        const double fitting = bytesPerMicrosecond(picture.view, {1824, 1026}, {0, 0, 1026.0 / 4320}, name);
        report.push_back({name + ": convert / device copy", 100 * converting / copying, "%", {}, 85});
        report.push_back({name + ": fitted at zoom 0.2375 / device copy", 100 * fitting / copying, "%", {}, 60});
    }
    Display viridis{0, 255};
    viridis.colormap = Colormap::viridis;
    for (const Type type : {Type::u8, Type::f32}) {
        const std::string name = fmt::format("8K {}x1 in viridis", nameOf(type));
        const double converting = bytesPerMicrosecond(makePicture(type, size8k, 1).view, size8k, {}, name, viridis);
        report.push_back({name + ": convert / device copy", 100 * converting / copying, "%"});
    }
    report.push_back({"4K f32x3: statistics and histogram, to the host", statisticsTime({}), "us", 60});
    report.push_back({"  with a far outlier", statisticsTime(1e6f), "us"});
    for (const Type type : {Type::f32, Type::bf16}) {
        benchTensors(report, type, copying);
        benchPlot(report, type, copying);
    }
    for (const std::int64_t side : {7, 14, 56}) benchGrid(report, side, 64, 32);
    benchGrid(report, 3, 512, 512);
}

}  // namespace cuscope::bench
