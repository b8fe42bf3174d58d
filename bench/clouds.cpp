// Whole frames of points at 1080p, as the viewer draws them, with the grid and its default lighting.
#include <fmt/format.h>

#include "bench/picture.hpp"
#include "bench/report.hpp"
#include "viewer/gl/cloud_renderer.hpp"
#include "viewer/sources/depth.hpp"

namespace cuscope::bench {
namespace {

using namespace viewer;

std::shared_ptr<const Content> contentOf(const Array& array, Kind kind) {
    io::Decoded decoded;
    decoded.kind = kind;
    decoded.view = array.view;
    decoded.storage = array.storage;
    return std::make_shared<Content>(measure(decoded, nullptr));
}

/// Each call draws anew.
class CloudFrame {
public:
    CloudFrame(const Backend& backend, std::int64_t fewestSplats)
        : renderer_(backend, fewestSplats), stream_(backend.enter()) {}

    void draw(const std::shared_ptr<const Content>& source, const std::shared_ptr<const Content>& image = nullptr) {
        state_.playing = !state_.playing;
        state_.cloud.size = source->depth ? 2 : 1;
        Scene scene{state_, size1080p};
        scene.source = source;
        scene.image = image;
        compose(scene, nullptr, stream_);
        gl().Viewport(0, 0, size1080p.x, size1080p.y);
        gl().Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        renderer_.draw(scene, stream_);
        gl().Finish();
    }

private:
    CloudRenderer renderer_;
    cudaStream_t stream_;
    ViewState state_;
};

void benchDepth(const Backend& backend, Report& report) {
    constexpr Extent size{848, 480};
    // A curved wall, 2 to 3 m away. Two frames take turns, so each is unprojected and converted anew.
    std::vector<std::uint16_t> millimetres(size.count());
    for (std::int64_t i = 0; i < size.count(); ++i)
        millimetres[i] = static_cast<std::uint16_t>(2500 + 500 * std::sin(static_cast<double>(i % size.x) / 90));
    const Array depth =
        cudaEngine().adopt({View::packed(millimetres.data(), Type::u16, size, 1, Memory::host), nullptr}, nullptr);
    const auto frameOf = [&] {
        return std::make_shared<Content>(
            unprojected(contentOf(depth, Kind::image), {{600, 600, 423.5f, 239.5f}}, nullptr));
    };
    std::array frames{frameOf(), frameOf()};
    const auto image = contentOf(makePicture(Type::u8, size, 3), Kind::image);
    CloudFrame frame(backend, splatsFrom);
    const double time = medianTime(
        [&] {
            std::swap(frames[0], frames[1]);
            frame.draw(frames[0], image);
        },
        20);
    report.push_back({"848x480 depth and colour frame", time, "us", 1500});
}

}  // namespace

void benchClouds(Report& report) {
    const Backend backend{Backend::Kind::direct};
    const Framebuffer framebuffer(size1080p);
    benchDepth(backend, report);
    for (const std::int64_t count : {10'000, 30'000, 300'000, 10'000'000, 100'000'000}) {
        const auto cloud = contentOf(makeLandscape(count), Kind::points);
        const std::string name = fmt::format("{:g} M points: ", static_cast<double>(count) / 1e6);
        CloudFrame splats(backend, 0);
        const double time = medianTime([&] { splats.draw(cloud); }, 10);
        report.push_back({name + "CUDA rasterizer", time, "us"});
        if (count >= 10'000'000) report.back().atMost = count == 10'000'000 ? 1500 : 10000;
        if (count > 10'000'000) continue;

        const std::vector<Rgba8> expected = framebuffer.read();
        CloudFrame points(backend, count + 1);
        const double glTime = medianTime([&] { points.draw(cloud); }, 10);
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
