// Whole frames of points at 1080p, as the viewer draws them, with the grid and its default lighting.
#include <fmt/format.h>

#include "bench/report.hpp"
#include "bench/viewer_frame.hpp"
#include "viewer/sources/cloud.hpp"

namespace cuscope::bench {
namespace {

using namespace viewer;

FramePtr cloudOf(const Array& points) {
    const View& view = points.view;
    return frameOf({{view.data, view.type, {view.size.x, view.channels}, {view.strides.x, view.strides.channel}},
                    points.storage,
                    Axes::parse("pc")});
}

void benchDepth(const Backend& backend, Report& report) {
    constexpr Extent size{848, 480};
    // A curved wall, 2 to 3 m away. Two frames take turns, so each is unprojected and converted anew.
    std::vector<std::uint16_t> millimetres(size.count());
    for (std::int64_t i = 0; i < size.count(); ++i)
        millimetres[i] = static_cast<std::uint16_t>(2500 + 500 * std::sin(static_cast<double>(i % size.x) / 90));
    const Array depth =
        cudaEngine().adopt({View::packed(millimetres.data(), Type::u16, size, 1, Memory::host), nullptr}, nullptr);
    const Array colours = makePicture(Type::u8, size, 3);
    const auto unprojection = [&] {
        Frame points = unprojected(frameOf(partOf(depth.view, depth.storage)), {{600, 600, 423.5f, 239.5f}}, nullptr);
        points.colourImage = frameOf(partOf(colours.view, colours.storage));
        return std::make_shared<Frame>(std::move(points));
    };
    std::array frames{unprojection(), unprojection()};
    ViewerFrame frame(backend, {Action("point-size", 2)});
    const double time = medianTime(
        [&] {
            std::swap(frames[0], frames[1]);
            frame.show(frames[0]);
            frame();
        },
        20);
    report.push_back({"848x480 depth and colour frame", time, "us", 1500});
}

}  // namespace

void benchClouds(Report& report) {
    const Backend backend{Backend::Kind::direct};
    const Framebuffer framebuffer(size1080p);
    benchDepth(backend, report);
    for (const std::int64_t count : {10'000, 30'000, 300'000, 10'000'000, 100'000'000, 1'000'000'000}) {
        const FramePtr cloud = cloudOf(makeLandscape(count));
        const std::string name = fmt::format("{:g} M points: ", static_cast<double>(count) / 1e6);
        ViewerFrame splats(backend, {Action("point-size", 1), Action("splats", true)});
        splats.show(cloud);
        const double time = medianTime(std::ref(splats), 10);
        report.push_back({name + "CUDA rasterizer", time, "us"});
        if (count >= 10'000'000)
            report.back().atMost = count == 10'000'000 ? 1500 : count == 100'000'000 ? 10000 : 33333;
        if (count > 10'000'000) continue;

        const std::vector<Rgba8> expected = framebuffer.read();
        ViewerFrame points(backend, {Action("point-size", 1), Action("splats", false)});
        points.show(cloud);
        const double glTime = medianTime(std::ref(points), 10);
        // A point within a rounding of a pixel's edge may land on either side, which changes its neighbours' light too.
        const std::vector<Rgba8> pixels = framebuffer.read();
        std::int64_t apart = 0;
        for (std::size_t i = 0; i < pixels.size(); ++i)
            apart += std::abs(static_cast<int>(pixels[i] >> 8 & 0xffU) - static_cast<int>(expected[i] >> 8 & 0xffU)) > 8
                         ? 1
                         : 0;
        if (apart > size1080p.count() / 100)
            throw std::runtime_error(fmt::format("the outputs differ: {}{} pixels", name, apart));
        report.push_back({name + "GL_POINTS / CUDA rasterizer",
                          glTime / time,
                          "x",
                          {},
                          count == 10'000'000 ? std::optional(10.0) : std::nullopt});
    }
}

}  // namespace cuscope::bench
