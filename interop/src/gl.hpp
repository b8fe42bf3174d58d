#pragma once

#include <glad/gl.h>
#include <cuscope/handle.hpp>

#include <string>

namespace cuscope {

/// GL's entry points for this thread, loaded on first use.
const GladGLContext& gl();

/// Loads the entry points and abilities of the current context. Throws if there is none, or if it is older than 3.3.
void requireGlContext();

/// The platform's way to find a GL function.
GLADapiproc findGlFunction(const char* name);

GLint glInteger(GLenum name);
std::string glText(GLenum name);

/// Binds a texture or a buffer, and puts the caller's back at the end of the scope.
class BindingScope {
public:
    BindingScope(GLenum target, GLuint object);
    BindingScope(const BindingScope&) = delete;
    BindingScope& operator=(const BindingScope&) = delete;
    ~BindingScope();

    /// False if GL refused the object, as it does a texture of another kind.
    bool holds() const { return static_cast<GLuint>(glInteger(binding_)) == object_; }

private:
    void(GLAD_API_PTR* bind_)(GLenum, GLuint);
    GLenum target_;
    GLenum binding_;
    GLuint object_;
    GLuint previous_;
};

inline void deleteTexture(GLuint id) noexcept { gl().DeleteTextures(1, &id); }
inline void deleteBuffer(GLuint id) noexcept { gl().DeleteBuffers(1, &id); }
inline void deleteSync(GLsync sync) noexcept { gl().DeleteSync(sync); }

using TextureHandle = detail::Handle<GLuint, deleteTexture>;
using BufferHandle = detail::Handle<GLuint, deleteBuffer>;
using SyncHandle = detail::Handle<GLsync, deleteSync>;

}  // namespace cuscope
