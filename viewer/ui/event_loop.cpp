#include "viewer/ui/event_loop.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/io/write_file.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/session/offscreen.hpp"
#include "viewer/session/request.hpp"
#include "viewer/ui/figure.hpp"
#include "viewer/ui/imgui_host.hpp"

namespace cuscope::viewer {
namespace {

using namespace std::chrono_literals;

constexpr auto watchPeriod = 200ms;
constexpr auto playbackPeriod = 40ms;
constexpr auto animationPeriod = 16ms;
constexpr auto flickerPeriod = 500ms;
constexpr auto settlingDelay = 600ms;  // Longer than the pause between frames that spare the GPU.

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

EventLoop::EventLoop(ui::Screen& screen, Session& session, const LoopOptions& options)
    : screen_(screen),
      session_(session),
      imgui_(screen.imgui()),
      background_(session.backend, [&screen] { screen.wake(); }),
      watching_(options.watch),
      mayQuit_(options.mayQuit),
      lastOfCommandLine_(session.library.neighbour(0, -1)),
      keys_(options.keys.begin(), options.keys.end()),
      hasKeys_(!keys_.empty()),
      asked_(session.pane().state),
      framesDue_(ui::framesToSettle) {
    session_.firstViews = true;
    act(Action("radiological"));
    session_.library.loader().onResult([&screen] { screen.wake(); });
    measure();
}

EventLoop::~EventLoop() { session_.library.loader().onResult(nullptr); }

ExitStatus EventLoop::run(LiveFeed* feed) {
    feed_ = feed;
    session_.listening = feed != nullptr;
    while (step(secondsToSleep())) {
    }
    return status_;
}

bool EventLoop::step(std::optional<double> seconds) {
    screen_.wait(seconds);
    // Between steps, a program that asks for a picture gets the finished one.
    const std::shared_ptr<void> afterwards(nullptr, [this](void*) { session_.background = nullptr; });
    session_.background = usableBackground();
    const bool hadEvents = handleEvents();
    if (session_.receive()) redraw();
    if (passTime()) redraw();
    const bool sourcesChanged = updateSources();
    const bool isWorkDone = background_.takeNews();
    if (feed_ != nullptr) steerFeed();
    if (const std::optional<Saving> saving = std::exchange(session_.saveRequested, std::nullopt))
        attempt(session_, [&] { session_.notify(save(*saving)); });
    if (session_.copyRequested) imgui_.copy(*std::exchange(session_.copyRequested, std::nullopt));

    if (hadEvents || sourcesChanged || isWorkDone) framesDue_ = ui::framesToSettle;
    if (framesDue_ > 0 && screen_.isReady()) {
        --framesDue_;
        if (canDraw()) draw();
    }
    return !screen_.shouldClose() && !(session_.quitRequested && mayQuit_) && !nothingOpened();
}

void EventLoop::steerFeed() {
    const std::vector<std::string> names = session_.shownLiveNames();
    feed_->prefer(names);
    if (!feed_->pace(canDraw(), lastInput_) || names.empty() || session_.notice || std::exchange(hasSpared_, true))
        return;
    session_.notify("The GPU is busy, so frames come twice a second. Move the mouse for more.");
    redraw();
}

std::string EventLoop::save(Saving saving) {
    if (session_.currentSource() == nullptr) throw InputError("there is no view to save");
    session_.background = nullptr;  // A file gets the finished picture.
    const std::string stem = fileStemFor(*session_.currentSource());
    if (saving == Saving::array) return screen_.save(stem, ".npy", io::encodeNpy(currentArray(session_).tensor));
    if (saving == Saving::figure)
        return screen_.save(stem + "-figure", ".png",
                            io::encodePng(ui::annotatedFigure(session_, ui::FigureSize::aroundCanvas).view));
    return screen_.save(stem + "-view", ".png", io::encodePng(screen_.pixelsOf(session_).view));
}

void EventLoop::act(const Action& action) {
    attempt(session_, [&] { session_.act(action); });
}

bool EventLoop::handleEvents() {
    std::deque<ui::Event>& events = screen_.events();
    const bool hadEvents = !events.empty();
    for (measure(); !events.empty(); measure()) {
        // A file is saved before the next key can change what is in it.
        if (session_.saveRequested || (canDraw() && imgui_.needsFrameBefore(events.front()))) break;
        const ui::Event event = std::move(events.front());
        events.pop_front();
        imgui_.take(event);
        if (!std::holds_alternative<ui::Redraw>(event)) lastInput_ = Clock::now();
        std::visit([this](const auto& e) { handle(e); }, event);
    }
    return hadEvents;
}

void EventLoop::handle(const ui::Key& key) {
    if (imgui_.wantsKeyboard()) return;
    untouched_ = false;
    background_.forgetFailure();
    if (const std::optional<Action> action = actionFor(key.chord)) act(*action);
}

void EventLoop::handle(const ui::Click& click) {
    untouched_ = false;
    background_.forgetFailure();
    if (click.down) act(Action("focus"));
    act(click.down && session_.cursor ? Action("grab", click.button) : Action("release"));
}

void EventLoop::handle(const ui::Motion& motion) {
    const glm::dvec2 moved = motion.position - std::exchange(lastPosition_, motion.position);
    isHovered_ = true;
    measure();
    if (session_.grip) act(Action("drag", moved.x, moved.y));
}

void EventLoop::handle(const ui::Scroll& scroll) {
    if (!session_.cursor) return;
    act(Action("focus"));
    act(Action("zoom", std::exp2(scroll.notches / 4)));
}

void EventLoop::handle(const ui::Drop& drop) {
    untouched_ = false;
    const SourceId last = session_.library.neighbour(0, -1);
    for (const std::filesystem::path& path : drop.paths) act(Action("open", textOf(path)));
    act(Action("select", session_.library.neighbour(last, 1)));
}

bool EventLoop::passTime() {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> elapsed = now - std::exchange(lastTick_, now);
    bool changed = false;
    if (isAnimated() && now >= nextStep_) {
        const bool demo = session_.currentSource()->origin == Origin::demo;
        nextStep_ = std::max(nextStep_ + (demo ? animationPeriod : playbackPeriod), now);
        if (session_.playing) act(Action("advance", std::clamp(elapsed.count(), 0.016, 0.1)));
        changed = true;
    }
    if (flickers() && now >= nextFlicker_) {
        nextFlicker_ = now + flickerPeriod;
        act(Action("flicker"));
        changed = true;
    }
    if (followsDisk() && now >= nextWatch_) {
        nextWatch_ = now + watchPeriod;
        const std::uint64_t before = session_.library.revision();
        if (watching_) act(Action("watch"));
        attempt(session_, [&] { changed |= session_.library.followRecordings(); });
        changed |= session_.library.revision() != before;
    }
    if (nextSettling_ && now >= *nextSettling_) {
        nextSettling_.reset();
        framesDue_ = ui::framesToSettle;
    }
    if (session_.notice && now >= session_.notice->until) {
        session_.notice.reset();
        changed = true;
    }
    return changed;
}

bool EventLoop::updateSources() {
    for (bool changed = false;; changed = true) {
        const std::vector<SourceId> ended = session_.library.update(session_.neededSources());
        for (const SourceId id : ended) heedFailure(session_.library[id]);
        if (!pressNextKey() && ended.empty()) return changed;
    }
}

/// Until the user acts, the viewer moves on from a file of the command line that cannot be opened.
void EventLoop::heedFailure(const Source& source) {
    if (!source.failure || source.frame) return;
    complain(*source.failure, source.id <= lastOfCommandLine_);
    if (source.id != session_.current || !untouched_ || hasKeys_ || source.id >= lastOfCommandLine_) return;
    session_.notify(source.failure->message, true);
    while (session_.currentSource()->failure && session_.library.neighbour(session_.current, 1) > session_.current)
        act(Action("select", session_.library.neighbour(session_.current, 1)));
}

void EventLoop::complain(const Failure& failure, bool ofCommandLine) {
    if (complaints_.insert(failure.message).second) report(failure.message);
    if (ofCommandLine && !watching_) status_ = std::max(status_, failure.status);
}

bool EventLoop::pressNextKey() {
    const Source* source = session_.currentSource();
    const bool awaitsFrame =
        source != nullptr ? source->origin == Origin::live && !source->frame && !source->ended && !source->failure
                          : feed_ != nullptr;
    if (keys_.empty() || session_.saveRequested || !session_.isSettled() || awaitsFrame || !canDraw()) return false;
    act(keys_.front());
    keys_.pop_front();
    measure();
    return true;
}

/// Finds the canvas, which is the screen less the panel, and the cursor on it.
void EventLoop::measure() {
    const Extent size = screen_.size();
    if (size.count() == 0) return;
    const std::int64_t left = panelWidth();
    session_.canvas = {size.x - left, size.y};
    session_.em = std::round(16 * screen_.contentScale());
    const glm::dvec2 cursor = lastPosition_ - glm::dvec2(left, 0);
    const bool isOnCanvas = isHovered_ && isInside(cursor, {0, 0, session_.canvas.x, size.y});
    session_.cursor = isOnCanvas && !imgui_.wantsMouse() ? std::optional(cursor) : std::nullopt;
}

void EventLoop::draw() {
    measure();
    const Source* source = session_.currentSource();
    const bool isLive = source != nullptr && source->followsProgram();

    // The first picture is the one after all of --keys.
    const Clock::time_point start = Clock::now();
    if (keys_.empty()) {
        session_.background = usableBackground();
        session_.prepare({Pace::interactive, screen_.hasGl()});
    } else {
        session_.clearPanes();
    }
    // A reference, labels or colours that do not fit are bad input only if the command line chose them.
    if (session_.problem && source != nullptr && source->frame && !isLive && untouched_)
        complain(*session_.problem, true);

    if (asked_ && session_.layer() != nullptr && session_.isSettled() && !session_.isWorking() && !isLive) {
        const PaneState asked = *std::exchange(asked_, std::nullopt);
        attempt(session_, [&] { checkRequest(session_, asked); });
    }

    bool changed = true;
    attempt(session_, [&] { changed = screen_.drawPanes(session_, panelWidth()); });
    const std::vector<Action> actions = screen_.drawInterface(session_, frameSeconds_);

    // A live frame is not timed: the wait would take the GPU from its program once more.
    if (changed && !isLive) screen_.finish();
    if (changed) frameSeconds_ = isLive ? 0 : std::chrono::duration<double>(Clock::now() - start).count();
    screen_.present(source == nullptr ? "cuscope" : source->name + " - cuscope");
    if (changed && isLive) {
        screen_.finish();  // The samples may be overwritten from now on.
        nextSettling_ = Clock::now() + settlingDelay;
    }
    if (const Layer* layer = session_.layer(); layer != nullptr && !nextSettling_) nextSettling_ = layer->rangeDue();

    const auto isUnfinished = [](const Pane& pane) { return pane.layer() != nullptr && pane.layer()->isUnfinished(); };
    if (!actions.empty() || std::ranges::any_of(session_.panes, isUnfinished)) framesDue_ = ui::framesToSettle;
    for (const Action& action : actions) act(action);
}

std::int64_t EventLoop::panelWidth() const {
    return imgui_.panelWidth(session_, screen_.size(), screen_.contentScale());
}

bool EventLoop::isAnimated() const {
    if (session_.current == 0 || !canDraw()) return false;
    const bool followsProgram = session_.currentSource()->origin == Origin::live && !session_.library.step();
    return (session_.playing && !followsProgram) || !session_.isSettled();
}

std::optional<double> EventLoop::secondsToSleep() const {
    if (framesDue_ > 0 && screen_.isReady()) return 0;
    Clock::time_point next = Clock::time_point::max();
    if (isAnimated()) next = nextStep_;
    if (flickers()) next = std::min(next, nextFlicker_);
    if (followsDisk()) next = std::min(next, nextWatch_);
    if (nextSettling_) next = std::min(next, *nextSettling_);
    if (session_.notice) next = std::min(next, session_.notice->until);
    if (next == Clock::time_point::max()) return std::nullopt;
    return std::chrono::duration<double>(next - Clock::now()).count();
}

bool EventLoop::nothingOpened() const {
    const auto& sources = session_.library.sources();
    const auto failed = [](const auto& entry) { return entry.second.failure && entry.second.bytes == 0; };
    return !watching_ && feed_ == nullptr && lastOfCommandLine_ != 0 && !sources.empty() &&
           std::ranges::all_of(sources, failed);
}

}  // namespace cuscope::viewer
