#pragma once

#include <map>
#include <memory>
#include <optional>

#include "viewer/gl/canvas.hpp"
#include "viewer/gl/cloud_renderer.hpp"
#include "viewer/gl/demo.hpp"
#include "viewer/layers/scene.hpp"

namespace cuscope::viewer {

/// What lies around and behind the picture. The default is nothing: alpha is kept.
struct Backdrop {
    Rgba8 colour = 0;
    int checkerSize = 0;  ///< Pixels.
};

/// Draws scenes with GL, in a window or offscreen. Kernels run only when the scene has changed.
class Renderer {
public:
    explicit Renderer(const Backend& backend, Backdrop backdrop = {});

    void setCheckerSize(int pixels) { backdrop_.checkerSize = pixels; }

    /// Fills the bound framebuffer from column `left` on.
    void draw(const Scene& scene, std::int64_t left = 0);
    void clear() const;

    /// True if drawing this scene would run no kernel.
    bool hasPainted(const Scene& scene) const { return painted_ && painted_->looksLike(scene); }

private:
    void drawPanes(const Scene& scene);

    const Backend& backend_;
    cudaStream_t stream_;
    Backdrop backdrop_;
    Program program_;
    VertexArray noVertices_;
    std::map<Memory, std::unique_ptr<Canvas>> canvases_;
    std::optional<Demo> demo_;
    std::optional<CloudRenderer> clouds_;
    std::optional<Scene> painted_;
};

/// The scene as packed RGBA on the host, top row first, with alpha kept. It is drawn as in the window if `hasGl`
/// and GL allows the size. Otherwise it is the kernel's own frame, which has the same pixels.
Array snapshot(const Scene& scene, const Backend& backend, bool hasGl);

}  // namespace cuscope::viewer
