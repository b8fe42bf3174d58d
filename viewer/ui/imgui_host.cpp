#include "viewer/ui/imgui_host.hpp"

#include <cfloat>
#include <cmath>
#include <utility>

#include "viewer/ui/theme.hpp"

namespace cuscope::ui {
namespace {

std::recursive_mutex& contextMutex() {
    static auto& mutex = *new std::recursive_mutex;  // A static Viewer would outlive a static mutex.
    return mutex;
}

/// The keys that edit a field. Letters do so with Ctrl, and pasted text comes as typing.
constexpr std::pair<std::string_view, ImGuiKey> editingKeys[] = {{"left", ImGuiKey_LeftArrow},
                                                                 {"right", ImGuiKey_RightArrow},
                                                                 {"home", ImGuiKey_Home},
                                                                 {"end", ImGuiKey_End},
                                                                 {"delete", ImGuiKey_Delete},
                                                                 {"backspace", ImGuiKey_Backspace},
                                                                 {"enter", ImGuiKey_Enter},
                                                                 {"escape", ImGuiKey_Escape},
                                                                 {"tab", ImGuiKey_Tab},
                                                                 {"a", ImGuiKey_A},
                                                                 {"c", ImGuiKey_C},
                                                                 {"x", ImGuiKey_X},
                                                                 {"y", ImGuiKey_Y},
                                                                 {"z", ImGuiKey_Z}};

// Dear ImGui has taken input as events since 1.87. Debian 12 has 1.86, which takes it as state.
#if IMGUI_VERSION_NUM >= 18900
void setKey(ImGuiKey key, bool down) { ImGui::GetIO().AddKeyEvent(key, down); }
void setButton(int button, bool down) { ImGui::GetIO().AddMouseButtonEvent(button, down); }
void setCursor(float x, float y) { ImGui::GetIO().AddMousePosEvent(x, y); }
void addScroll(float notches) { ImGui::GetIO().AddMouseWheelEvent(0, notches); }
void setModifiers(bool control, bool shift, bool alt) {
    setKey(ImGuiMod_Ctrl, control);
    setKey(ImGuiMod_Shift, shift);
    setKey(ImGuiMod_Alt, alt);
}
#else
void setKey(ImGuiKey key, bool down) {
    ImGuiIO& io = ImGui::GetIO();
    io.KeyMap[key] = key;
    io.KeysDown[key] = down;
    io.KeysDownDuration[key] = -1;  // The next frame may hold another press of it.
}
void setButton(int button, bool down) { ImGui::GetIO().MouseDown[button] = down; }
void setCursor(float x, float y) { ImGui::GetIO().MousePos = {x, y}; }
void addScroll(float notches) { ImGui::GetIO().MouseWheel += notches; }
void setModifiers(bool control, bool shift, bool alt) {
    ImGuiIO& io = ImGui::GetIO();
    io.KeyCtrl = control;
    io.KeyShift = shift;
    io.KeyAlt = alt;
}
#endif

Pointer pointerFor(ImGuiMouseCursor cursor) {
    switch (cursor) {
        case ImGuiMouseCursor_TextInput: return Pointer::text;
        case ImGuiMouseCursor_ResizeEW: return Pointer::resizeAcross;
        case ImGuiMouseCursor_ResizeNS: return Pointer::resizeDown;
        default: return Pointer::arrow;
    }
}

}  // namespace

ImGuiHost::Scope::Scope(const ImGuiHost& host) : lock_(contextMutex()), previous_(ImGui::GetCurrentContext()) {
    ImGui::SetCurrentContext(host.context_);
}

ImGuiHost::Scope::~Scope() { ImGui::SetCurrentContext(previous_); }

ImGuiHost::ImGuiHost() {
    const Scope none(*this);
    context_ = ImGui::CreateContext();  // It becomes current, since none is.
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().ConfigMacOSXBehaviors = false;  // Command arrives as Ctrl.
}

ImGuiHost::~ImGuiHost() {
    const Scope scope(*this);
    ImGui::DestroyContext();
}

std::int64_t ImGuiHost::panelWidth(const Session& session, Extent screen, float scale) const {
    const std::int64_t width = std::lround(interface_.panelWidth() * scale);
    const bool hasRoom = static_cast<float>(screen.x) >= 624 * scale;
    return session.showPanel && hasRoom ? std::min(width, screen.x / 2) : 0;
}

bool ImGuiHost::needsFrameBefore(const Event& event) const {
    const bool dependsOnHover =
        std::holds_alternative<Click>(event) || (std::holds_alternative<Scroll>(event) && wantsMouse_);
    return clicked_ || key_ || (moved_ && dependsOnHover);
}

void ImGuiHost::take(const Event& event) {
    const Scope scope(*this);
    if (const auto* key = std::get_if<Key>(&event); key != nullptr && (wantsKeyboard_ || key->chord == "escape")) {
        takeKey(key->chord);
    } else if (const auto* typing = std::get_if<Typing>(&event); typing != nullptr && wantsKeyboard_) {
        ImGui::GetIO().AddInputCharactersUTF8(typing->text.c_str());
    } else if (const auto* click = std::get_if<Click>(&event)) {
        setModifiers(click->control, click->shift, click->alt);
        setButton(click->button, click->down);
        clicked_ = true;
    } else if (const auto* motion = std::get_if<Motion>(&event)) {
        setCursor(static_cast<float>(motion->position.x), static_cast<float>(motion->position.y));
        moved_ = true;
    } else if (std::holds_alternative<Leave>(event) && !ImGui::IsAnyMouseDown()) {
        setCursor(-FLT_MAX, -FLT_MAX);
    } else if (const auto* scroll = std::get_if<Scroll>(&event)) {
        addScroll(static_cast<float>(scroll->notches));
    }
}

void ImGuiHost::takeKey(std::string_view chord) {
    const bool control = chord.starts_with("ctrl+");
    const std::string_view name = chord.substr(chord.rfind('+') + 1);
    const auto* found = std::ranges::find(editingKeys, name, [](const auto& row) { return row.first; });
    if (found == std::end(editingKeys) || (name.size() == 1 && !control)) return;
    setModifiers(control, chord.find("shift+") != std::string_view::npos, false);
    setKey(*(key_ = found->second), true);
}

/// A modifier that stayed down would keep a field from taking text.
void ImGuiHost::releaseKey() {
    if (key_ || !ImGui::IsAnyMouseDown()) setModifiers(false, false, false);
    if (key_) setKey(*std::exchange(key_, std::nullopt), false);
}

bool ImGuiHost::setScale(float scale) {
    if (std::exchange(scale_, scale) == scale) return false;
    const Scope scope(*this);
    applyTheme(scale);
    return true;
}

Actions ImGuiHost::draw(const Session& session, Extent screen, double frameSeconds) {
    const Scope scope(*this);
    ImGuiIO& io = ImGui::GetIO();
    const auto now = std::chrono::steady_clock::now();
    io.DeltaTime = std::clamp(std::chrono::duration<float>(now - std::exchange(lastFrame_, now)).count(), 1e-4f, 1.f);
    io.DisplaySize = {static_cast<float>(screen.x), static_cast<float>(screen.y)};

    ImGui::NewFrame();
    Actions actions = interface_.draw(session, {static_cast<float>(panelWidth(session, screen, scale_))}, frameSeconds);
    ImGui::Render();

    wantsMouse_ = io.WantCaptureMouse;
    wantsKeyboard_ = io.WantTextInput;
    pointer_ = pointerFor(ImGui::GetMouseCursor());
    const char* copied = key_ == ImGuiKey_C || key_ == ImGuiKey_X ? ImGui::GetClipboardText() : nullptr;
    copied_ = copied != nullptr ? std::optional<std::string>(copied) : std::exchange(toCopy_, std::nullopt);
    moved_ = clicked_ = false;
    releaseKey();
    return actions;
}

}  // namespace cuscope::ui
