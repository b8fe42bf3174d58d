#pragma once

#include <condition_variable>
#include <list>
#include <set>

#include "viewer/ui/screen.hpp"
#include "viewer/web/compositor.hpp"
#include "viewer/web/message.hpp"

namespace cuscope::web {

/// Shows a session in the pages of browsers, which all see the same. It knows nothing of how their messages travel.
class BrowserScreen final : public ui::Screen {
public:
    using PageId = std::uint64_t;

    BrowserScreen();
    ~BrowserScreen() override;

    // Any thread may call these. `send` is called on the loop's thread.
    PageId connect(Browser::Send send);
    void receive(PageId page, Message message);
    void disconnect(PageId page);
    void close();

    /// Closes the screen once it has had no page for this long, and `lastUse` is as long ago.
    void closeWhenIdle(Clock::duration patience, std::function<Time()> lastUse);

    void wait(std::optional<double> seconds) override;
    void wake() override;
    std::deque<ui::Event>& events() override { return events_; }
    Extent size() const override;
    float contentScale() const override;
    bool hasGl() const override { return false; }
    bool shouldClose() const override;
    bool isReady() const override { return readyAt() <= Clock::now(); }
    ui::ImGuiHost& imgui() override { return *imgui_; }

    bool drawPanes(const viewer::Session& session, std::int64_t left) override;
    std::vector<viewer::Action> drawInterface(const viewer::Session& session, double frameSeconds) override;
    void present(const std::string& title) override;

    Array pixelsOf(viewer::Session& session) override;

    /// As a download, in the page that last had a key or a click.
    std::string save(const std::string& stem, const std::string& extension, const std::string& bytes) override;

private:
    struct Page {
        PageId id;
        Browser browser;
        Resize window{{0, 0}, 1};  ///< When it was last visible.
        bool isVisible = false;
        std::set<int> buttonsHeld;
        std::uint64_t lastInput = 0;
        int framesUntilStill = 0;

        bool isLooking() const { return isVisible || (framesUntilStill > 0 && window.size.count() > 0); }
    };

    /// Has the loop's thread do something, in its next `wait`.
    void post(std::function<void()> task);

    void take(Page& page, const Input& input);
    void take(Page& page, const Resize& resize);
    void take(Page& page, const Drawn& drawn);
    void take(Page& page, const Lost& lost);
    void take(Page& page, const Still& still);

    Page* find(PageId id);

    /// The page whose size the screen has. Null if none is looking.
    const Page* leader() const;
    Time readyAt() const;
    Time idleAt() const;
    void updatePages();

    std::unique_ptr<ui::ImGuiHost> imgui_;
    Compositor compositor_;
    std::deque<ui::Event> events_;
    std::list<Page> pages_;  ///< The one that last told its size is first.
    PageId lastActive_ = 0;
    Time lastWoken_;
    Clock::duration drawing_{};  ///< How long the last frame took.
    Time received_;              ///< Of the message that is being taken.
    bool isClosed_ = false;

    std::optional<Clock::duration> patience_;
    std::function<Time()> lastUse_;
    Time lastPageLeft_ = Clock::now();

    // Shared with other threads.
    std::atomic<PageId> lastId_ = 0;
    std::mutex mutex_;
    std::condition_variable woken_;
    std::vector<std::function<void()>> tasks_;
    bool isWoken_ = false;
};

}  // namespace cuscope::web
