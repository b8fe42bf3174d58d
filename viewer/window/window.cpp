#include "viewer/window/window.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <cuscope/error.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "interop/src/gl.hpp"
#include "viewer/base/names.hpp"

namespace cuscope::viewer {
namespace {

[[noreturn]] void fail() {
    const char* why = nullptr;
    glfwGetError(&why);
    throw MachineError(fmt::format("cannot open a window: {}", why != nullptr ? why : "GLFW gives no reason"));
}

/// It is never terminated, since the program around a cuscope::Viewer may have windows of its own.
void startGlfw() {
    if (glfwInit() != GLFW_TRUE) fail();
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
    const char* printed = glfwGetKeyName(key, scancode);
    if (printed != nullptr && printed[0] > 0 && printed[1] == '\0') {
        return printed[0] >= 'a' && printed[0] <= 'z' ? printed : "";
    }
    return key >= GLFW_KEY_A && key <= GLFW_KEY_Z ? std::string{static_cast<char>('a' + key - GLFW_KEY_A)} : "";
}

bool holdsControl(int modifiers) { return (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0; }

glm::dvec2 toPixels(GLFWwindow* window, glm::dvec2 position) {
    glm::ivec2 units;
    glm::ivec2 pixels;
    glfwGetWindowSize(window, &units.x, &units.y);
    glfwGetFramebufferSize(window, &pixels.x, &pixels.y);
    return position * (static_cast<double>(pixels.x) / std::max(units.x, 1));
}

Extent mostOfTheScreen() {
    glm::ivec2 area(1600, 1000);
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &area.x, &area.y);
#ifdef GLFW_PLATFORM_WAYLAND  // From GLFW 3.4 on. There the area is in pixels, though a window's size is not.
        glm::vec2 scale(1);
        if (glfwGetPlatform() == GLFW_PLATFORM_WAYLAND) glfwGetMonitorContentScale(monitor, &scale.x, &scale.y);
        area = glm::vec2(area) / scale;
#endif
    }
    return {std::min(area.x * 4 / 5, area.y * 3 / 2), area.y * 4 / 5};
}

}  // namespace

Window::Window(std::optional<Extent> size, Visibility visibility) {
    startGlfw();
    glfwDefaultWindowHints();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    glfwWindowHint(GLFW_VISIBLE, visibility == Visibility::shown ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "cuscope");
    const Extent wanted = size ? *size : mostOfTheScreen();
    *handle_.out() =
        glfwCreateWindow(static_cast<int>(wanted.x), static_cast<int>(wanted.y), "cuscope", nullptr, nullptr);
    glfwDefaultWindowHints();
    if (!handle_) fail();
    glfwMakeContextCurrent(handle());
    glfwSwapInterval(1);
    requireGlContext();
    listen();
}

Window::ContextScope::ContextScope(const Window* window) : previous_((startGlfw(), glfwGetCurrentContext())) {
    if (window != nullptr) glfwMakeContextCurrent(window->handle());
}

Window::ContextScope::~ContextScope() { glfwMakeContextCurrent(previous_); }

void Window::destroy(GLFWwindow* window) noexcept { glfwDestroyWindow(window); }

void Window::destroyCursor(GLFWcursor* cursor) noexcept { glfwDestroyCursor(cursor); }

void Window::post(GLFWwindow* window, ui::Event event) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->events_.push_back(std::move(event));
}

void Window::listen() {
    glfwSetWindowUserPointer(handle(), this);
    glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        const std::string name = keyName(key, scancode);
        if (action == GLFW_RELEASE || name.empty() || (modifiers & GLFW_MOD_ALT) != 0) return;
        const bool control = holdsControl(modifiers);
        const bool shift = (modifiers & GLFW_MOD_SHIFT) != 0;
        const char* pasted = control && name == "v" ? glfwGetClipboardString(window) : nullptr;
        if (pasted != nullptr) post(window, ui::Typing{pasted});
        post(window, ui::Key{fmt::format("{}{}{}", control ? "ctrl+" : "", shift ? "shift+" : "", name)});
    });
    glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned c) {
        if (c == '?' || c == '+' || c == '-' || c == '=' || c == '[' || c == ']')
            post(window, ui::Key{{static_cast<char>(c)}});
        post(window, ui::Typing{textOf(std::u32string(1, c))});
    });
    glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int button, int action, int modifiers) {
        post(window, ui::Click{std::min(button, 2), action == GLFW_PRESS, holdsControl(modifiers),
                               (modifiers & GLFW_MOD_SHIFT) != 0, (modifiers & GLFW_MOD_ALT) != 0});
    });
    glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) {
        post(window, ui::Motion{toPixels(window, {x, y})});
    });
    glfwSetScrollCallback(handle(), [](GLFWwindow* window, double, double y) { post(window, ui::Scroll{y}); });
    const auto redraw = [](GLFWwindow* window, auto...) { post(window, ui::Redraw{}); };
    glfwSetFramebufferSizeCallback(handle(), redraw);
    glfwSetWindowRefreshCallback(handle(), redraw);
    glfwSetWindowContentScaleCallback(handle(), redraw);
    glfwSetWindowIconifyCallback(handle(), redraw);
    glfwSetCursorEnterCallback(handle(), [](GLFWwindow* window, int entered) {
        glm::dvec2 position;
        glfwGetCursorPos(window, &position.x, &position.y);
        post(window, entered == GLFW_TRUE ? ui::Event(ui::Motion{toPixels(window, position)}) : ui::Leave{});
    });
    glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
        ui::Drop drop;
        for (int i = 0; i < count; ++i) drop.paths.push_back(pathFrom(paths[i]));
        post(window, std::move(drop));
    });
}

void Window::wait(std::optional<double> seconds) {
    if (!seconds) {
        glfwWaitEvents();
    } else if (*seconds > 0) {
        glfwWaitEventsTimeout(*seconds);
    } else {
        glfwPollEvents();
    }
}

void Window::wake() { glfwPostEmptyEvent(); }

Extent Window::size() const {
    glm::ivec2 pixels(0);
    if (glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_FALSE)
        glfwGetFramebufferSize(handle(), &pixels.x, &pixels.y);
    return {pixels.x, pixels.y};
}

float Window::contentScale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle(), &scale, nullptr);
    return std::clamp(scale, 1.f, 4.f);
}

bool Window::shouldClose() const { return glfwWindowShouldClose(handle()) == GLFW_TRUE; }

void Window::setTitle(const std::string& title) {
    if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

void Window::setPointer(ui::Pointer pointer) {
    if (std::exchange(pointer_, pointer) == pointer) return;
    constexpr std::array shapes{GLFW_ARROW_CURSOR, GLFW_IBEAM_CURSOR, GLFW_HRESIZE_CURSOR, GLFW_VRESIZE_CURSOR};
    *cursor_.out() = glfwCreateStandardCursor(shapes[static_cast<std::size_t>(pointer)]);
    glfwSetCursor(handle(), cursor_.get());
}

void Window::setClipboard(const std::string& text) { glfwSetClipboardString(handle(), text.c_str()); }

void Window::present() { glfwSwapBuffers(handle()); }

void Window::presentAtOnce() { glfwSwapInterval(0); }

}  // namespace cuscope::viewer
