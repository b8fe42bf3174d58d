#pragma once

#include "viewer/session/session.hpp"
#include "viewer/window/window.hpp"

struct ImGuiContext;

namespace cuscope::ui {

constexpr Rgba8 backdropColour = rgba8(20, 22, 26);

/// The panel and the overlays, in a Dear ImGui context of their own, which is current only while they use it.
class Ui {
public:
    explicit Ui(viewer::Window& window);
    Ui(const Ui&) = delete;
    Ui& operator=(const Ui&) = delete;
    ~Ui();

    /// Pixels. 0 if the panel is hidden, or the window is too narrow for it.
    std::int64_t panelWidth(const viewer::Session& session) const;

    bool wantsMouse() const;
    bool wantsKeyboard() const;

    /// Draws over `scene`, and applies to the session what the user did with the widgets.
    void draw(viewer::Session& session, const viewer::Scene& scene, double frameSeconds);

private:
    viewer::Window& window_;
    ImGuiContext* context_;
    float scale_ = 0;
};

}  // namespace cuscope::ui
