#pragma once

#include "viewer/gl/renderer.hpp"
#include "viewer/ui/screen.hpp"
#include "viewer/window/window.hpp"

namespace cuscope::viewer {

/// Shows a session in a window, with GL. The window's context is current at every call.
class WindowScreen final : public ui::Screen {
public:
    WindowScreen(Window& window, const Backend& backend);
    WindowScreen(const WindowScreen&) = delete;
    WindowScreen& operator=(const WindowScreen&) = delete;
    ~WindowScreen() override;

    void wait(std::optional<double> seconds) override { Window::wait(seconds); }
    void wake() override { Window::wake(); }
    std::deque<ui::Event>& events() override { return window_.events(); }
    Extent size() const override { return window_.size(); }
    float contentScale() const override { return window_.contentScale(); }
    bool hasGl() const override { return true; }
    bool shouldClose() const override { return window_.shouldClose(); }
    ui::ImGuiHost& imgui() override { return *imgui_; }

    bool drawPanes(const Session& session, std::int64_t left) override;
    std::vector<Action> drawInterface(const Session& session, double frameSeconds) override;
    void present(const std::string& title) override;
    void finish() override;
    Array pixelsOf(Session& session) override;

    /// Into the working folder, under a name that is not taken.
    std::string save(const std::string& stem, const std::string& extension, const std::string& bytes) override;

private:
    Window& window_;
    Renderer renderer_;
    std::unique_ptr<ui::ImGuiHost> imgui_;
};

}  // namespace cuscope::viewer
