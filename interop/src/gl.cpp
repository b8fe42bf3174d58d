#include "interop/src/gl.hpp"

#include <cuscope/error.hpp>

#include "interop/src/text.hpp"

namespace cuscope {
namespace {

thread_local GladGLContext functions{};

GLenum textureBindingOf(GLenum target) {
    switch (target) {
        case GL_TEXTURE_2D: return GL_TEXTURE_BINDING_2D;
        case GL_TEXTURE_3D: return GL_TEXTURE_BINDING_3D;
        case GL_TEXTURE_2D_ARRAY: return GL_TEXTURE_BINDING_2D_ARRAY;
        default: return GL_NONE;
    }
}

GLenum bufferBindingOf(GLenum target) {
    switch (target) {
        case GL_ARRAY_BUFFER: return GL_ARRAY_BUFFER_BINDING;
        case GL_PIXEL_PACK_BUFFER: return GL_PIXEL_PACK_BUFFER_BINDING;
        case GL_PIXEL_UNPACK_BUFFER: return GL_PIXEL_UNPACK_BUFFER_BINDING;
        default: return target;  // The copy targets are their own binding names.
    }
}

}  // namespace

const GladGLContext& gl() {
    if (functions.GetString == nullptr) gladLoadGLContext(&functions, findGlFunction);
    return functions;
}

void requireGlContext() {
    if (gladLoadGLContext(&functions, findGlFunction) == 0) {
        functions.GetString = nullptr;
        throw InputError("no OpenGL context is current on this thread");
    }
    if (functions.VERSION_3_3 == 0) {
        throw MachineError(concat("OpenGL 3.3 is needed, and this context has ", glText(GL_VERSION)));
    }
}

GLint glInteger(GLenum name) {
    GLint value = 0;
    gl().GetIntegerv(name, &value);
    return value;
}

std::string glText(GLenum name) { return reinterpret_cast<const char*>(gl().GetString(name)); }

BindingScope::BindingScope(GLenum target, GLuint object) : target_(target), object_(object) {
    const GLenum textureBinding = textureBindingOf(target);
    bind_ = textureBinding != GL_NONE ? gl().BindTexture : gl().BindBuffer;
    binding_ = textureBinding != GL_NONE ? textureBinding : bufferBindingOf(target);
    previous_ = glInteger(binding_);
    bind_(target, object);
}

BindingScope::~BindingScope() { bind_(target_, previous_); }

}  // namespace cuscope
