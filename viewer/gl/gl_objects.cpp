#include "viewer/gl/gl_objects.hpp"

#include <cuscope/error.hpp>

#include <algorithm>
#include <array>

#include "interop/src/gl_texture.hpp"
#include "interop/src/text.hpp"

namespace cuscope::viewer {
namespace {

void deleteShader(GLuint id) noexcept { gl().DeleteShader(id); }

void requireStatus(GLuint object, GLenum status, PFNGLGETSHADERIVPROC query, PFNGLGETSHADERINFOLOGPROC readLog) {
    GLint good = GL_FALSE;
    query(object, status, &good);
    if (good == GL_TRUE) return;
    std::array<char, 1024> log{};
    readLog(object, log.size(), nullptr, log.data());
    throw MachineError(concat("the GL driver rejects a shader: ", log.data()));
}

}  // namespace

Program::Program(std::string_view vertexShader, std::string_view fragmentShader) : handle_(gl().CreateProgram()) {
    const auto attach = [this](GLenum stage, std::string_view source) {
        const detail::Handle<GLuint, deleteShader> shader(gl().CreateShader(stage));
        const char* text = source.data();
        const auto length = static_cast<GLint>(source.size());
        gl().ShaderSource(shader.get(), 1, &text, &length);
        gl().CompileShader(shader.get());
        requireStatus(shader.get(), GL_COMPILE_STATUS, gl().GetShaderiv, gl().GetShaderInfoLog);
        gl().AttachShader(handle_.get(), shader.get());
    };
    attach(GL_VERTEX_SHADER, vertexShader);
    attach(GL_FRAGMENT_SHADER, fragmentShader);
    gl().LinkProgram(handle_.get());
    requireStatus(handle_.get(), GL_LINK_STATUS, gl().GetProgramiv, gl().GetProgramInfoLog);
}

Framebuffer::Framebuffer(Extent size) : size_(size) {
    gl().GenFramebuffers(1, handle_.out());
    bind();
    const auto attach = [&](GLuint* id, GLint format, GLenum layout, GLenum attachment) {
        gl().GenTextures(1, id);
        gl().BindTexture(GL_TEXTURE_2D, *id);
        gl().TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl().TexImage2D(GL_TEXTURE_2D, 0, format, static_cast<GLsizei>(size.x), static_cast<GLsizei>(size.y), 0, layout,
                        GL_UNSIGNED_BYTE, nullptr);
        gl().FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, *id, 0);
    };
    attach(colour_.out(), GL_RGBA8, GL_RGBA, GL_COLOR_ATTACHMENT0);
    attach(depth_.out(), GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_DEPTH_ATTACHMENT);
    if (gl().CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        throw MachineError(concat("GL cannot make a framebuffer of ", size));
    }
}

bool Framebuffer::allows(Extent size) {
    std::array<GLint, 2> viewport{};
    gl().GetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport.data());
    const std::int64_t side = largestTexture(TextureKind::flat).x;
    return std::max(size.x, size.y) <= side && size.x <= viewport[0] && size.y <= viewport[1];
}

std::vector<Rgba8> Framebuffer::read() const {
    std::vector<Rgba8> pixels(size_.count());
    gl().ReadPixels(0, 0, static_cast<GLsizei>(size_.x), static_cast<GLsizei>(size_.y), GL_RGBA, GL_UNSIGNED_BYTE,
                    pixels.data());
    const auto row = [&](std::int64_t y) { return pixels.begin() + y * size_.x; };
    for (std::int64_t y = 0; y < size_.y / 2; ++y) std::swap_ranges(row(y), row(y + 1), row(size_.y - 1 - y));
    return pixels;
}

}  // namespace cuscope::viewer
