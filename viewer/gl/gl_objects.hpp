#pragma once

#include <cuscope/view.hpp>

#include <string_view>
#include <vector>

#include "interop/src/gl.hpp"
#include "kernels/src/rgba8.hpp"

// The GL objects that only drawing needs. The viewer owns its context, so these leave their bindings behind.
namespace cuscope::viewer {

class Program {
public:
    Program(std::string_view vertexShader, std::string_view fragmentShader);

    void use() const { gl().UseProgram(handle_.get()); }
    GLint uniform(const char* name) const { return gl().GetUniformLocation(handle_.get(), name); }

private:
    static void destroy(GLuint id) noexcept { gl().DeleteProgram(id); }
    detail::Handle<GLuint, destroy> handle_;
};

class VertexArray {
public:
    VertexArray() { gl().GenVertexArrays(1, handle_.out()); }

    void bind() const { gl().BindVertexArray(handle_.get()); }

private:
    static void destroy(GLuint id) noexcept { gl().DeleteVertexArrays(1, &id); }
    detail::Handle<GLuint, destroy> handle_;
};

/// RGBA8 with depth. It is bound from its construction on; its destruction binds the window's again.
class Framebuffer {
public:
    explicit Framebuffer(Extent size);

    /// True if the current context can draw to one of this size, from a texture of this size.
    static bool allows(Extent size);

    void bind() const { gl().BindFramebuffer(GL_FRAMEBUFFER, handle_.get()); }
    Extent size() const { return size_; }
    GLuint colourTexture() const { return colour_.get(); }
    GLuint depthTexture() const { return depth_.get(); }

    /// Top row first.
    std::vector<Rgba8> read() const;

private:
    static void destroy(GLuint id) noexcept { gl().DeleteFramebuffers(1, &id); }

    Extent size_;
    TextureHandle colour_;
    TextureHandle depth_;
    detail::Handle<GLuint, destroy> handle_;
};

}  // namespace cuscope::viewer
