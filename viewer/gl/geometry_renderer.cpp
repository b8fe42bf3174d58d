#include "viewer/gl/geometry_renderer.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <array>
#include <cmath>

#include "viewer/base/embedded.hpp"

namespace cuscope::viewer {
namespace {

using Primitive = Geometry::Primitive;

std::size_t bytesOfVertex(Primitive primitive) {
    switch (primitive) {
        case Primitive::triangles:
        case Primitive::colouredPoints: return sizeof(ColoredPoint);
        case Primitive::texturedPoints: return sizeof(TexturedPoint);
        case Primitive::surface: return 2 * sizeof(Vec3);
        case Primitive::picture: break;
    }
    return 0;
}

std::vector<GLuint> trianglesOfLattice(GLuint across) {
    std::vector<GLuint> indices;
    for (GLuint row = 0; row + 1 < across; ++row) {
        for (GLuint i = row * across; i + 1 < (row + 1) * across; ++i)
            indices.insert(indices.end(), {i, i + across, i + 1, i + 1, i + across, i + across + 1});
    }
    return indices;
}

/// Each vertex is a position, and then `count` values of a type.
void bindVertices(GLuint buffer, Primitive primitive, GLint count, GLenum type) {
    const auto stride = static_cast<GLsizei>(bytesOfVertex(primitive));
    gl().BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl().EnableVertexAttribArray(0);
    gl().EnableVertexAttribArray(1);
    gl().VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, nullptr);
    gl().VertexAttribPointer(1, count, type, GL_TRUE, stride, reinterpret_cast<const void*>(sizeof(Vec3)));
}

}  // namespace

GeometryRenderer::GeometryRenderer(const Backend& backend)
    : backend_(backend),
      points_(embedded::pointsVert, embedded::pointsFrag),
      eyeDome_(embedded::canvasVert, embedded::eyeDomeFrag) {}

void GeometryRenderer::draw(const Geometry& geometry, std::uint64_t version, Extent size, cudaStream_t stream) {
    const bool isPoints =
        geometry.primitive == Primitive::colouredPoints || geometry.primitive == Primitive::texturedPoints;
    // With no lighting to apply, a GPU draws points again for less than it would take to keep their picture.
    const bool hasVertices = isPoints || geometry.primitive == Primitive::triangles;
    const bool kept = hasVertices && (geometry.memory == Memory::host || geometry.eyeDome != 0);
    const bool isEmpty = hasVertices && geometry.vertices == 0;
    if (const std::uint64_t wanted = isPoints ? geometry.version : version; !isEmpty && filled_ != wanted) {
        filled_ = 0;
        fill(geometry, stream);
        filled_ = wanted;
    }
    if (kept && !isEmpty && drawn_ != version) {
        drawn_ = 0;
        drawPrimitivesOffscreen(geometry, size);
        drawn_ = version;
    }

    drawLines(geometry);
    if (isEmpty) return;
    if (kept)
        return composite(framebuffer_->colourTexture(), framebuffer_->depthTexture(), geometry.pointSize,
                         geometry.eyeDome);
    if (hasVertices) return drawPrimitives(geometry, false);
    if (geometry.primitive == Primitive::surface) return drawSurface(geometry);
    composite(canvas_->texture(), canvas_->texture(), 0, 0);
}

void GeometryRenderer::fill(const Geometry& geometry, cudaStream_t stream) {
    const Memory memory = geometry.memory.value_or(backend_.memory());
    if (!canvas_ || memory_ != memory) canvas_ = makeCanvas(memory, backend_);
    memory_ = memory;
    canvas_->fill(geometry.textureSize, geometry.vertices * bytesOfVertex(geometry.primitive), stream,
                  [&](const Target& texture, void* vertices) { geometry.fill(texture, vertices, stream); });
}

void GeometryRenderer::drawLines(const Geometry& geometry) {
    const std::size_t bytes = geometry.lines.size() * sizeof(ColoredPoint);
    if (bytes == 0) return;
    if (lines_.bytes() != bytes) lines_.resize(bytes);
    lines_.upload(geometry.lines.data());
    drawVertices(geometry.toClip, GL_LINES, lines_.id(), std::ssize(geometry.lines), false);
}

void GeometryRenderer::drawSurface(const Geometry& geometry) {
    if (!surface_) {
        const std::vector<GLuint> indices = trianglesOfLattice(std::lround(std::sqrt(geometry.vertices)));
        triangles_.emplace(indices.size() * sizeof(GLuint)).upload(indices.data());
        surface_.emplace(embedded::surfaceVert, embedded::surfaceFrag);
    }
    surface_->use();
    gl().UniformMatrix4fv(surface_->uniform("viewProjection"), 1, GL_FALSE, glm::value_ptr(geometry.toClip));
    gl().Uniform3fv(surface_->uniform("eye"), 1, glm::value_ptr(geometry.eye));
    gl().BindTexture(GL_TEXTURE_2D, canvas_->texture());
    vertexArray_.bind();
    gl().BindBuffer(GL_ELEMENT_ARRAY_BUFFER, triangles_->id());
    bindVertices(canvas_->vertexBuffer(), Primitive::surface, 3, GL_FLOAT);
    gl().Enable(GL_DEPTH_TEST);
    gl().DrawElements(GL_TRIANGLES, static_cast<GLsizei>(triangles_->bytes() / sizeof(GLuint)), GL_UNSIGNED_INT,
                      nullptr);
    gl().Disable(GL_DEPTH_TEST);
}

void GeometryRenderer::drawPrimitives(const Geometry& geometry, bool topFirst) {
    const glm::mat4 flip = glm::scale(glm::mat4(1), {1, topFirst ? -1 : 1, 1});
    gl().Enable(GL_DEPTH_TEST);
    gl().PointSize(static_cast<float>(geometry.pointSize));
    gl().BindTexture(GL_TEXTURE_2D, canvas_->texture());
    drawVertices(glm::translate(flip * geometry.toClip, geometry.shift),
                 geometry.primitive == Primitive::triangles ? GL_TRIANGLES : GL_POINTS, canvas_->vertexBuffer(),
                 geometry.vertices, geometry.primitive == Primitive::texturedPoints);
    gl().Disable(GL_DEPTH_TEST);
}

void GeometryRenderer::drawPrimitivesOffscreen(const Geometry& geometry, Extent size) {
    const GLint outer = glInteger(GL_DRAW_FRAMEBUFFER_BINDING);
    std::array<GLint, 4> viewport{};
    gl().GetIntegerv(GL_VIEWPORT, viewport.data());
    if (!framebuffer_ || framebuffer_->size() != size) framebuffer_.emplace(size);
    framebuffer_->bind();
    gl().Viewport(0, 0, viewport[2], viewport[3]);
    gl().ClearColor(0, 0, 0, 0);
    gl().Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    drawPrimitives(geometry, true);
    gl().BindFramebuffer(GL_FRAMEBUFFER, outer);
    gl().Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
}

void GeometryRenderer::drawVertices(const glm::mat4& toClip, GLenum primitive, GLuint buffer, std::int64_t count,
                                    bool textured) {
    points_.use();
    gl().UniformMatrix4fv(points_.uniform("toClip"), 1, GL_FALSE, glm::value_ptr(toClip));
    gl().Uniform1i(points_.uniform("textured"), textured ? 1 : 0);
    vertexArray_.bind();
    if (textured) {
        bindVertices(buffer, Primitive::texturedPoints, 2, GL_FLOAT);
    } else {
        bindVertices(buffer, Primitive::colouredPoints, 4, GL_UNSIGNED_BYTE);
    }
    gl().DrawArrays(primitive, 0, static_cast<GLsizei>(count));
}

void GeometryRenderer::composite(GLuint picture, GLuint depths, int reach, float eyeDome) {
    eyeDome_.use();
    gl().Uniform1i(eyeDome_.uniform("depths"), 1);
    gl().Uniform1i(eyeDome_.uniform("reach"), reach);
    gl().Uniform1f(eyeDome_.uniform("strength"), eyeDome);
    gl().ActiveTexture(GL_TEXTURE1);
    gl().BindTexture(GL_TEXTURE_2D, depths);
    gl().ActiveTexture(GL_TEXTURE0);
    gl().BindTexture(GL_TEXTURE_2D, picture);
    noVertices_.bind();
    gl().DrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace cuscope::viewer
