#include "viewer/window/window_screen.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_impl_opengl3.h>

#include "viewer/io/atomic_write.hpp"
#include "viewer/ui/imgui_host.hpp"

namespace cuscope::viewer {

WindowScreen::WindowScreen(Window& window, const Backend& backend)
    : window_(window), renderer_(backend, {ui::backdropColour}), imgui_(std::make_unique<ui::ImGuiHost>()) {
    const ui::ImGuiHost::Scope scope(*imgui_);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

WindowScreen::~WindowScreen() {
    const ui::ImGuiHost::Scope scope(*imgui_);
    ImGui_ImplOpenGL3_Shutdown();
}

bool WindowScreen::drawPanes(const Session& session, std::int64_t left) try {
    renderer_.setCheckerSize(ui::checkerSize(contentScale()));
    const bool changed = !renderer_.hasDrawn(session);
    renderer_.draw(session, left);
    return changed;
} catch (...) {
    renderer_.clear();
    throw;
}

std::vector<Action> WindowScreen::drawInterface(const Session& session, double frameSeconds) {
    const ui::ImGuiHost::Scope scope(*imgui_);
    if (imgui_->setScale(contentScale())) {
        ImGui_ImplOpenGL3_DestroyDeviceObjects();
        ImGui_ImplOpenGL3_CreateDeviceObjects();
    }
    ImGui_ImplOpenGL3_NewFrame();
    std::vector<Action> actions = imgui_->draw(session, size(), frameSeconds);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());

    window_.setPointer(imgui_->pointer());
    if (imgui_->copied()) window_.setClipboard(*imgui_->copied());
    return actions;
}

void WindowScreen::present(const std::string& title) {
    window_.setTitle(title);
    window_.present();
}

void WindowScreen::finish() { gl().Finish(); }

Array WindowScreen::pixelsOf(Session& session) { return snapshot(session, true); }

std::string WindowScreen::save(const std::string& stem, const std::string& extension, const std::string& bytes) {
    std::string name = stem + extension;
    for (int n = 2; std::filesystem::exists(pathFrom(name)); ++n) name = fmt::format("{}-{}{}", stem, n, extension);
    io::writeAtomically(pathFrom(name), [&](std::ostream& out) { out << bytes; });
    return "Saved " + textOf(std::filesystem::absolute(pathFrom(name)));
}

}  // namespace cuscope::viewer
