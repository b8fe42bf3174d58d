#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "viewer/cli/options.hpp"
#include "viewer/live/listener.hpp"
#include "viewer/session/session.hpp"

namespace cuscope::viewer {

/// A Reception for the flags and the back end, which measures each frame and passes it to `take`.
using TakeContent = std::function<void(const std::string& name, std::shared_ptr<const Content>)>;
live::Reception receptionFor(const Options& options, const Backend& backend, TakeContent take);

/// Holds the newest frame of each name between the threads that receive them and the window's.
class Inbox {
public:
    /// `wake` is called on any thread when there is something to deliver.
    Inbox(live::Listener& listener, const Options& options, const Backend& backend, void (*wake)());
    Inbox(const Inbox&) = delete;
    Inbox& operator=(const Inbox&) = delete;
    ~Inbox() { listener_.stop(); }

    /// True if what is on screen may have changed.
    bool deliver(Session& session);

private:
    struct Letter {
        std::string name;
        std::shared_ptr<const Content> frame;
    };

    void post(Letter letter);

    live::Listener& listener_;
    std::int64_t budget_;
    std::mutex mutex_;
    std::deque<Letter> letters_;
    std::string problem_;
};

}  // namespace cuscope::viewer
