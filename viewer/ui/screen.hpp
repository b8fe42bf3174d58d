#pragma once

#include <deque>

#include "viewer/session/session.hpp"
#include "viewer/ui/event.hpp"

namespace cuscope::ui {

class ImGuiHost;

/// The panel acts on input in one frame, lays itself out anew in the next, and is steady in the third.
constexpr int framesToSettle = 3;

/// Where a session is shown and its events come from: a window, or the pages of browsers.
class Screen {
public:
    virtual ~Screen() = default;

    /// Sleeps until something happens, or at most `seconds`.
    virtual void wait(std::optional<double> seconds) = 0;

    /// Ends a wait. Any thread may call it.
    virtual void wake() = 0;

    /// Those that have yet to be handled. The loop takes them from the front.
    virtual std::deque<Event>& events() = 0;

    /// In pixels. Zero while nobody can see it.
    virtual Extent size() const = 0;

    /// Pixels for each unit that text is sized in: 2 on a typical high-DPI screen.
    virtual float contentScale() const = 0;

    virtual bool hasGl() const = 0;
    virtual bool shouldClose() const = 0;

    /// False while a new frame would only have to wait. Then `wait` ends once it would not.
    virtual bool isReady() const { return true; }

    virtual ImGuiHost& imgui() = 0;

    // A frame is drawn by these, in this order.

    /// Draws the prepared session from column `left` on, or the backdrop if that throws. True if a kernel had to run.
    virtual bool drawPanes(const viewer::Session& session, std::int64_t left) = 0;

    /// Gives what the user did with the widgets.
    virtual std::vector<viewer::Action> drawInterface(const viewer::Session& session, double frameSeconds) = 0;
    virtual void present(const std::string& title) = 0;

    /// Waits until the panes have been drawn.
    virtual void finish() {}

    /// The panes as packed RGBA on the host.
    virtual Array pixelsOf(viewer::Session& session) = 0;

    /// Gives the user a file, and says where it went. It replaces none.
    virtual std::string save(const std::string& stem, const std::string& extension, const std::string& bytes) = 0;
};

}  // namespace cuscope::ui
