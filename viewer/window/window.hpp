#pragma once

#include <cuscope/handle.hpp>
#include <cuscope/view.hpp>

#include <deque>
#include <optional>
#include <string>

#include "viewer/ui/event.hpp"

struct GLFWcursor;
struct GLFWwindow;

namespace cuscope::viewer {

/// A GLFW window with a current OpenGL 3.3 context. Positions are in framebuffer pixels.
class Window {
public:
    /// Makes a window's context current, and the one that was current again at the end of the scope.
    class ContextScope {
    public:
        /// With no window it only does the latter.
        explicit ContextScope(const Window* window);
        ContextScope(const ContextScope&) = delete;
        ContextScope& operator=(const ContextScope&) = delete;
        ~ContextScope();

    private:
        GLFWwindow* previous_;
    };

    enum class Visibility { shown, hidden };

    /// Without a size it takes most of the screen. Throws a MachineError if there is no display or no such context.
    Window(std::optional<Extent> size, Visibility visibility);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    /// Sleeps until something happens to any window, or at most `seconds`.
    static void wait(std::optional<double> seconds);
    std::deque<ui::Event>& events() { return events_; }

    /// Ends a wait. Any thread may call it while a window exists.
    static void wake();

    /// Zero while the window is minimized.
    Extent size() const;

    /// Pixels for each unit that the desktop sizes text in: 2 on a typical high-DPI screen.
    float contentScale() const;

    bool shouldClose() const;
    void setTitle(const std::string& title);
    void setPointer(ui::Pointer pointer);
    void setClipboard(const std::string& text);
    void present();

    /// From now on `present` does not wait for the screen's refresh.
    void presentAtOnce();

    GLFWwindow* handle() const { return handle_.get(); }

private:
    static void destroy(GLFWwindow* window) noexcept;
    static void destroyCursor(GLFWcursor* cursor) noexcept;
    static void post(GLFWwindow* window, ui::Event event);
    void listen();

    detail::Handle<GLFWwindow*, destroy> handle_;
    detail::Handle<GLFWcursor*, destroyCursor> cursor_;
    ui::Pointer pointer_ = ui::Pointer::arrow;
    std::deque<ui::Event> events_;
    std::string title_;
};

}  // namespace cuscope::viewer
