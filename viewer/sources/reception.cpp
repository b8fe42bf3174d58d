#include "viewer/sources/reception.hpp"

#include <atomic>
#include <cmath>

#include "viewer/base/failure.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {

live::Reception receptionFor(const LiveOptions& options, const Backend& backend,
                             std::function<void(const live::Frame& given, FramePtr)> take) {
    live::Reception reception{.period = std::chrono::microseconds(std::llround(1e6 / options.rate)),
                              .sizeLimit = options.sizeLimit};
    if (backend.memory() == Memory::device) reception.device = backend.device;
    const live::FrameSink record = options.record.empty() ? nullptr : live::recordingSink(options.record);
    reception.prepare = [&backend, record, take = std::move(take)](live::Frame given) {
        static std::atomic<std::int64_t> programs = 0;
        thread_local const std::int64_t program = ++programs;  // Each has a thread of its own.
        given.stamp.program = program;
        return [=, &backend, frame = arrived(prepare(given.part, backend), given.stamp)] {
            if (record) record(given, backend.enter());
            take(given, frame);
        };
    };
    reception.complain = report;
    return reception;
}

LiveFeed::LiveFeed(live::Listener& listener, Inbox& inbox, History& history, const LiveOptions& options,
                   const Backend& backend, const std::function<void()>& wake)
    : listener_(listener) {
    const auto lose = [&listener, wake](const std::vector<std::string>& names) {
        for (const std::string& name : names) listener.lose(name);
        wake();
    };
    live::Reception reception = receptionFor(
        options, backend, [&inbox, &history, &backend, lose, wake](const live::Frame& given, const FramePtr& frame) {
            lose(inbox.post(given.sourceName(), frame));
            history.add(given.sourceName(), *frame, given.part, backend.enter());
            wake();
        });
    reception.announce = [&inbox, lose](const std::string& name) { lose(inbox.announce(name)); };
    reception.ended = [&inbox, wake](const std::vector<std::string>& names) {
        inbox.end(names);
        wake();
    };
    reception.complain = [&inbox, wake](const std::string& problem) {
        inbox.complain(problem);
        wake();
    };
    listener.prefer({});
    listener.start(std::move(reception));
}

void LiveFeed::prefer(std::vector<std::string> names) {
    if (names != preferred_) listener_.prefer(preferred_ = std::move(names));
}

}  // namespace cuscope::viewer
