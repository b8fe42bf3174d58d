#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

// Before 3.4, Linux's shared GLFW needs X11, which a server may lack. So it is loaded for the first window.
#ifdef CUSCOPE_GLFW_LIBRARY
#include "interop/src/shared_library.hpp"

#define CUSCOPE_FIND_GLFW(name) \
    SharedLibrary(CUSCOPE_GLFW_LIBRARY, "cannot open a window").find<decltype(glfw##name)>("glfw" #name)
#else
#define CUSCOPE_FIND_GLFW(name) (&glfw##name)
#endif

// clang-format off
#define CUSCOPE_GLFW_FUNCTIONS(X) \
    X(CreateStandardCursor) X(CreateWindow) X(DefaultWindowHints) X(DestroyCursor) X(DestroyWindow) \
    X(GetClipboardString) X(GetCurrentContext) X(GetCursorPos) X(GetError) X(GetFramebufferSize) X(GetKeyName) \
    X(GetMonitorContentScale) X(GetMonitorWorkarea) X(GetPrimaryMonitor) X(GetWindowAttrib) X(GetWindowContentScale) \
    X(GetWindowSize) X(GetWindowUserPointer) X(Init) X(MakeContextCurrent) X(PollEvents) X(PostEmptyEvent) \
    X(SetCharCallback) X(SetClipboardString) X(SetCursor) X(SetCursorEnterCallback) X(SetCursorPosCallback) \
    X(SetDropCallback) X(SetFramebufferSizeCallback) X(SetKeyCallback) X(SetMouseButtonCallback) \
    X(SetScrollCallback) X(SetWindowContentScaleCallback) X(SetWindowIconifyCallback) X(SetWindowRefreshCallback) \
    X(SetWindowTitle) X(SetWindowUserPointer) X(SwapBuffers) X(SwapInterval) X(WaitEvents) X(WaitEventsTimeout) \
    X(WindowHint) X(WindowHintString) X(WindowShouldClose)
// clang-format on

namespace cuscope::viewer {

/// The functions of GLFW that a window calls.
struct Glfw {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define CUSCOPE_MEMBER(name) decltype(&glfw##name) name = CUSCOPE_FIND_GLFW(name);
    CUSCOPE_GLFW_FUNCTIONS(CUSCOPE_MEMBER)
#undef CUSCOPE_MEMBER
};

/// Throws a MachineError if GLFW cannot be loaded.
inline const Glfw& glfw() {
    static const Glfw functions;
    return functions;
}

}  // namespace cuscope::viewer
