#pragma once

#include <optional>

#include "interop/src/gl_buffer.hpp"
#include "viewer/gl/canvas.hpp"
#include "viewer/gl/gl_objects.hpp"
#include "viewer/layers/scene.hpp"

namespace cuscope::viewer {

/// On a GPU, a cloud of this many points is drawn faster by the CUDA rasterizer than as GL_POINTS.
constexpr std::int64_t splatsFrom = 30'000;

/// Draws clouds, over their grid and axes. Vertices are remade only when the points or their colours change.
class CloudRenderer {
public:
    explicit CloudRenderer(const Backend& backend, std::int64_t fewestSplats = splatsFrom);

    /// Into the current viewport, which has been cleared.
    void draw(const Scene& scene, cudaStream_t stream);

private:
    /// All that the vertices depend on.
    struct Look {
        std::shared_ptr<const Content> source;
        std::shared_ptr<const Content> image;
        std::int64_t item;
        Ball ball;
        int up;
        PointColour colour;
        Range range;
        Colormap colormap;
        float gamma;
        friend bool operator==(const Look&, const Look&) = default;
    };

    GLuint splatted(const Scene& scene, bool changed, cudaStream_t stream);
    void fillGeometry(const Scene& scene, cudaStream_t stream);
    void drawOffscreen(const Scene& scene);
    void drawGlPoints(const Scene& scene, bool topFirst);
    void drawGuides(const Scene& scene);
    void drawVertices(const Scene& scene, GLenum primitive, GLuint buffer, std::int64_t count, bool textured,
                      bool topFirst);

    const Backend& backend_;
    std::int64_t fewestSplats_;
    Program points_;
    Program eyeDome_;
    VertexArray vertexArray_;
    VertexArray noVertices_;
    GlBuffer guides_{1};
    std::optional<Look> look_;
    std::optional<Scene> drawn_;

    std::unique_ptr<Canvas> geometry_;
    Memory geometryMemory_{};
    std::optional<Framebuffer> framebuffer_;

    std::unique_ptr<Canvas> canvas_;
    std::shared_ptr<void> vertices_;
    std::shared_ptr<void> keys_;
    Extent keysSize_{0};
    GLuint picture_ = 0;
};

}  // namespace cuscope::viewer
