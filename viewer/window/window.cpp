#include "viewer/window/window.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "interop/src/gl.hpp"
#include "viewer/base/names.hpp"
#include "viewer/window/glfw.hpp"

namespace cuscope::viewer {
namespace {

[[noreturn]] void fail() {
    const char* why = nullptr;
    glfw().GetError(&why);
    throw MachineError(fmt::format("cannot open a window: {}", why != nullptr ? why : "GLFW gives no reason"));
}

/// It is never terminated, since the program around a cuscope::Viewer may have windows of its own.
void startGlfw() {
#ifdef GLFW_PLATFORM_X11
    // GLFW would try Wayland first, whose library complains on standard error.
    const bool hasOnlyX = std::getenv("DISPLAY") != nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr;
    if (hasOnlyX && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE)
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (glfw().Init() != GLFW_TRUE) fail();
}

/// Letters follow the keyboard's layout if it is a Latin one. Digits follow their position, since some layouts
/// need Shift for them. Punctuation arrives as text instead.
std::string keyName(int key, int scancode) {
    switch (key) {
        case GLFW_KEY_UP: return "up";
        case GLFW_KEY_DOWN: return "down";
        case GLFW_KEY_LEFT: return "left";
        case GLFW_KEY_RIGHT: return "right";
        case GLFW_KEY_PAGE_UP: return "pageup";
        case GLFW_KEY_PAGE_DOWN: return "pagedown";
        case GLFW_KEY_SPACE: return "space";
        case GLFW_KEY_ESCAPE: return "escape";
        case GLFW_KEY_HOME: return "home";
        case GLFW_KEY_END: return "end";
        case GLFW_KEY_DELETE: return "delete";
        case GLFW_KEY_BACKSPACE: return "backspace";
        case GLFW_KEY_TAB: return "tab";
        case GLFW_KEY_ENTER:
        case GLFW_KEY_KP_ENTER: return "enter";
        default: break;
    }
    if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) return std::to_string(key - GLFW_KEY_0);
    if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) return std::to_string(key - GLFW_KEY_KP_0);
    const char* printed = glfw().GetKeyName(key, scancode);
    if (printed != nullptr && printed[0] > 0 && printed[1] == '\0') {
        return printed[0] >= 'a' && printed[0] <= 'z' ? printed : "";
    }
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? std::string{static_cast<char>('a' + key - GLFW_KEY_A)} : "";
}

bool holdsControl(int modifiers) { return (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0; }

glm::dvec2 toPixels(GLFWwindow* window, glm::dvec2 position) {
    glm::ivec2 units;
    glm::ivec2 pixels;
    glfw().GetWindowSize(window, &units.x, &units.y);
    glfw().GetFramebufferSize(window, &pixels.x, &pixels.y);
    return position * (static_cast<double>(pixels.x) / std::max(units.x, 1));
}

Extent mostOfTheScreen() {
    glm::ivec2 area(1600, 1000);
    if (GLFWmonitor* monitor = glfw().GetPrimaryMonitor()) {
        glfw().GetMonitorWorkarea(monitor, nullptr, nullptr, &area.x, &area.y);
#ifdef GLFW_PLATFORM_WAYLAND  // From GLFW 3.4 on. There the area is in pixels, though a window's size is not.
        glm::vec2 scale(1);
        if (CUSCOPE_FIND_GLFW(GetPlatform)() == GLFW_PLATFORM_WAYLAND)
            glfw().GetMonitorContentScale(monitor, &scale.x, &scale.y);
        area = glm::vec2(area) / scale;
#endif
    }
    return {std::min(area.x * 4 / 5, area.y * 3 / 2), area.y * 4 / 5};
}

}  // namespace

Window::Window(std::optional<Extent> size, Visibility visibility) {
    startGlfw();
    glfw().DefaultWindowHints();
    glfw().WindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfw().WindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfw().WindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfw().WindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfw().WindowHint(GLFW_VISIBLE, visibility == Visibility::shown ? GLFW_TRUE : GLFW_FALSE);
    glfw().WindowHintString(GLFW_X11_CLASS_NAME, "cuscope");
    const Extent wanted = size ? *size : mostOfTheScreen();
    *handle_.out() =
        glfw().CreateWindow(static_cast<int>(wanted.x), static_cast<int>(wanted.y), "cuscope", nullptr, nullptr);
    glfw().DefaultWindowHints();
    if (!handle_) fail();
    glfw().MakeContextCurrent(handle());
    glfw().SwapInterval(1);
    requireGlContext();
    listen();
}

Window::ContextScope::ContextScope(const Window* window) : previous_((startGlfw(), glfw().GetCurrentContext())) {
    if (window != nullptr) glfw().MakeContextCurrent(window->handle());
}

Window::ContextScope::~ContextScope() { glfw().MakeContextCurrent(previous_); }

void Window::destroy(GLFWwindow* window) noexcept { glfw().DestroyWindow(window); }

void Window::destroyCursor(GLFWcursor* cursor) noexcept { glfw().DestroyCursor(cursor); }

void Window::post(GLFWwindow* window, ui::Event event) {
    static_cast<Window*>(glfw().GetWindowUserPointer(window))->events_.push_back(std::move(event));
}

void Window::listen() {
    glfw().SetWindowUserPointer(handle(), this);
    glfw().SetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        const std::string name = keyName(key, scancode);
        if (action == GLFW_RELEASE || name.empty() || (modifiers & GLFW_MOD_ALT) != 0) return;
        const bool control = holdsControl(modifiers);
        const bool shift = (modifiers & GLFW_MOD_SHIFT) != 0;
        const char* pasted = control && name == "v" ? glfw().GetClipboardString(window) : nullptr;
        if (pasted != nullptr) post(window, ui::Typing{pasted});
        post(window, ui::Key{fmt::format("{}{}{}", control ? "ctrl+" : "", shift ? "shift+" : "", name)});
    });
    glfw().SetCharCallback(handle(), [](GLFWwindow* window, unsigned c) {
        if (c == '?' || c == '+' || c == '-' || c == '=' || c == '[' || c == ']')
            post(window, ui::Key{{static_cast<char>(c)}});
        post(window, ui::Typing{textOf(std::u32string(1, c))});
    });
    glfw().SetMouseButtonCallback(handle(), [](GLFWwindow* window, int button, int action, int modifiers) {
        post(window, ui::Click{std::min(button, 2), action == GLFW_PRESS, holdsControl(modifiers),
                               (modifiers & GLFW_MOD_SHIFT) != 0, (modifiers & GLFW_MOD_ALT) != 0});
    });
    glfw().SetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) {
        post(window, ui::Motion{toPixels(window, {x, y})});
    });
    glfw().SetScrollCallback(handle(), [](GLFWwindow* window, double, double y) { post(window, ui::Scroll{y}); });
    const auto redraw = [](GLFWwindow* window, auto...) { post(window, ui::Redraw{}); };
    glfw().SetFramebufferSizeCallback(handle(), redraw);
    glfw().SetWindowRefreshCallback(handle(), redraw);
    glfw().SetWindowContentScaleCallback(handle(), redraw);
    glfw().SetWindowIconifyCallback(handle(), redraw);
    glfw().SetCursorEnterCallback(handle(), [](GLFWwindow* window, int entered) {
        glm::dvec2 position;
        glfw().GetCursorPos(window, &position.x, &position.y);
        post(window, entered == GLFW_TRUE ? ui::Event(ui::Motion{toPixels(window, position)}) : ui::Leave{});
    });
    glfw().SetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
        ui::Drop drop;
        for (int i = 0; i < count; ++i) drop.paths.push_back(pathFrom(paths[i]));
        post(window, std::move(drop));
    });
}

void Window::wait(std::optional<double> seconds) {
    if (!seconds) {
        glfw().WaitEvents();
    } else if (*seconds > 0) {
        glfw().WaitEventsTimeout(*seconds);
    } else {
        glfw().PollEvents();
    }
}

void Window::wake() { glfw().PostEmptyEvent(); }

Extent Window::size() const {
    glm::ivec2 pixels(0);
    if (glfw().GetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_FALSE)
        glfw().GetFramebufferSize(handle(), &pixels.x, &pixels.y);
    return {pixels.x, pixels.y};
}

float Window::contentScale() const {
    float scale = 1;
    glfw().GetWindowContentScale(handle(), &scale, nullptr);
    return std::clamp(scale, 1.f, 4.f);
}

bool Window::shouldClose() const { return glfw().WindowShouldClose(handle()) == GLFW_TRUE; }

void Window::setTitle(const std::string& title) {
    if (std::exchange(title_, title) != title) glfw().SetWindowTitle(handle(), title.c_str());
}

void Window::setPointer(ui::Pointer pointer) {
    if (std::exchange(pointer_, pointer) == pointer) return;
    constexpr std::array shapes{GLFW_ARROW_CURSOR, GLFW_IBEAM_CURSOR, GLFW_HRESIZE_CURSOR, GLFW_VRESIZE_CURSOR};
    *cursor_.out() = glfw().CreateStandardCursor(shapes[static_cast<std::size_t>(pointer)]);
    glfw().SetCursor(handle(), cursor_.get());
}

void Window::setClipboard(const std::string& text) { glfw().SetClipboardString(handle(), text.c_str()); }

void Window::present() { glfw().SwapBuffers(handle()); }

void Window::presentAtOnce() { glfw().SwapInterval(0); }

}  // namespace cuscope::viewer
