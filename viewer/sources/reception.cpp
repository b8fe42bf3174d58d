#include "viewer/sources/reception.hpp"

#include <cmath>

#include "viewer/base/failure.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::viewer {

live::Reception receptionFor(const LiveOptions& options, const Backend& backend,
                             std::function<void(const std::string& name, FramePtr)> take) {
    live::Reception reception{.period = std::chrono::microseconds(std::llround(1e6 / options.rate)),
                              .sizeLimit = options.sizeLimit};
    if (backend.memory() == Memory::device) reception.device = backend.device;
    reception.prepare = [&backend, take = std::move(take)](const live::Frame& frame) {
        return std::bind_front(take, frame.sourceName(), arrived(prepare(frame.part, backend), frame.step));
    };
    reception.complain = report;
    return reception;
}

LiveFeed::LiveFeed(live::Listener& listener, Inbox& inbox, const LiveOptions& options, const Backend& backend,
                   const std::function<void()>& wake)
    : listener_(listener) {
    const auto lose = [&listener, wake](const std::vector<std::string>& names) {
        for (const std::string& name : names) listener.lose(name);
        wake();
    };
    live::Reception reception = receptionFor(options, backend, [&inbox, lose](const std::string& name, FramePtr frame) {
        lose(inbox.post(name, std::move(frame)));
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
