#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "viewer/gl/renderer.hpp"
#include "viewer/sources/reception.hpp"
#include "viewer/window/window.hpp"

namespace cuscope::viewer {

class ImGuiHost;

struct WindowOptions {
    std::vector<Action> keys;  ///< Each waits for the sources that it may look at.
    bool watch = false;
};

/// Turns a window's events and the passing of time into a session's actions, and draws it. It sleeps when idle.
class WindowLoop {
public:
    WindowLoop(Window& window, Session& session, const WindowOptions& options = {});
    WindowLoop(const WindowLoop&) = delete;
    WindowLoop& operator=(const WindowLoop&) = delete;
    ~WindowLoop();

    /// Until the user quits, or every source of the command line has failed.
    ExitStatus run(LiveFeed* feed = nullptr);

    /// Waits for events for at most `seconds`, and draws if need be. False once `run` would end.
    bool step(std::optional<double> seconds);

    /// The next step draws.
    void redraw() { framesDue_ = std::max(framesDue_, 1); }

private:
    using Clock = std::chrono::steady_clock;

    /// What fails is a message, and the window goes on.
    void act(const Action& action);

    void handle(const Window::Key& key);
    void handle(const Window::Click& click);
    void handle(const Window::Motion& motion);
    void handle(const Window::Scroll& scroll);
    void handle(const Window::Drop& drop);
    void handle(const Window::Redraw&) {}

    /// Each is true if the window needs drawing again.
    bool updateSources();
    bool pressNextKey();
    bool passTime();

    void heedFailure(const Source& source);
    void complain(const Failure& failure, bool ofCommandLine);
    void measure();
    void draw();
    void save();

    std::optional<double> secondsToSleep() const;
    bool isAnimated() const;
    bool nothingOpened() const;

    Window& window_;
    Session& session_;
    Renderer renderer_;
    std::unique_ptr<ImGuiHost> ui_;
    LiveFeed* feed_ = nullptr;

    bool watching_;
    SourceId lastOfCommandLine_;
    std::deque<Action> keys_;
    bool hasKeys_;
    std::optional<PaneState> asked_;  ///< By the flags, until the first picture has been held against it.

    ExitStatus status_ = success;
    std::set<std::string> complaints_;  ///< Each is reported once.
    bool untouched_ = true;             ///< The user has not pressed or dropped anything yet.
    glm::dvec2 lastPosition_{};

    int framesDue_ = 0;
    double frameSeconds_ = 0;  ///< Of the last changed picture: mapping, kernels and drawing. 0 if unknown.
    Clock::time_point lastTick_ = Clock::now();
    Clock::time_point nextStep_ = Clock::now();
    std::optional<Clock::time_point> nextSettling_;  ///< Of the panel and the range, if no more live frames come.
    Clock::time_point nextWatch_ = Clock::now();
};

}  // namespace cuscope::viewer
