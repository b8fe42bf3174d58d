#pragma once

#include <cuscope/handle.hpp>
#include <cuscope/view.hpp>
#include <glm/vec2.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

struct GLFWwindow;

namespace cuscope::viewer {

/// A GLFW window with a current OpenGL 3.3 context. Positions are in framebuffer pixels.
class Window {
public:
    struct Key {
        std::string chord;  ///< As the table of keys spells it.
    };
    struct Click {
        int button;  ///< 0 left, 1 right, 2 middle.
        bool down;
    };
    struct Motion {
        glm::dvec2 position;
    };
    struct Scroll {
        double notches;
    };
    struct Drop {
        std::vector<std::filesystem::path> paths;
    };
    /// The window was resized, uncovered, rescaled or left by the cursor.
    struct Redraw {};
    using Event = std::variant<Key, Click, Motion, Scroll, Drop, Redraw>;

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

    /// Sleeps until something happens, or at most `seconds`.
    std::vector<Event> waitForEvents(std::optional<double> seconds);

    /// Ends a wait. Any thread may call it while a window exists.
    static void wake();

    /// Zero while the window is minimized.
    Extent size() const;

    /// Pixels for each unit that the desktop sizes text in: 2 on a typical high-DPI screen.
    float contentScale() const;

    std::optional<glm::dvec2> cursor() const;
    bool shouldClose() const;
    void setTitle(const std::string& title);
    void present();

    /// From now on `present` does not wait for the screen's refresh.
    void presentAtOnce();

    GLFWwindow* handle() const { return handle_.get(); }

private:
    static void destroy(GLFWwindow* window) noexcept;
    static void post(GLFWwindow* window, Event event);
    void listen();

    detail::Handle<GLFWwindow*, destroy> handle_;
    std::vector<Event> events_;
    std::string title_;
};

}  // namespace cuscope::viewer
