#include "viewer/gl/demo.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <numbers>

#include "kernels/src/cpu_machine.hpp"
#include "viewer/base/embedded.hpp"
#include "viewer/layers/ripples.hpp"

namespace cuscope::viewer {
namespace {

constexpr int across = Ripples::verticesAcross;
constexpr int indexCount = 6 * (across - 1) * (across - 1);

std::vector<GLuint> triangleIndices() {
    std::vector<GLuint> indices;
    for (GLuint row = 0; row + 1 < across; ++row) {
        for (GLuint i = row * across; i + 1 < (row + 1) * across; ++i) {
            indices.insert(indices.end(), {i, i + across, i + 1, i + 1, i + across, i + across + 1});
        }
    }
    return indices;
}

}  // namespace

Demo::Demo(const Backend& backend)
    : surface_(makeCanvas(backend.memory(), backend)),
      indices_(indexCount * sizeof(GLuint)),
      program_(embedded::surfaceVert, embedded::surfaceFrag) {
    indices_.upload(triangleIndices().data());
    vertexArray_.bind();
    gl().BindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.id());
}

void Demo::fill(const ViewState& state, cudaStream_t stream) {
    constexpr double period = 8 * std::numbers::pi;
    const Colormap colormap = state.colormap.value_or(Colormap::grey);
    const auto palette = static_cast<std::size_t>(colormap == Colormap::grey ? Colormap::turbo : colormap);
    const Ripples ripples{static_cast<float>(std::fmod(state.demoSeconds, period)), colormapTable()[palette].palette};
    const Extent size{Ripples::texelsAcross, Ripples::texelsAcross};
    surface_->fill(size, sizeof(Ripples::Vertex) * across * across, stream, [&](const Target& texture, void* vertices) {
#if CUSCOPE_HAS_CUDA
        if (texture.memory == Memory::device) return fillRipplesInCuda(ripples, vertices, texture, stream);
#endif
        fillRipples<CpuMachine>(ripples, vertices, texture, stream);
    });
}

void Demo::draw(const Orbit& orbit, Extent size) {
    const auto [yaw, pitch, distance] = orbit;
    const glm::vec3 eye =
        distance * glm::vec3(std::cos(pitch) * std::sin(yaw), std::sin(pitch), std::cos(pitch) * std::cos(yaw));
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    const glm::mat4 viewProjection = glm::perspective(glm::radians(40.f), aspect, 0.05f, 50.f) *
                                     glm::lookAt(eye, glm::vec3(0, -0.15f, 0), glm::vec3(0, 1, 0));
    program_.use();
    gl().UniformMatrix4fv(program_.uniform("viewProjection"), 1, GL_FALSE, glm::value_ptr(viewProjection));
    gl().Uniform3fv(program_.uniform("eye"), 1, glm::value_ptr(eye));
    gl().BindTexture(GL_TEXTURE_2D, surface_->texture());
    vertexArray_.bind();
    gl().BindBuffer(GL_ARRAY_BUFFER, surface_->vertexBuffer());
    for (const GLuint attribute : {0, 1}) {
        gl().EnableVertexAttribArray(attribute);
        gl().VertexAttribPointer(attribute, 3, GL_FLOAT, GL_FALSE, sizeof(Ripples::Vertex),
                                 reinterpret_cast<const void*>(attribute * offsetof(Ripples::Vertex, normal)));
    }
    gl().Enable(GL_DEPTH_TEST);
    gl().DrawElements(GL_TRIANGLES, indexCount, GL_UNSIGNED_INT, nullptr);
    gl().Disable(GL_DEPTH_TEST);
}

}  // namespace cuscope::viewer
