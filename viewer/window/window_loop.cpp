#include "viewer/window/window_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/io/write_file.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/session/request.hpp"
#include "viewer/window/imgui_host.hpp"

namespace cuscope::viewer {
namespace {

using namespace std::chrono_literals;

constexpr auto watchPeriod = 200ms;
constexpr auto playbackPeriod = 40ms;
constexpr auto animationPeriod = 16ms;
constexpr auto settlingDelay = 150ms;

/// The panel acts on input in one frame, lays itself out anew in the next, and is steady in the third.
constexpr int framesToSettle = 3;

template <class Work>
bool attempt(Session& session, const Work& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        session.notify(Failure::of(error).message, true);
        return false;
    }
}

/// A source's name as the start of a file's. A file loses its extension, and what no file name can hold is replaced.
std::string fileStemFor(const Source& source) {
    constexpr std::size_t longest = 200;
    const bool isFile = source.origin == Origin::file && !source.file.series && !source.file.key;
    std::string stem = isFile ? textOf(source.file.path.stem()) : source.name;
    for (char& c : stem) {
        if (static_cast<unsigned char>(c) < 0x20 || std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos)
            c = '_';
    }
    // The cut falls between characters.
    std::size_t length = std::min(stem.size(), longest);
    while (length > 0 && (stem[length] & 0xc0) == 0x80) --length;
    return stem.substr(0, length);
}

}  // namespace

WindowLoop::WindowLoop(Window& window, Session& session, const WindowOptions& options)
    : window_(window),
      session_(session),
      renderer_(session.backend, {ui::backdropColour}),
      ui_(std::make_unique<ImGuiHost>(window)),
      watching_(options.watch),
      lastOfCommandLine_(session.library.neighbour(0, -1)),
      keys_(options.keys.begin(), options.keys.end()),
      hasKeys_(!keys_.empty()),
      asked_(session.pane().state),
      framesDue_(framesToSettle) {
    session_.firstViews = true;
    act(Action("radiological"));
    session_.library.loader().onResult(Window::wake);
    measure();
}

WindowLoop::~WindowLoop() { session_.library.loader().onResult(nullptr); }

ExitStatus WindowLoop::run(LiveFeed* feed) {
    feed_ = feed;
    session_.listening = feed != nullptr;
    while (step(secondsToSleep())) {
    }
    return status_;
}

bool WindowLoop::step(std::optional<double> seconds) {
    const std::vector<Window::Event> events = window_.waitForEvents(seconds);
    measure();
    for (const Window::Event& event : events) std::visit([this](const auto& e) { handle(e); }, event);
    if (session_.receive()) redraw();
    if (passTime()) redraw();
    const bool sourcesChanged = updateSources();
    if (feed_ != nullptr) feed_->prefer(session_.shownLiveNames());
    if (std::exchange(session_.saveRequested, false)) attempt(session_, [this] { save(); });

    if (!events.empty() || sourcesChanged) framesDue_ = framesToSettle;
    if (framesDue_ > 0) {
        --framesDue_;
        if (window_.size().count() > 0) draw();
    }
    return !window_.shouldClose() && !session_.quitRequested && !nothingOpened();
}

void WindowLoop::act(const Action& action) {
    attempt(session_, [&] { session_.act(action); });
}

void WindowLoop::handle(const Window::Key& key) {
    if (ui_->wantsKeyboard()) return;
    untouched_ = false;
    if (const std::optional<Action> action = actionFor(key.chord)) act(*action);
}

void WindowLoop::handle(const Window::Click& click) {
    untouched_ = false;
    act(click.down && session_.cursor ? Action("grab", std::min(click.button, 2)) : Action("release"));
}

void WindowLoop::handle(const Window::Motion& motion) {
    const glm::dvec2 moved = motion.position - std::exchange(lastPosition_, motion.position);
    if (session_.grip) act(Action("drag", moved.x, moved.y));
}

void WindowLoop::handle(const Window::Scroll& scroll) {
    if (session_.cursor) act(Action("zoom", std::exp2(scroll.notches / 4)));
}

void WindowLoop::handle(const Window::Drop& drop) {
    untouched_ = false;
    const SourceId last = session_.library.neighbour(0, -1);
    for (const std::filesystem::path& path : drop.paths) act(Action("open", textOf(path)));
    act(Action("select", session_.library.neighbour(last, 1)));
}

bool WindowLoop::passTime() {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> elapsed = now - std::exchange(lastTick_, now);
    bool changed = false;
    if (isAnimated() && now >= nextStep_) {
        const bool demo = session_.currentSource()->origin == Origin::demo;
        nextStep_ = std::max(nextStep_ + (demo ? animationPeriod : playbackPeriod), now);
        if (session_.playing) act(Action("advance", std::clamp(elapsed.count(), 0.016, 0.1)));
        changed = true;
    }
    if (watching_ && now >= nextWatch_) {
        nextWatch_ = now + watchPeriod;
        const std::uint64_t before = session_.library.revision();
        act(Action("watch"));
        changed |= session_.library.revision() != before;
    }
    if (nextSettling_ && now >= *nextSettling_) {
        nextSettling_.reset();
        framesDue_ = framesToSettle;
    }
    if (session_.notice && now >= session_.notice->until) {
        session_.notice.reset();
        changed = true;
    }
    return changed;
}

bool WindowLoop::updateSources() {
    for (bool changed = false;; changed = true) {
        const std::vector<SourceId> ended = session_.library.update(session_.neededSources());
        for (const SourceId id : ended) heedFailure(session_.library[id]);
        if (!pressNextKey() && ended.empty()) return changed;
    }
}

/// Until the user acts, the window moves on from a file of the command line that cannot be opened.
void WindowLoop::heedFailure(const Source& source) {
    if (!source.failure || source.frame) return;
    complain(*source.failure, source.id <= lastOfCommandLine_);
    if (source.id != session_.current || !untouched_ || hasKeys_ || source.id >= lastOfCommandLine_) return;
    session_.notify(source.failure->message, true);
    while (session_.currentSource()->failure && session_.library.neighbour(session_.current, 1) > session_.current)
        act(Action("select", session_.library.neighbour(session_.current, 1)));
}

void WindowLoop::complain(const Failure& failure, bool ofCommandLine) {
    if (complaints_.insert(failure.message).second) report(failure.message);
    if (ofCommandLine && !watching_) status_ = std::max(status_, failure.status);
}

bool WindowLoop::pressNextKey() {
    const Source* source = session_.currentSource();
    const bool awaitsFrame =
        source != nullptr ? source->origin == Origin::live && !source->frame && !source->ended && !source->failure
                          : feed_ != nullptr;
    if (keys_.empty() || !session_.isSettled() || awaitsFrame) return false;
    act(keys_.front());
    keys_.pop_front();
    measure();
    return true;
}

/// Finds the canvas, which is the window less the panel, and the cursor on it.
void WindowLoop::measure() {
    const Extent size = window_.size();
    if (size.count() == 0) return;
    const std::int64_t left = ui_->panelWidth(session_);
    session_.canvas = {size.x - left, size.y};
    session_.em = std::round(16 * window_.contentScale());
    session_.cursor = window_.cursor();
    if (session_.cursor) session_.cursor->x -= static_cast<double>(left);
    if (session_.cursor && (session_.cursor->x < 0 || ui_->wantsMouse())) session_.cursor.reset();
}

void WindowLoop::draw() {
    measure();
    const Source* source = session_.currentSource();
    window_.setTitle(source == nullptr ? "cuscope" : source->name + " - cuscope");
    const bool isLive = source != nullptr && source->origin == Origin::live;

    // The first picture is the one after all of --keys.
    const Clock::time_point start = Clock::now();
    if (keys_.empty()) {
        session_.prepare({Pace::interactive, true});
    } else {
        session_.clearPanes();
    }
    // A reference, labels or colours that do not fit are bad input only if the command line chose them.
    if (session_.problem && source != nullptr && source->frame && !isLive && untouched_)
        complain(*session_.problem, true);

    if (asked_ && session_.layer() != nullptr && session_.isSettled() && !isLive) {
        const PaneState asked = *std::exchange(asked_, std::nullopt);
        attempt(session_, [&] { checkRequest(session_, asked); });
    }

    renderer_.setCheckerSize(static_cast<int>(8 * window_.contentScale()));
    const bool changed = !renderer_.hasDrawn(session_);
    if (!attempt(session_, [&] { renderer_.draw(session_, ui_->panelWidth(session_)); })) renderer_.clear();
    const std::vector<Action> actions = ui_->draw(session_, frameSeconds_);

    // A live frame is not timed: the wait would take the GPU from its program once more.
    if (changed && !isLive) gl().Finish();
    if (changed) frameSeconds_ = isLive ? 0 : std::chrono::duration<double>(Clock::now() - start).count();
    window_.present();
    if (changed && isLive) {
        gl().Finish();  // The samples may be overwritten from now on.
        nextSettling_ = Clock::now() + settlingDelay;
    }
    if (const Layer* layer = session_.layer(); layer != nullptr && !nextSettling_) nextSettling_ = layer->rangeDue();

    const auto isUnfinished = [](const Pane& pane) { return pane.layer() != nullptr && pane.layer()->isUnfinished(); };
    if (!actions.empty() || std::ranges::any_of(session_.panes, isUnfinished)) framesDue_ = framesToSettle;
    for (const Action& action : actions) act(action);
}

/// Into the working folder, under a name that is not taken.
void WindowLoop::save() {
    const Array pixels = snapshot(session_, true);
    const std::string stem = fileStemFor(*session_.currentSource());
    std::string name = stem + "-view.png";
    for (int n = 2; std::filesystem::exists(pathFrom(name)); ++n) name = fmt::format("{}-view-{}.png", stem, n);
    io::writePng(pathFrom(name), pixels.view);
    session_.notify("Saved " + textOf(std::filesystem::absolute(pathFrom(name))));
}

bool WindowLoop::isAnimated() const {
    if (session_.current == 0 || window_.size().count() == 0) return false;
    return (session_.playing && session_.currentSource()->origin != Origin::live) || !session_.isSettled();
}

std::optional<double> WindowLoop::secondsToSleep() const {
    if (framesDue_ > 0) return 0;
    Clock::time_point next = Clock::time_point::max();
    if (isAnimated()) next = nextStep_;
    if (watching_) next = std::min(next, nextWatch_);
    if (nextSettling_) next = std::min(next, *nextSettling_);
    if (session_.notice) next = std::min(next, session_.notice->until);
    if (next == Clock::time_point::max()) return std::nullopt;
    return std::chrono::duration<double>(next - Clock::now()).count();
}

bool WindowLoop::nothingOpened() const {
    const auto& sources = session_.library.sources();
    const auto failed = [](const auto& entry) { return entry.second.failure && entry.second.bytes == 0; };
    return !watching_ && feed_ == nullptr && lastOfCommandLine_ != 0 && !sources.empty() &&
           std::ranges::all_of(sources, failed);
}

}  // namespace cuscope::viewer
