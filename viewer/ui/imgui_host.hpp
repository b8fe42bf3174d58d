#pragma once

#include <mutex>

#include "viewer/ui/event.hpp"
#include "viewer/ui/interface.hpp"

namespace cuscope::ui {

/// Runs the user interface in a Dear ImGui context of its own. It takes events, and leaves draw lists for a screen.
class ImGuiHost {
public:
    /// Makes the context current. Dear ImGui has one current context for the whole process, so threads take turns.
    class Scope {
    public:
        explicit Scope(const ImGuiHost& host);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        std::lock_guard<std::recursive_mutex> lock_;
        ImGuiContext* previous_;
    };

    ImGuiHost();
    ImGuiHost(const ImGuiHost&) = delete;
    ImGuiHost& operator=(const ImGuiHost&) = delete;
    ~ImGuiHost();

    /// Pixels. 0 if the panel is hidden, or the screen is too narrow for it.
    std::int64_t panelWidth(const Session& session, Extent screen, float scale) const;

    bool wantsMouse() const { return wantsMouse_; }
    bool wantsKeyboard() const { return wantsKeyboard_; }

    /// True if a frame must be drawn before this event: the widgets see one click or key a frame, and only a frame
    /// tells what is under the cursor.
    bool needsFrameBefore(const Event& event) const;
    void take(const Event& event);

    /// True if the scale is new. Then so is the font's atlas.
    bool setScale(float scale);

    /// Makes a frame's draw lists, and gives what the user did with the widgets.
    Actions draw(const Session& session, Extent screen, double frameSeconds);

    Pointer pointer() const { return pointer_; }

    /// The next frame gives this text as copied.
    void copy(std::string text) { toCopy_ = std::move(text); }

    /// What the user copied in the last frame.
    const std::optional<std::string>& copied() const { return copied_; }

private:
    void takeKey(std::string_view chord);
    void releaseKey();

    ImGuiContext* context_ = nullptr;
    Interface interface_;
    float scale_ = 0;
    std::chrono::steady_clock::time_point lastFrame_;

    // Since the last frame:
    bool moved_ = false;
    bool clicked_ = false;
    std::optional<ImGuiKey> key_;
    std::optional<std::string> toCopy_;

    // Of the last frame:
    bool wantsMouse_ = false;
    bool wantsKeyboard_ = false;
    Pointer pointer_ = Pointer::arrow;
    std::optional<std::string> copied_;
};

}  // namespace cuscope::ui
