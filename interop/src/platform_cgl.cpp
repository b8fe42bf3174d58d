// GL on macOS, through CGL.
#include <dlfcn.h>
#include <cuscope/error.hpp>
#include <cuscope/offscreen_context.hpp>

#include "interop/src/gl.hpp"
#include "interop/src/text.hpp"

// After the GL loader, whose header stands in for the system's.
#define GL_SILENCE_DEPRECATION
#include <OpenGL/OpenGL.h>

namespace cuscope {
namespace {

void check(CGLError status) {
    if (status != kCGLNoError)
        throw MachineError(concat("CGL cannot give an OpenGL context: ", CGLErrorString(status)));
}

// A context that is current has a reference from its thread.
void releaseContext(CGLContextObj context) noexcept {
    if (CGLGetCurrentContext() == context) CGLSetCurrentContext(nullptr);
    CGLReleaseContext(context);
}

}  // namespace

// The framework exports every function, but calling one with no context current is a crash.
GLADapiproc findGlFunction(const char* name) {
    return CGLGetCurrentContext() != nullptr ? reinterpret_cast<GLADapiproc>(dlsym(RTLD_DEFAULT, name)) : nullptr;
}

struct OffscreenContext::State {
    detail::Handle<CGLContextObj, releaseContext> context;
};

// No Mac has CUDA.
OffscreenContext::OffscreenContext(std::optional<int>) : state_(std::make_unique<State>()) {
    // Asking for 3.2 core gives the newest version there is, which is forward-compatible.
    const CGLPixelFormatAttribute attributes[] = {
        kCGLPFAOpenGLProfile, static_cast<CGLPixelFormatAttribute>(kCGLOGLPVersion_3_2_Core), {}};
    detail::Handle<CGLPixelFormatObj, CGLReleasePixelFormat> format;
    GLint screens = 0;
    check(CGLChoosePixelFormat(attributes, format.out(), &screens));
    check(CGLCreateContext(format.get(), nullptr, state_->context.out()));
    makeCurrent();
}

OffscreenContext::OffscreenContext(OffscreenContext&&) noexcept = default;
OffscreenContext& OffscreenContext::operator=(OffscreenContext&&) noexcept = default;
OffscreenContext::~OffscreenContext() = default;

void OffscreenContext::makeCurrent() const {
    if (!state_) throw MachineError("cannot make the offscreen GL context current");
    check(CGLSetCurrentContext(state_->context.get()));
    requireGlContext();
}

}  // namespace cuscope
