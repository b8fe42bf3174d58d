// Whole frames: from a float3 image in device memory to a finished draw at 1080p.
#include <fmt/format.h>
#include <cuscope/cuda_texture.hpp>

#include <random>

#include "bench/report.hpp"
#include "bench/rivals.hpp"
#include "bench/viewer_frame.hpp"

namespace cuscope::bench {
namespace {

using namespace viewer;

/// Stretches a texture over the frame. At half size a bilinear tap is the mean of four texels, as cuscope's is.
class TexturedDraw {
public:
    void operator()(GLuint texture) const {
        gl().Viewport(0, 0, size1080p.x, size1080p.y);
        program_.use();
        noVertices_.bind();
        gl().BindTexture(GL_TEXTURE_2D, texture);
        gl().DrawArrays(GL_TRIANGLES, 0, 3);
        gl().Finish();
    }

private:
    Program program_{R"(#version 330 core
        out vec2 position;
        void main() {
            position = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1);
            gl_Position = vec4(2.0 * position.x - 1.0, 1.0 - 2.0 * position.y, 0.0, 1.0);
        })",
                     R"(#version 330 core
        uniform sampler2D image;
        in vec2 position;
        out vec4 colour;
        void main() { colour = texture(image, position); })"};
    VertexArray noVertices_;
};

FramePtr imageOf(const Array& picture) {
    Part part = partOf(picture.view, picture.storage);
    part.range = {0, 255};
    return frameOf(part);
}

/// Each of `channels` square tiles is a piece of the picture.
FramePtr activationsOf(const Array& picture, std::int64_t channels, std::int64_t side) {
    return frameOf({packedTensor(picture.view.data, Type::f32, {channels, side, side}, Memory::device), picture.storage,
                    Axes::parse("nhw")});
}

void benchPanes(const Backend& backend, const Work& floor, Report& report) {
    ViewerFrame panes(backend, {Action("panes", 2, 2)});
    for (const char* name : {"a", "b", "c", "d"}) panes.show(imageOf(makePicture(Type::f32, size4k, 3)), name);
    const std::vector<double> us = medianTimes({std::ref(panes), floor}, 40);
    report.insert(report.end(), {{"four 4K panes", us[0], "us"}, {"four 4K panes / floor", us[0] / us[1], "x", 1.6}});
}

/// They lie anywhere on the picture, and their sides are 20 to 400 texels.
void benchBoxes(const Backend& backend, const Array& picture, const Work& without, Report& report) {
    constexpr std::int64_t count = 10'000;
    std::mt19937 random(1);
    const auto between = [&](float lo, float hi) { return std::uniform_real_distribution(lo, hi)(random); };
    std::vector<float> rows;
    for (std::int64_t i = 0; i < count; ++i) {
        rows.insert(rows.end(), {between(0, size4k.x), between(0, size4k.y), between(20, 400), between(20, 400),
                                 between(0, 1), std::floor(between(0, 80))});
    }
    const Array boxes =
        cudaEngine().adopt({View::packed(rows.data(), Type::f32, {6, count}, 1, Memory::host), nullptr}, nullptr);
    SourceOptions options{.range = Range{0, 255}, .boxFormat = "cxcywh"};
    options.boxes = {{boxes.view.data, Type::f32, {count, 6}}};
    ViewerFrame with(backend);
    with.show(frameOf(picture.view, options));
    const std::vector<double> us = medianTimes({std::ref(with), without}, 40);
    report.push_back({"10,000 boxes add", us[0] - us[1], "us", 300});
}

}  // namespace

void benchFrames(Report& report) {
    const Framebuffer framebuffer(size1080p);
    const TexturedDraw draw;
    const Array picture = makePicture(Type::f32, size4k, 3);
    CudaTexture empty(size1080p, Format::rgba8, Access::overwrite, Route::direct);
    const Backend backend{Backend::Kind::direct, currentDevice()};
    ViewerFrame direct(backend);
    ViewerFrame staged({Backend::Kind::staged, backend.device});
    direct.show(imageOf(picture));
    staged.show(imageOf(picture));
    ClassicPipeline classic(size4k);
    HostPipeline host(size4k);

    const std::vector<Work> frames{std::ref(direct), std::ref(staged),
                                   [&] { draw(classic.upload(picture.view, cudaStreamPerThread)); },
                                   [&] { draw(host.upload(picture.view, cudaStreamPerThread)); },
                                   [&] {
                                       empty.cudaProcess([](auto...) {}, cudaStreamPerThread);
                                       draw(empty.id());
                                   }};
    direct();
    const std::vector<Rgba8> expected = framebuffer.read();
    for (std::size_t i = 1; i < 4; ++i) {
        gl().Clear(GL_COLOR_BUFFER_BIT);
        frames[i]();
        requireAlike(expected.data(), framebuffer.read().data(), 4 * expected.size(), 1, "frame " + std::to_string(i));
    }

    const std::vector<double> us = medianTimes(frames, 40);
    report.insert(report.end(), {{"4K frame: floor (map, unmap and draw)", us[4], "us"},
                                 {"4K frame: cuscope, direct", us[0], "us"},
                                 {"4K frame: cuscope, staged", us[1], "us"},
                                 {"4K frame: classic pipeline", us[2], "us"},
                                 {"4K frame: through the host, persistent PBO", us[3], "us"},
                                 {"4K frame: direct / floor", us[0] / us[4], "x", 1.2},
                                 {"4K frame: classic / direct", us[2] / us[0], "x", {}, 2.5},
                                 {"4K frame: through the host / direct", us[3] / us[0], "x", {}, 5},
                                 {"4K frame: staged / direct", us[1] / us[0], "x", 3}});

    for (const std::int64_t side : {7, 56}) {
        ViewerFrame grid(backend, {Action("mode", "grid"), Action("colormap", "viridis")});
        grid.show(activationsOf(picture, 2048, side));
        const std::vector<double> times = medianTimes({std::ref(grid), frames.back()}, 40);
        const std::string name = fmt::format("grid of 2048 channels of {0}x{0}", side);
        report.insert(report.end(), {{name, times[0], "us"}, {name + " / floor", times[0] / times[1], "x", 1.3}});
    }

    benchPanes(backend, frames.back(), report);
    benchBoxes(backend, picture, frames.front(), report);

    ViewerFrame largeFrame(backend);
    largeFrame.show(imageOf(makePicture(Type::f32, size16k, 3)));
    report.push_back({"16K frame: cuscope, direct", medianTime(std::ref(largeFrame), 20), "us", 1300});
}

}  // namespace cuscope::bench
