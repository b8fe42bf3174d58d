#include "viewer/web/browser_screen.hpp"

#include <utility>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "viewer/session/offscreen.hpp"
#include "viewer/ui/imgui_host.hpp"
#include "viewer/web/encoding.hpp"

namespace cuscope::web {

BrowserScreen::BrowserScreen() : imgui_(std::make_unique<ui::ImGuiHost>()) {
#ifdef __GLIBC__
    // Each redraw frees bitmaps of the screen's size. The heap keeps their pages, so that the next has them at once.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    // With a heap for each thread, each would keep so much, and a viewer that serves for days would slowly grow.
    mallopt(M_ARENA_MAX, 1);
#endif
    const ui::ImGuiHost::Scope scope(*imgui_);
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
}

BrowserScreen::~BrowserScreen() = default;

void BrowserScreen::post(std::function<void()> task) {
    const std::lock_guard lock(mutex_);
    if (task) tasks_.push_back(std::move(task));
    isWoken_ = true;
    woken_.notify_one();
}

void BrowserScreen::wake() { post(nullptr); }

void BrowserScreen::close() {
    post([this] { isClosed_ = true; });
}

BrowserScreen::PageId BrowserScreen::connect(Browser::Send send) {
    const PageId id = ++lastId_;
    post([this, id, send = std::move(send)] { pages_.push_back({id, Browser(send, Clock::now())}); });
    return id;
}

void BrowserScreen::receive(PageId page, Message message) {
    post([this, page, message = std::move(message), now = Clock::now()] {
        Page* found = find(page);
        if (found == nullptr) return;
        received_ = now;
        std::visit([&](const auto& contents) { take(*found, contents); }, message);
    });
}

void BrowserScreen::disconnect(PageId page) {
    post([this, page] {
        const Page* found = find(page);
        if (found == nullptr) return;
        for (const int button : found->buttonsHeld) events_.emplace_back(ui::Click{button, false});
        events_.emplace_back(ui::Leave{});
        pages_.remove_if([page](const Page& other) { return other.id == page; });
        lastPageLeft_ = Clock::now();
    });
}

void BrowserScreen::take(Page& page, const Input& input) {
    const auto* click = std::get_if<ui::Click>(&input.event);
    if (click != nullptr && click->down) page.buttonsHeld.insert(click->button);
    if (click != nullptr && !click->down) page.buttonsHeld.erase(click->button);
    if (click != nullptr || std::holds_alternative<ui::Key>(input.event)) lastActive_ = page.id;
    page.lastInput = input.number;
    events_.push_back(input.event);
}

void BrowserScreen::take(Page& page, const Resize& resize) {
    page.isVisible = resize.size.count() > 0;
    if (page.isVisible) page.window = resize;
    pages_.splice(pages_.begin(), pages_, std::ranges::find(pages_, page.id, &Page::id));
    events_.emplace_back(ui::Redraw{});
}

void BrowserScreen::take(Page& page, const Drawn& drawn) { page.browser.drawn(drawn.serial, received_); }
void BrowserScreen::take(Page& page, const Lost& lost) { page.browser.forget(lost.atOnce); }

void BrowserScreen::take(Page& page, const Still&) {
    page.framesUntilStill = ui::framesToSettle;
    events_.emplace_back(ui::Redraw{});
}

BrowserScreen::Page* BrowserScreen::find(PageId id) {
    const auto found = std::ranges::find(pages_, id, &Page::id);
    return found != pages_.end() ? &*found : nullptr;
}

const BrowserScreen::Page* BrowserScreen::leader() const {
    const auto found = std::ranges::find_if(pages_, &Page::isLooking);
    return found != pages_.end() ? &*found : nullptr;
}

Extent BrowserScreen::size() const { return leader() != nullptr ? leader()->window.size : Extent{0, 0}; }
float BrowserScreen::contentScale() const { return leader() != nullptr ? leader()->window.scale : 1; }

/// The quickest page sets the pace.
Time BrowserScreen::readyAt() const {
    Time first = leader() != nullptr ? Time::max() : Time{};
    for (const Page& page : pages_) {
        if (page.isLooking() && page.framesUntilStill > 0) return {};
        if (page.isVisible) first = std::min(first, page.browser.readyAt(compositor_.composite, drawing_));
    }
    return first;
}

void BrowserScreen::closeWhenIdle(Clock::duration patience, std::function<Time()> lastUse) {
    patience_ = patience;
    lastUse_ = std::move(lastUse);
}

Time BrowserScreen::idleAt() const {
    return patience_ && pages_.empty() ? std::max(lastPageLeft_, lastUse_()) + *patience_ : Time::max();
}

bool BrowserScreen::shouldClose() const { return isClosed_ || Clock::now() >= idleAt(); }

void BrowserScreen::updatePages() {
    for (Page& page : pages_) {
        if (page.isVisible) page.browser.update(compositor_.composite, Clock::now());
    }
}

void BrowserScreen::wait(std::optional<double> seconds) {
    Time deadline = idleAt();
    if (seconds) deadline = std::min(deadline, Clock::now() + std::chrono::ceil<Clock::duration>(Seconds(*seconds)));
    const bool wasReady = readyAt() <= lastWoken_;
    // The loop may have a frame to draw as soon as there is room, and that goes before all else.
    if (!wasReady) deadline = std::min(deadline, readyAt());
    if (deadline > Clock::now()) updatePages();
    for (const Page& page : pages_) {
        if (page.isVisible) deadline = std::min(deadline, page.browser.dueAt(compositor_.composite));
    }
    if (!wasReady) deadline = std::min(deadline, readyAt());

    std::unique_lock lock(mutex_);
    woken_.wait_until(lock, std::min(deadline, Clock::now() + std::chrono::hours(1)), [this] { return isWoken_; });
    isWoken_ = false;
    const std::vector<std::function<void()>> tasks = std::exchange(tasks_, {});
    lock.unlock();
    for (const std::function<void()>& task : tasks) task();
    lastWoken_ = Clock::now();
}

bool BrowserScreen::drawPanes(const viewer::Session& session, std::int64_t left) {
    return compositor_.drawPanes(session, left, contentScale());
}

std::vector<viewer::Action> BrowserScreen::drawInterface(const viewer::Session& session, double frameSeconds) {
    const ui::ImGuiHost::Scope scope(*imgui_);
    imgui_->setScale(contentScale());
    std::vector<viewer::Action> actions = imgui_->draw(session, size(), frameSeconds);
    compositor_.drawInterface(size());

    ScreenState& state = compositor_.composite.state;
    state.pointer = imgui_->pointer();
    state.isTyping = imgui_->wantsKeyboard();
    state.movable.clear();
    if (session.layer() != nullptr && session.layer()->movesFlat() && !session.pane().cutout() &&
        !imgui_->wantsMouse()) {
        for (const viewer::Pane& pane : session.panes) {
            if (pane.isDrawn() && pane.layer()->movesFlat()) state.movable.push_back(pane.region());
        }
    }
    if (Page* page = find(lastActive_); page != nullptr && imgui_->copied())
        page->browser.sendAside({.copied = imgui_->copied()});
    return actions;
}

void BrowserScreen::present(const std::string& title) {
    drawing_ = Clock::now() - lastWoken_;
    compositor_.composite.state.title = title;
    for (Page& page : pages_) {
        if (events_.empty()) page.browser.acknowledge(page.lastInput);
        if (page.framesUntilStill == 0) continue;
        if (--page.framesUntilStill > 0) continue;
        const Bitmap flat = flattened(compositor_.composite);
        page.browser.sendAside({.still = pngOf(flat, flat.whole())});
    }
    updatePages();
}

Array BrowserScreen::pixelsOf(viewer::Session& session) { return viewer::paintWithoutGl(session); }

std::string BrowserScreen::save(const std::string& stem, const std::string& extension, const std::string& bytes) {
    Page* page = find(lastActive_);
    if (page == nullptr) throw InputError("press that key in a browser, to download the file");
    const std::string name = stem + extension;
    page->browser.sendAside({.download = Download{name, bytes}});
    return "Downloaded " + name;
}

}  // namespace cuscope::web
