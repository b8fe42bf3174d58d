#include "viewer/gl/renderer.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <glm/packing.hpp>

#include "viewer/base/embedded.hpp"
#include "viewer/session/kernel_frame.hpp"

namespace cuscope::viewer {

Renderer::Renderer(const Backend& backend, Backdrop backdrop)
    : backend_(backend),
      stream_(backend.enter()),
      backdrop_(backdrop),
      program_(embedded::canvasVert, embedded::canvasFrag) {
    gl().Disable(GL_DITHER);
}

void Renderer::draw(const Scene& scene, std::int64_t left) {
    gl().Viewport(static_cast<GLint>(left), 0, static_cast<GLsizei>(scene.size.x), static_cast<GLsizei>(scene.size.y));
    if (!scene.cloud && !scene.isBlank()) clouds_.reset();
    if (!scene.panes.empty()) return drawPanes(scene);

    painted_.reset();
    clear();
    if (scene.cloud) {
        if (!clouds_) clouds_.emplace(backend_);
        clouds_->draw(scene, stream_);
        painted_ = scene;
    }
    if (!scene.demo) return;
    if (!demo_) demo_.emplace(backend_);
    demo_->fill(scene.state, stream_);
    demo_->draw(scene.state.orbit, scene.size);
}

void Renderer::clear() const {
    const glm::vec4 colour = glm::unpackUnorm4x8(backdrop_.colour);
    gl().ClearColor(colour.r, colour.g, colour.b, colour.a);
    gl().Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Renderer::drawPanes(const Scene& scene) {
    const Memory memory = scene.panes.front().view.memory;
    std::unique_ptr<Canvas>& canvas = canvases_[memory];
    if (!hasPainted(scene)) {
        painted_.reset();
        if (!canvas) canvas = makeCanvas(memory, backend_);
        canvas->fill(scene.size, 0, stream_,
                     [&](const Target& target, void*) { paintPanes(scene, target, backdrop_.colour, stream_); });
        painted_ = scene;
    }
    program_.use();
    gl().Uniform4fv(program_.uniform("backdrop"), 1, glm::value_ptr(glm::unpackUnorm4x8(backdrop_.colour)));
    gl().Uniform1f(program_.uniform("checkerSize"),
                   castsRays(scene.mode) ? 0 : static_cast<float>(backdrop_.checkerSize));
    gl().BindTexture(GL_TEXTURE_2D, canvas->texture());
    noVertices_.bind();
    gl().DrawArrays(GL_TRIANGLES, 0, 3);
}

Array snapshot(const Scene& scene, const Backend& backend, bool hasGl) {
    if (!hasGl || !Framebuffer::allows(scene.size)) {
        if (scene.demo) throw MachineError("the demo needs OpenGL, and a size that it allows");
        return kernelFrame(scene, backend.enter());
    }
    const Framebuffer framebuffer(scene.size);
    Renderer(backend).draw(scene);
    const auto pixels = std::make_shared<std::vector<Rgba8>>(framebuffer.read());
    return {View::packed(pixels->data(), Type::u8, scene.size, 4, Memory::host), pixels};
}

}  // namespace cuscope::viewer
