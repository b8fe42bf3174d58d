#pragma once

#include "viewer/ui/interface.hpp"
#include "viewer/window/window.hpp"

namespace cuscope::viewer {

/// Runs the user interface in a window, with a Dear ImGui context of its own that is current only while it is used.
class ImGuiHost {
public:
    explicit ImGuiHost(Window& window);
    ImGuiHost(const ImGuiHost&) = delete;
    ImGuiHost& operator=(const ImGuiHost&) = delete;
    ~ImGuiHost();

    /// Pixels. 0 if the panel is hidden, or the window is too narrow for it.
    std::int64_t panelWidth(const Session& session) const;

    bool wantsMouse() const;
    bool wantsKeyboard() const;

    /// Draws over the panes, and gives what the user did with the widgets.
    std::vector<Action> draw(const Session& session, double frameSeconds);

private:
    Window& window_;
    ImGuiContext* context_;
    float scale_ = 0;
    ui::Interface interface_;
};

}  // namespace cuscope::viewer
