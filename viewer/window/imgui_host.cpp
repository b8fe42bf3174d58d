#include "viewer/window/imgui_host.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>

#include <cmath>
#include <map>

#include "viewer/ui/theme.hpp"

namespace cuscope::viewer {
namespace {

class ContextScope {
public:
    explicit ContextScope(ImGuiContext* context) { ImGui::SetCurrentContext(context); }
    ContextScope(const ContextScope&) = delete;
    ContextScope& operator=(const ContextScope&) = delete;
    ~ContextScope() { ImGui::SetCurrentContext(previous_); }

private:
    ImGuiContext* previous_ = ImGui::GetCurrentContext();
};

std::map<GLFWwindow*, ImGuiContext*>& contexts() {
    static auto& byWindow = *new std::map<GLFWwindow*, ImGuiContext*>;  // A static Viewer would outlive a static map.
    return byWindow;
}

/// ImGui's callbacks act on the current context, and anybody's call of GLFW may run them.
template <auto SetCallback>
void scopeCallback(GLFWwindow* window) {
    static decltype(SetCallback(window, nullptr)) inner;
    inner = SetCallback(window, [](GLFWwindow* source, auto... arguments) {
        const auto found = contexts().find(source);
        if (inner == nullptr || found == contexts().end()) return;
        const ContextScope scope(found->second);
        inner(source, arguments...);
    });
}

template <auto... SetCallback>
void scopeCallbacks(GLFWwindow* window) {
    (scopeCallback<SetCallback>(window), ...);
}

ImGuiContext* newContext() {
    const ContextScope scope(nullptr);
    return ImGui::CreateContext();
}

}  // namespace

ImGuiHost::ImGuiHost(Window& window) : window_(window), context_(newContext()) {
    const ContextScope scope(context_);
    ImGui::GetIO().IniFilename = nullptr;
    // GLFW has one monitor callback for the whole program.
    const GLFWmonitorfun programs = glfwSetMonitorCallback(nullptr);
    ImGui_ImplGlfw_InitForOpenGL(window.handle(), true);
    glfwSetMonitorCallback(programs);
    ImGui_ImplOpenGL3_Init("#version 330 core");
    contexts()[window.handle()] = context_;
    scopeCallbacks<glfwSetWindowFocusCallback, glfwSetCursorEnterCallback, glfwSetCursorPosCallback,
                   glfwSetMouseButtonCallback, glfwSetScrollCallback, glfwSetKeyCallback, glfwSetCharCallback>(
        window.handle());
}

ImGuiHost::~ImGuiHost() {
    const ContextScope scope(context_);
    contexts().erase(window_.handle());
    ImGui_ImplOpenGL3_Shutdown();
    const GLFWmonitorfun programs = glfwSetMonitorCallback(nullptr);
    ImGui_ImplGlfw_Shutdown();
    glfwSetMonitorCallback(programs);
    ImGui::DestroyContext();
}

std::int64_t ImGuiHost::panelWidth(const Session& session) const {
    const std::int64_t width = std::lround(interface_.panelWidth() * window_.contentScale());
    const bool hasRoom = static_cast<float>(window_.size().x) >= 624 * window_.contentScale();
    return session.showPanel && hasRoom ? std::min(width, window_.size().x / 2) : 0;
}

bool ImGuiHost::wantsMouse() const {
    const ContextScope scope(context_);
    return ImGui::GetIO().WantCaptureMouse;
}

bool ImGuiHost::wantsKeyboard() const {
    const ContextScope scope(context_);
    return ImGui::GetIO().WantTextInput;
}

std::vector<Action> ImGuiHost::draw(const Session& session, double frameSeconds) {
    const ContextScope scope(context_);
    ImGui_ImplGlfw_NewFrame();
    // ImGui counts in window coordinates, which on some desktops are pixels and on others are scaled already.
    const float pixelsPerUnit = ImGui::GetIO().DisplayFramebufferScale.x;
    if (scale_ != window_.contentScale()) {
        scale_ = window_.contentScale();
        ImGui_ImplOpenGL3_DestroyDeviceObjects();
        ui::applyTheme(scale_, pixelsPerUnit);
        ImGui_ImplOpenGL3_CreateDeviceObjects();
    }
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();

    const float left = static_cast<float>(panelWidth(session)) / pixelsPerUnit;
    std::vector<Action> actions = interface_.draw(session, {left, pixelsPerUnit}, frameSeconds);

    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
    return actions;
}

}  // namespace cuscope::viewer
