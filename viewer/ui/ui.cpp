#include "viewer/ui/ui.hpp"

#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cmath>

#include "viewer/ui/overlays.hpp"
#include "viewer/ui/panel.hpp"
#include "viewer/ui/theme.hpp"

namespace cuscope::ui {

Ui::Ui(viewer::Window& window) : window_(window) {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Ui::~Ui() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

std::int64_t Ui::panelWidth(const viewer::Session& session) const {
    const std::int64_t width = std::lround(312 * window_.contentScale());
    return session.showPanel && window_.size().x >= 2 * width ? width : 0;
}

bool Ui::wantsMouse() const { return ImGui::GetIO().WantCaptureMouse; }
bool Ui::wantsKeyboard() const { return ImGui::GetIO().WantTextInput; }

void Ui::draw(viewer::Session& session, const viewer::Scene& scene, double frameSeconds) {
    ImGui_ImplGlfw_NewFrame();
    // ImGui counts in window coordinates, which on some desktops are pixels and on others are scaled already.
    const float pixelsPerUnit = ImGui::GetIO().DisplayFramebufferScale.x;
    if (scale_ != window_.contentScale()) {
        scale_ = window_.contentScale();
        ImGui_ImplOpenGL3_DestroyDeviceObjects();
        applyTheme(scale_, pixelsPerUnit);
        ImGui_ImplOpenGL3_CreateDeviceObjects();
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();

    const float left = static_cast<float>(panelWidth(session)) / pixelsPerUnit;
    if (left > 0) drawPanel(session, scene, left, frameSeconds);
    drawOverlays(session, scene, {left, pixelsPerUnit});

    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace cuscope::ui
