// GL on Windows, through WGL. A context needs a window there, so the offscreen one has a hidden window.
#include <windows.h>
#include <cuscope/error.hpp>
#include <cuscope/offscreen_context.hpp>

#include "interop/src/gl.hpp"

namespace cuscope {
namespace {

// From WGL_ARB_create_context and its profile extension, for which the Windows SDK has no header.
using CreateContextAttribs = HGLRC(WINAPI*)(HDC, HGLRC, const int*);
constexpr int contextMajorVersion = 0x2091;
constexpr int contextMinorVersion = 0x2092;
constexpr int contextProfileMask = 0x9126;
constexpr int coreProfileBit = 1;

void destroyWindow(HWND window) noexcept { DestroyWindow(window); }

// If the context is current, this also releases it.
void deleteContext(HGLRC context) noexcept { wglDeleteContext(context); }

using ContextHandle = detail::Handle<HGLRC, deleteContext>;

}  // namespace

// The driver has the functions that came after GL 1.1, and opengl32.dll has the rest.
GLADapiproc findGlFunction(const char* name) {
    static const HMODULE library = GetModuleHandleW(L"opengl32.dll");
    const PROC function = wglGetProcAddress(name);
    return reinterpret_cast<GLADapiproc>(function != nullptr ? function : GetProcAddress(library, name));
}

struct OffscreenContext::State {
    State() {
        // Registering the class a second time fails, and does no harm. It lets a window keep its device context.
        const WNDCLASSW kind{.style = CS_OWNDC,
                             .lpfnWndProc = DefWindowProcW,
                             .hInstance = GetModuleHandleW(nullptr),
                             .lpszClassName = L"cuscope offscreen"};
        RegisterClassW(&kind);
        *window.out() = CreateWindowExW(0, kind.lpszClassName, L"", WS_POPUP | WS_CLIPCHILDREN | WS_CLIPSIBLINGS, 0, 0,
                                        1, 1, nullptr, nullptr, kind.hInstance, nullptr);
        if (!window) throw MachineError("cannot create the hidden window that GL needs");

        surface = GetDC(window.get());
        const PIXELFORMATDESCRIPTOR format{.nSize = sizeof(PIXELFORMATDESCRIPTOR),
                                           .nVersion = 1,
                                           .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                           .iPixelType = PFD_TYPE_RGBA,
                                           .cColorBits = 24};
        if (SetPixelFormat(surface, ChoosePixelFormat(surface, &format), &format)) context = createCoreContext();
        if (!context) throw MachineError("WGL cannot make an OpenGL 3.3 context: install a GPU driver, or Mesa");
    }

    /// Only a current context can give the function that makes a modern one.
    ContextHandle createCoreContext() const {
        const ContextHandle legacy(wglCreateContext(surface));
        if (!legacy || !wglMakeCurrent(surface, legacy.get())) return {};
        const auto create = reinterpret_cast<CreateContextAttribs>(findGlFunction("wglCreateContextAttribsARB"));
        constexpr int attributes[] = {contextMajorVersion, 3, contextMinorVersion, 3, contextProfileMask,
                                      coreProfileBit,      0};
        return ContextHandle(create != nullptr ? create(surface, nullptr, attributes) : nullptr);
    }

    detail::Handle<HWND, destroyWindow> window;
    HDC surface = nullptr;
    ContextHandle context;
};

// Windows chooses the GPU, for the whole program.
OffscreenContext::OffscreenContext(std::optional<int>) : state_(std::make_unique<State>()) { makeCurrent(); }

OffscreenContext::OffscreenContext(OffscreenContext&&) noexcept = default;
OffscreenContext& OffscreenContext::operator=(OffscreenContext&&) noexcept = default;
OffscreenContext::~OffscreenContext() = default;

void OffscreenContext::makeCurrent() const {
    if (!state_ || !wglMakeCurrent(state_->surface, state_->context.get())) {
        throw MachineError("cannot make the offscreen GL context current");
    }
    requireGlContext();
}

}  // namespace cuscope
