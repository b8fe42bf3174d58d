#pragma once

#include <memory>
#include <optional>

#include "interop/src/gl_buffer.hpp"
#include "viewer/gl/canvas.hpp"
#include "viewer/gl/gl_objects.hpp"
#include "viewer/layers/geometry.hpp"

namespace cuscope::viewer {

/// Draws the geometry of one pane. Kernels run only when it has changed.
class GeometryRenderer {
public:
    explicit GeometryRenderer(const Backend& backend);

    /// Into the current viewport, which has this size and has been cleared. `version` is the pane's.
    void draw(const Geometry& geometry, std::uint64_t version, Extent size, cudaStream_t stream);

private:
    void fill(const Geometry& geometry, cudaStream_t stream);
    void drawLines(const Geometry& geometry);
    void drawSurface(const Geometry& geometry);

    /// `topFirst` puts the picture's top in row 0, as kernels do.
    void drawPrimitives(const Geometry& geometry, bool topFirst);
    void drawPrimitivesOffscreen(const Geometry& geometry, Extent size);
    void drawVertices(const glm::mat4& toClip, GLenum primitive, GLuint buffer, std::int64_t count, bool textured);

    /// Lays a picture over the viewport, darkened where its depths have nearer neighbours.
    void composite(GLuint picture, GLuint depths, int reach, float eyeDome);

    const Backend& backend_;
    Program points_;
    Program eyeDome_;
    std::optional<Program> surface_;
    VertexArray vertexArray_;
    VertexArray noVertices_;
    GlBuffer lines_{1};
    std::optional<GlBuffer> triangles_;

    std::unique_ptr<Canvas> canvas_;
    Memory memory_{};
    std::optional<Framebuffer> framebuffer_;
    std::uint64_t filled_ = 0;  ///< The versions that the canvas and the framebuffer hold.
    std::uint64_t drawn_ = 0;
};

}  // namespace cuscope::viewer
