#pragma once

#include <map>
#include <memory>

#include "viewer/gl/geometry_renderer.hpp"
#include "viewer/session/session.hpp"

namespace cuscope::viewer {

/// What lies around and behind the picture. The default is nothing: alpha is kept.
struct Backdrop {
    Rgba8 colour = 0;
    int checkerSize = 0;  ///< Pixels.
};

/// Draws a session's panes with GL, in a window or offscreen. Kernels run only when a pane has changed.
class Renderer {
public:
    explicit Renderer(const Backend& backend, Backdrop backdrop = {});

    void setCheckerSize(int pixels) { backdrop_.checkerSize = pixels; }

    /// Fills the bound framebuffer from column `left` on. The session has been prepared for GL.
    void draw(const Session& session, std::int64_t left = 0);
    void clear() const;

    /// True if drawing it again would run no kernel.
    bool hasDrawn(const Session& session) const { return drawn_ == session.paneVersions(); }

private:
    /// All the panes whose tensors are in one memory share a canvas, which is mapped once.
    void paint(const Session& session, Memory memory);
    void drawCanvas(const Pane& pane, Extent canvas, std::int64_t left);

    const Backend& backend_;
    cudaStream_t stream_;
    Backdrop backdrop_;
    Program program_;
    VertexArray noVertices_;
    std::map<Memory, std::unique_ptr<Canvas>> canvases_;
    std::map<std::size_t, GeometryRenderer> geometries_;  ///< By the pane's place.
    std::vector<std::uint64_t> drawn_;
};

/// The panes as packed RGBA on the host, top row first, with alpha kept. They are drawn as in the window if `hasGl`
/// and GL allows the size, and otherwise by kernels alone, which gives the same pixels.
Array snapshot(Session& session, bool hasGl);

}  // namespace cuscope::viewer
