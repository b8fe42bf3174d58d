// Whole frames: from a float3 image in device memory to a finished draw at 1080p.
#include <cuscope/cuda_texture.hpp>

#include "bench/picture.hpp"
#include "bench/report.hpp"
#include "bench/rivals.hpp"
#include "viewer/gl/renderer.hpp"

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

/// The viewer's own frame, from its state on.
class ViewerFrame {
public:
    ViewerFrame(Backend::Kind kind, const Array& picture)
        : backend_{kind, currentDevice()}, renderer_(backend_, {rgba8(0, 0, 0), 8}) {
        io::Decoded decoded;
        decoded.view = picture.view;
        decoded.range = {0, 255};
        content_ = std::make_shared<Content>(measure(decoded, nullptr));
    }

    void operator()() {
        state_.playing = !state_.playing;  // A changed state, or no kernel would run.
        Scene scene{state_, size1080p};
        scene.source = content_;
        compose(scene, nullptr, nullptr);
        renderer_.draw(scene);
        gl().Finish();
    }

private:
    Backend backend_;
    Renderer renderer_;
    std::shared_ptr<const Content> content_;
    ViewState state_;
};

}  // namespace

void benchFrames(Report& report) {
    const Framebuffer framebuffer(size1080p);
    const TexturedDraw draw;
    const Array picture = makePicture(Type::f32, size4k, 3);
    CudaTexture empty(size1080p, Format::rgba8, Access::overwrite, Route::direct);
    ViewerFrame direct(Backend::Kind::direct, picture);
    ViewerFrame staged(Backend::Kind::staged, picture);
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

    const Array large = makePicture(Type::f32, size16k, 3);
    ViewerFrame largeFrame(Backend::Kind::direct, large);
    report.push_back({"16K frame: cuscope, direct", medianTime(std::ref(largeFrame), 20), "us", 1300});
}

}  // namespace cuscope::bench
