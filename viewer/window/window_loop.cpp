#include "viewer/window/window_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "viewer/base/names.hpp"
#include "viewer/io/write_file.hpp"
#include "viewer/session/commands.hpp"

namespace cuscope::viewer {
namespace {

using namespace std::chrono_literals;

constexpr auto watchPeriod = 200ms;
constexpr auto playbackPeriod = 40ms;
constexpr auto animationPeriod = 16ms;
constexpr auto settlingDelay = 150ms;

/// The panel acts on input in one frame, lays itself out anew in the next, and is steady in the third.
constexpr int framesToSettle = 3;

/// What fails for want of memory or disk is a message, and the window goes on.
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

}  // namespace

WindowLoop::WindowLoop(Window& window, Session& session, const Options& options)
    : window_(window),
      session_(session),
      renderer_(session.backend, {ui::backdropColour}),
      ui_(window),
      watching_(options.watch),
      commandLineSources_(session.library.size()),
      keys_(options.keys.begin(), options.keys.end()),
      hasKeys_(!keys_.empty()),
      framesDue_(framesToSettle) {
    session_.library.loader().onResult(Window::wake);
    measure();
}

WindowLoop::~WindowLoop() { session_.library.loader().onResult(nullptr); }

ExitStatus WindowLoop::run(Inbox* inbox) {
    inbox_ = inbox;
    session_.listening = inbox != nullptr;
    while (step(secondsToSleep())) {
    }
    return status_;
}

bool WindowLoop::step(std::optional<double> seconds) {
    const std::vector<Window::Event> events = window_.waitForEvents(seconds);
    measure();
    for (const Window::Event& event : events)
        std::visit([this](const auto& e) { attempt(session_, [&] { handle(e); }); }, event);
    if (inbox_ != nullptr && inbox_->deliver(session_)) redraw();
    if (passTime()) redraw();
    const bool sourcesChanged = updateSources();
    if (std::exchange(session_.saveRequested, false)) attempt(session_, [this] { save(); });
    if (!events.empty() || sourcesChanged) framesDue_ = framesToSettle;
    if (framesDue_ > 0) {
        --framesDue_;
        if (window_.size().count() > 0) draw();
    }
    return !window_.shouldClose() && !session_.quitRequested && !nothingOpened();
}

void WindowLoop::handle(const Window::Key& key) {
    if (ui_.wantsKeyboard()) return;
    untouched_ = false;
    press(session_, key.chord);
}

void WindowLoop::handle(const Window::Click& click) {
    grip_.reset();
    untouched_ = false;
    if (!click.down || !session_.cursor) return;
    grip_ = {static_cast<Button>(std::min(click.button, 2)), *session_.cursor};
    if (session_.scene().mode == Mode::mpr && grip_->button == Button::left) drag(session_, {0, 0}, *grip_);
}

void WindowLoop::handle(const Window::Motion& motion) {
    if (grip_) drag(session_, motion.position - lastPosition_, *grip_);
    lastPosition_ = motion.position;
}

void WindowLoop::handle(const Window::Scroll& scroll) {
    if (session_.cursor) zoomBy(session_, std::exp2(scroll.notches / 4));
}

void WindowLoop::handle(const Window::Drop& drop) {
    untouched_ = false;
    const std::size_t first = session_.library.size();
    for (const std::filesystem::path& path : drop.paths) session_.library.add(path);
    session_.select(first);
}

bool WindowLoop::passTime() {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> elapsed = now - std::exchange(lastTick_, now);
    bool changed = false;
    if (isAnimated() && now >= nextStep_) {
        const bool demo = session_.library[session_.state.current].isDemo();
        const std::chrono::milliseconds period = demo ? animationPeriod : playbackPeriod;
        nextStep_ = std::max(nextStep_ + period, now);
        if (session_.state.playing && demo) session_.state.demoSeconds += std::clamp(elapsed.count(), 0.016, 0.1);
        if (session_.state.playing) advancePlayback(session_);
        changed = true;
    }
    if (watching_ && now >= nextWatch_) {
        nextWatch_ = now + watchPeriod;
        const std::size_t before = session_.library.size();
        session_.library.watch();
        changed |= session_.library.size() != before;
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
        const std::vector<std::size_t> ended = session_.library.update(session_.neededSources());
        for (const std::size_t index : ended) heedFailure(index);
        if (!pressNextKey() && ended.empty()) return changed;
    }
}

/// Until the user acts, the window moves on from a file of the command line that cannot be opened.
void WindowLoop::heedFailure(std::size_t index) {
    const Library& library = session_.library;
    const Source& source = library[index];
    if (!source.failure || source.content) return;
    complain(*source.failure, index < commandLineSources_);
    if (index != session_.state.current || !untouched_ || hasKeys_ || index + 1 >= commandLineSources_) return;
    session_.notify(source.failure->message, true);
    while (library[session_.state.current].failure && session_.state.current + 1 < library.size())
        session_.select(session_.state.current + 1);
}

void WindowLoop::complain(const Failure& failure, bool ofCommandLine) {
    if (complaints_.insert(failure.message).second) report(failure.message);
    if (ofCommandLine && !watching_) status_ = std::max(status_, failure.status);
}

bool WindowLoop::pressNextKey() {
    if (keys_.empty() || !session_.isSettled() || (session_.library.size() == 0 && inbox_ != nullptr)) return false;
    attempt(session_, [this] { press(session_, keys_.front()); });
    keys_.pop_front();
    measure();
    return true;
}

/// Finds the canvas, which is the window less the panel, and the cursor on it.
void WindowLoop::measure() {
    const Extent size = window_.size();
    if (size.count() == 0) return;
    const std::int64_t left = ui_.panelWidth(session_);
    session_.canvas = {size.x - left, size.y};
    session_.cursor = window_.cursor();
    if (session_.cursor) session_.cursor->x -= static_cast<double>(left);
    if (session_.cursor && (session_.cursor->x < 0 || ui_.wantsMouse())) session_.cursor.reset();
}

void WindowLoop::draw() {
    measure();
    const bool empty = session_.library.size() == 0;
    window_.setTitle(empty ? "cuscope" : session_.library[session_.state.current].name + " - cuscope");

    const Clock::time_point start = Clock::now();
    const Scene scene = keys_.empty() ? session_.picture(Pace::interactive) : Scene{session_.state, session_.canvas};
    // A reference, labels or colours that do not fit are bad input only if the command line chose them.
    if (scene.problem && scene.source && !scene.source->arrival && untouched_) complain(*scene.problem, true);
    renderer_.setCheckerSize(static_cast<int>(8 * window_.contentScale()));
    const bool changed = !renderer_.hasPainted(scene);
    if (!attempt(session_, [&] { renderer_.draw(scene, ui_.panelWidth(session_)); })) renderer_.clear();
    const ViewState before = session_.state;
    ui_.draw(session_, scene, frameSeconds_);
    if (session_.state != before || scene.unfinished) framesDue_ = framesToSettle;
    // A live frame is not timed: the wait would take the GPU from its program once more.
    const bool isLive = scene.source && scene.source->arrival;
    if (changed && !isLive) gl().Finish();
    if (changed) frameSeconds_ = isLive ? 0 : std::chrono::duration<double>(Clock::now() - start).count();
    window_.present();
    if (const std::optional<Clock::time_point> due = session_.steadier.takeDue(); !nextSettling_) nextSettling_ = due;
    if (!changed || !isLive) return;
    gl().Finish();  // The samples may be overwritten from now on.
    nextSettling_ = Clock::now() + settlingDelay;
}

/// Into the working folder, under a name that is not taken.
void WindowLoop::save() {
    const Scene scene = session_.picture(Pace::whole);
    if (scene.isBlank()) throw InputError("there is no view to save");
    const std::string stem = textOf(pathFrom(session_.library[session_.state.current].name).stem());
    std::string name = stem + "-view.png";
    for (int n = 2; std::filesystem::exists(pathFrom(name)); ++n) name = fmt::format("{}-view-{}.png", stem, n);
    io::writePng(pathFrom(name), snapshot(scene, session_.backend, true).view);
    session_.notify("Saved " + textOf(std::filesystem::absolute(pathFrom(name))));
}

bool WindowLoop::isAnimated() const {
    return session_.library.size() > 0 && window_.size().count() > 0 &&
           (session_.state.playing || !session_.isSettled());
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
    const auto sources = session_.library.sources();
    const auto failed = [](const Source& source) { return source.failure && source.shape.empty(); };
    return !watching_ && inbox_ == nullptr && commandLineSources_ > 0 &&
           std::all_of(sources.begin(), sources.end(), failed);
}

}  // namespace cuscope::viewer
