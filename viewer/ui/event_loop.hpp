#pragma once

#include <chrono>
#include <deque>
#include <set>

#include "viewer/sources/reception.hpp"
#include "viewer/ui/screen.hpp"

namespace cuscope::viewer {

struct LoopOptions {
    std::vector<Action> keys;  ///< Each waits for the sources that it may look at.
    bool watch = false;
    bool mayQuit = true;  ///< By a key.
};

/// Turns a screen's events and the passing of time into a session's actions, and draws it. It sleeps when idle.
class EventLoop {
public:
    EventLoop(ui::Screen& screen, Session& session, const LoopOptions& options = {});
    EventLoop(const EventLoop&) = delete;
    EventLoop& operator=(const EventLoop&) = delete;
    ~EventLoop();

    /// Until the user quits, or every source of the command line has failed.
    ExitStatus run(LiveFeed* feed = nullptr);

    /// Waits for events for at most `seconds`, and draws if need be. False once `run` would end.
    bool step(std::optional<double> seconds);

    /// The next step draws.
    void redraw() { framesDue_ = std::max(framesDue_, 1); }

private:
    using Clock = std::chrono::steady_clock;

    /// What fails is a message, and the viewer goes on.
    void act(const Action& action);

    /// True if there were any.
    bool handleEvents();
    void handle(const ui::Key& key);
    void handle(const ui::Typing&) {}
    void handle(const ui::Click& click);
    void handle(const ui::Motion& motion);
    void handle(const ui::Leave&) { isHovered_ = false; }
    void handle(const ui::Scroll& scroll);
    void handle(const ui::Drop& drop);
    void handle(const ui::Redraw&) {}

    /// Each is true if the screen needs drawing again.
    bool updateSources();
    bool pressNextKey();
    bool passTime();

    void steerFeed();
    void heedFailure(const Source& source);
    void complain(const Failure& failure, bool ofCommandLine);

    /// Says where the file went.
    std::string save(Saving saving);

    void measure();
    void draw();

    std::int64_t panelWidth() const;
    bool canDraw() const { return screen_.size().count() > 0; }
    std::optional<double> secondsToSleep() const;
    bool isAnimated() const;
    bool flickers() const {
        return session_.compareMode == CompareMode::flicker && session_.pane().cutout() && canDraw();
    }
    bool followsDisk() const { return watching_ || session_.library.hasRecordings(); }
    bool nothingOpened() const;
    Background* usableBackground() { return keys_.empty() && !background_.hasFailed() ? &background_ : nullptr; }

    ui::Screen& screen_;
    Session& session_;
    ui::ImGuiHost& imgui_;
    Background background_;
    LiveFeed* feed_ = nullptr;

    bool watching_;
    bool mayQuit_;
    SourceId lastOfCommandLine_;
    std::deque<Action> keys_;
    bool hasKeys_;
    std::optional<PaneState> asked_;  ///< By the flags, until the first picture has been held against it.

    ExitStatus status_ = success;
    std::set<std::string> complaints_;  ///< Each is reported once.
    bool untouched_ = true;             ///< The user has not pressed or dropped anything yet.
    bool hasSpared_ = false;            ///< The user has been told why live frames come slowly.
    Clock::time_point lastInput_;
    glm::dvec2 lastPosition_{};
    bool isHovered_ = false;

    int framesDue_ = 0;
    double frameSeconds_ = 0;  ///< Of the last changed picture: mapping, kernels and drawing. 0 if unknown.
    Clock::time_point lastTick_ = Clock::now();
    Clock::time_point nextStep_ = Clock::now();
    std::optional<Clock::time_point> nextSettling_;  ///< Of the panel and the range, if no more live frames come.
    Clock::time_point nextWatch_ = Clock::now();
    Clock::time_point nextFlicker_ = Clock::now();
};

}  // namespace cuscope::viewer
