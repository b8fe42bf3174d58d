#include "viewer/gl/cloud_renderer.hpp"

#include <glm/gtc/type_ptr.hpp>
#include <glm/mat4x4.hpp>

#include <array>

#include "viewer/base/embedded.hpp"
#include "viewer/layers/guide_lines.hpp"
#include "viewer/sources/depth.hpp"

namespace cuscope::viewer {
namespace {

/// With no far plane. `topFirst` puts the picture's top in row 0, as kernels do.
glm::mat4 toClip(const CloudScene& cloud, Extent size, bool topFirst) {
    const RayCamera& camera = cloud.camera;
    const auto row = [&](Vec3 v) { return glm::vec4(v.x, v.y, v.z, -dot(v, camera.eye)); };
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    const glm::vec4 depth = row(camera.forward);
    return glm::transpose(glm::mat4(row(1 / (aspect * dot(camera.right, camera.right)) * camera.right),
                                    row((topFirst ? 1.f : -1.f) / dot(camera.down, camera.down) * camera.down),
                                    depth - glm::vec4(0, 0, 0, 2 * cloud.style.nearest), depth));
}

}  // namespace

CloudRenderer::CloudRenderer(const Backend& backend, std::int64_t fewestSplats)
    : backend_(backend),
      fewestSplats_(fewestSplats),
      points_(embedded::pointsVert, embedded::pointsFrag),
      eyeDome_(embedded::canvasVert, embedded::eyeDomeFrag) {}

void CloudRenderer::draw(const Scene& scene, cudaStream_t stream) {
    const CloudScene& cloud = scene.cloud.value();
    const View& points = cloud.reader.points;
    const Look look{scene.source,
                    scene.image,
                    scene.position.z,
                    cloud.ball,
                    cloud.up,
                    cloud.colour,
                    visibleRange(scene.display),
                    scene.display.colormap,
                    scene.display.gamma};
    const bool changed = std::exchange(look_, std::nullopt) != look;
    const bool splats = !scene.source->depth && points.memory == Memory::device && points.size.x >= fewestSplats_;

    // With no lighting to apply, a GPU draws the points again for less than it would take to keep their picture.
    if (!splats && points.memory == Memory::device && cloud.style.eyeDome == 0) {
        drawn_.reset();
        if (changed) fillGeometry(scene, stream);
        look_ = look;
        if (scene.state.cloud.guides) drawGuides(scene);
        return drawGlPoints(scene, false);
    }
    if (points.size.x > 0 && (!drawn_ || !drawn_->looksLike(scene))) {
        drawn_.reset();
        if (splats) {
            picture_ = splatted(scene, changed, stream);
        } else {
            if (changed) fillGeometry(scene, stream);
            drawOffscreen(scene);
            picture_ = framebuffer_->colourTexture();
        }
        drawn_ = scene;
    }
    if (scene.state.cloud.guides) drawGuides(scene);
    if (points.size.x == 0) return;
    look_ = look;

    eyeDome_.use();
    gl().Uniform1i(eyeDome_.uniform("depths"), 1);
    gl().Uniform1i(eyeDome_.uniform("reach"), cloud.style.size);
    gl().Uniform1f(eyeDome_.uniform("strength"), splats ? 0 : cloud.style.eyeDome);
    gl().ActiveTexture(GL_TEXTURE1);
    gl().BindTexture(GL_TEXTURE_2D, splats ? picture_ : framebuffer_->depthTexture());
    gl().ActiveTexture(GL_TEXTURE0);
    gl().BindTexture(GL_TEXTURE_2D, picture_);
    noVertices_.bind();
    gl().DrawArrays(GL_TRIANGLES, 0, 3);
}

GLuint CloudRenderer::splatted(const Scene& scene, bool changed, cudaStream_t stream) {
    const CloudScene& cloud = scene.cloud.value();
    const std::int64_t count = cloud.reader.points.size.x;
    const Engine& engine = engineFor(Memory::device);
    if (changed) {
        vertices_.reset();
        vertices_ = engine.allocate(count * std::int64_t{sizeof(ColoredPoint)});
        paintPoints(scene, scene.source->colours, static_cast<ColoredPoint*>(vertices_.get()), stream);
    }
    if (keysSize_ != scene.size) {
        keys_ = engine.allocate(8 * scene.size.count());
        keysSize_ = scene.size;
    }
    if (!canvas_) canvas_ = makeCanvas(Memory::device, backend_);
    canvas_->fill(scene.size, 0, stream, [&](const Target& target, void*) {
        splat(static_cast<const ColoredPoint*>(vertices_.get()), count, cloud.camera, cloud.style,
              static_cast<std::uint64_t*>(keys_.get()), target, stream);
    });
    return canvas_->texture();
}

void CloudRenderer::fillGeometry(const Scene& scene, cudaStream_t stream) {
    const Content& source = *scene.source;
    const auto count = static_cast<std::size_t>(source.view.size.x);
    if (!geometry_ || geometryMemory_ != source.view.memory) geometry_ = makeCanvas(source.view.memory, backend_);
    geometryMemory_ = source.view.memory;
    if (!source.depth) {
        // The one texel of the texture is not used.
        return geometry_->fill({}, count * sizeof(ColoredPoint), stream, [&](const Target&, void* vertices) {
            paintPoints(scene, scene.source->colours, static_cast<ColoredPoint*>(vertices), stream);
        });
    }
    // With no colour image, the depth image itself is the texture.
    const bool coloured = scene.cloud.value().colour == PointColour::rgb;
    const Content& image = coloured ? *scene.image : *source.depth;
    Display display = coloured ? image.plainDisplay() : scene.display;
    if (!coloured)
        display.range = {scene.range.lo / source.depthCamera.scale, scene.range.hi / source.depthCamera.scale};
    geometry_->fill(image.view.size, count * sizeof(TexturedPoint), stream, [&](const Target& texture, void* vertices) {
        unproject(source.depth->view, source.depthCamera, registeredWith(source), static_cast<TexturedPoint*>(vertices),
                  stream);
        convert(image.view, texture, display, stream);
    });
}

void CloudRenderer::drawOffscreen(const Scene& scene) {
    const GLint outer = glInteger(GL_DRAW_FRAMEBUFFER_BINDING);
    std::array<GLint, 4> viewport{};
    gl().GetIntegerv(GL_VIEWPORT, viewport.data());
    if (!framebuffer_ || framebuffer_->size() != scene.size) framebuffer_.emplace(scene.size);
    framebuffer_->bind();
    gl().Viewport(0, 0, viewport[2], viewport[3]);
    gl().ClearColor(0, 0, 0, 0);
    gl().Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    drawGlPoints(scene, true);
    gl().BindFramebuffer(GL_FRAMEBUFFER, outer);
    gl().Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
}

void CloudRenderer::drawGlPoints(const Scene& scene, bool topFirst) {
    gl().Enable(GL_DEPTH_TEST);
    gl().PointSize(static_cast<float>(scene.cloud.value().style.size));
    gl().BindTexture(GL_TEXTURE_2D, geometry_->texture());
    drawVertices(scene, GL_POINTS, geometry_->vertexBuffer(), scene.source->view.size.x, scene.source->depth != nullptr,
                 topFirst);
    gl().Disable(GL_DEPTH_TEST);
}

void CloudRenderer::drawGuides(const Scene& scene) {
    const std::vector<ColoredPoint> lines = guideLines(scene);
    if (guides_.bytes() != lines.size() * sizeof(ColoredPoint)) guides_.resize(lines.size() * sizeof(ColoredPoint));
    guides_.upload(lines.data());
    drawVertices(scene, GL_LINES, guides_.id(), std::ssize(lines), false, false);
}

void CloudRenderer::drawVertices(const Scene& scene, GLenum primitive, GLuint buffer, std::int64_t count, bool textured,
                                 bool topFirst) {
    const CloudScene& cloud = scene.cloud.value();
    // A depth camera's points are in its own frame, and all others are about the middle already.
    glm::mat4 recentre(1);
    if (textured) recentre[3] = glm::vec4(-cloud.ball.centre, 1);
    points_.use();
    gl().UniformMatrix4fv(points_.uniform("toClip"), 1, GL_FALSE,
                          glm::value_ptr(toClip(cloud, scene.size, topFirst) * recentre));
    gl().Uniform1i(points_.uniform("textured"), textured ? 1 : 0);

    vertexArray_.bind();
    gl().BindBuffer(GL_ARRAY_BUFFER, buffer);
    const GLsizei stride = textured ? sizeof(TexturedPoint) : sizeof(ColoredPoint);
    gl().EnableVertexAttribArray(0);
    gl().EnableVertexAttribArray(1);
    gl().VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, nullptr);
    gl().VertexAttribPointer(1, textured ? 2 : 4, textured ? GL_FLOAT : GL_UNSIGNED_BYTE, GL_TRUE, stride,
                             reinterpret_cast<const void*>(sizeof(Vec3)));
    gl().DrawArrays(primitive, 0, static_cast<GLsizei>(count));
}

}  // namespace cuscope::viewer
