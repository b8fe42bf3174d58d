#include "viewer/gl/renderer.hpp"

#include <glm/gtc/packing.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <algorithm>

#include "viewer/base/embedded.hpp"
#include "viewer/session/offscreen.hpp"

namespace cuscope::viewer {
namespace {

/// Nothing if GL draws the pane from geometry, or it is blank.
std::optional<Memory> paintedIn(const Pane& pane) {
    if (!pane.isDrawn() || pane.layer()->geometry() != nullptr) return std::nullopt;
    return pane.layer()->subject().frame->tensor.memory;
}

/// Calls `set` with a region of the canvas, as GL counts pixels.
void setRectangle(PFNGLVIEWPORTPROC set, Rect region, Extent canvas, std::int64_t left) {
    set(static_cast<GLint>(left + region.x), static_cast<GLint>(canvas.y - region.y - region.height),
        static_cast<GLsizei>(region.width), static_cast<GLsizei>(region.height));
}

}  // namespace

Renderer::Renderer(const Backend& backend, Backdrop backdrop)
    : backend_(backend),
      stream_(backend.enter()),
      backdrop_(backdrop),
      program_(embedded::canvasVert, embedded::canvasFrag) {
    gl().Disable(GL_DITHER);
}

void Renderer::draw(const Session& session, std::int64_t left) {
    if (!hasDrawn(session)) {
        drawn_.clear();
        for (const Memory memory : {Memory::host, Memory::device}) paint(session, memory);
    }
    std::int64_t painted = 0;
    for (const Pane& pane : session.panes) painted += paintedIn(pane) ? pane.region().width * pane.region().height : 0;
    if (painted < session.canvas.count()) clear();

    // While a source loads, the buffers of the last one are kept for it.
    if (session.layer() != nullptr) geometries_.erase(geometries_.lower_bound(session.panes.size()), geometries_.end());
    for (std::size_t i = 0; i < session.panes.size(); ++i) {
        const Pane& pane = session.panes[i];
        if (paintedIn(pane)) {
            geometries_.erase(i);
            drawCanvas(pane, session.canvas, left);
        } else if (pane.isDrawn()) {
            setRectangle(gl().Viewport, pane.region(), session.canvas, left);
            geometries_.try_emplace(i, backend_)
                .first->second.draw(*pane.layer()->geometry(), pane.version(), pane.layer()->subject().size, stream_);
        }
    }
    drawn_ = session.paneVersions();
}

void Renderer::clear() const {
    const glm::vec4 colour = glm::unpackUnorm4x8(backdrop_.colour);
    gl().ClearColor(colour.r, colour.g, colour.b, colour.a);
    gl().Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Renderer::paint(const Session& session, Memory memory) {
    const auto isHere = [memory](const Pane& pane) { return paintedIn(pane) == memory; };
    if (std::ranges::none_of(session.panes, isHere)) return;
    std::unique_ptr<Canvas>& canvas = canvases_[memory];
    if (!canvas) canvas = makeCanvas(memory, backend_);
    canvas->fill(session.canvas, 0, stream_, [&](const Target& target, void*) {
        for (const Pane& pane : session.panes) {
            if (isHere(pane)) pane.paint(target, pane.region(), backdrop_.colour, stream_);
        }
    });
}

void Renderer::drawCanvas(const Pane& pane, Extent canvas, std::int64_t left) {
    setRectangle(gl().Viewport, {0, 0, canvas.x, canvas.y}, canvas, left);
    setRectangle(gl().Scissor, pane.region(), canvas, left);
    gl().Enable(GL_SCISSOR_TEST);
    program_.use();
    gl().Uniform4fv(program_.uniform("backdrop"), 1, glm::value_ptr(glm::unpackUnorm4x8(backdrop_.colour)));
    gl().Uniform1f(program_.uniform("checkerSize"),
                   pane.layer()->showsAlpha() ? static_cast<float>(backdrop_.checkerSize) : 0);
    gl().BindTexture(GL_TEXTURE_2D, canvases_.at(*paintedIn(pane))->texture());
    noVertices_.bind();
    gl().DrawArrays(GL_TRIANGLES, 0, 3);
    gl().Disable(GL_SCISSOR_TEST);
}

Array snapshot(Session& session, bool hasGl) {
    if (!hasGl || !Framebuffer::allows(session.canvas)) return paintWithoutGl(session);
    session.prepare({Pace::whole, true});
    if (session.layer() == nullptr && session.problem) session.problem->raise();
    if (session.layer() == nullptr) throw InputError("there is no view to save");

    // GL would hold a large picture three more times, and add nothing to what the kernels have painted.
    constexpr std::int64_t mostPixelsThroughGl = 1 << 24;
    if (session.canvas.count() > mostPixelsThroughGl &&
        std::ranges::all_of(session.panes, [](const Pane& pane) { return !pane.isDrawn() || paintedIn(pane); }))
        return paintWithoutGl(session);

    const Framebuffer framebuffer(session.canvas);
    Renderer(session.backend).draw(session);
    const auto pixels = std::make_shared<std::vector<Rgba8>>(framebuffer.read());
    return {View::packed(pixels->data(), Type::u8, session.canvas, 4, Memory::host), pixels};
}

}  // namespace cuscope::viewer
