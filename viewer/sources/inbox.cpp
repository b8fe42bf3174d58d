#include "viewer/sources/inbox.hpp"

#include <algorithm>
#include <utility>

#include "viewer/session/live_sources.hpp"
#include "viewer/sources/live_content.hpp"

namespace cuscope::viewer {

live::Reception receptionFor(const Options& options, const Backend& backend, TakeContent take) {
    return {.period = std::chrono::microseconds(std::llround(1e6 / options.liveRate)),
            .sizeLimit = options.read.sizeLimit,
            .device = backend.memory() == Memory::device ? std::optional(backend.device) : std::nullopt,
            .prepare =
                [&backend, take = std::move(take)](const live::Frame& frame, const auto& storage) {
                    return std::bind_front(take, frame.name, contentOf(frame, storage, backend));
                },
            .complain = report};
}

Inbox::Inbox(live::Listener& listener, const Options& options, const Backend& backend, void (*wake)())
    : listener_(listener), budget_(options.memoryBudget) {
    live::Reception reception = receptionFor(options, backend, [this, wake](const std::string& name, auto frame) {
        post({name, std::move(frame)});
        wake();
    });
    reception.complain = [this, wake](const std::string& problem) {
        const std::lock_guard lock(mutex_);
        problem_ = problem;
        wake();
    };
    listener_.start(std::move(reception));
}

/// A window may go long without drawing, as a hidden one does on Wayland, so the inbox has a budget too.
void Inbox::post(Letter letter) {
    const std::lock_guard lock(mutex_);
    const auto older = std::ranges::find(letters_, letter.name, &Letter::name);
    (older != letters_.end() ? *older : letters_.emplace_back()) = std::move(letter);
    std::int64_t bytes = 0;
    for (const Letter& waiting : letters_) bytes += waiting.frame->bytes();
    for (; letters_.size() > 1 && (bytes > budget_ || letters_.size() > mostLiveSources); letters_.pop_front())
        bytes -= letters_.front().frame->bytes();
}

bool Inbox::deliver(Session& session) {
    std::unique_lock lock(mutex_);
    std::deque<Letter> letters = std::exchange(letters_, {});
    const std::string problem = std::exchange(problem_, {});
    lock.unlock();

    bool changed = !problem.empty();
    if (changed) {
        if (!session.notice || session.notice->text != problem) report(problem);
        session.notify(problem, true);
    }
    for (Letter& letter : letters) changed |= putFrame(session, letter.name, std::move(letter.frame));
    return changed;
}

}  // namespace cuscope::viewer
