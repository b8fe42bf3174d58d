#pragma once

#include "viewer/live/listener.hpp"
#include "viewer/sources/backend.hpp"
#include "viewer/sources/history.hpp"
#include "viewer/sources/inbox.hpp"
#include "viewer/sources/sparing.hpp"

namespace cuscope::viewer {

struct LiveOptions {
    std::optional<double> rate;  ///< Frames a second. Without one it is 30, and less to spare a busy GPU.
    std::int64_t sizeLimit = std::int64_t{8} << 30;
    std::filesystem::path record{};  ///< Where to write the frames, if anywhere.
};

/// Measures each frame on its program's thread, and passes it to `take`.
live::Reception receptionFor(const LiveOptions& options, const Backend& backend,
                             std::function<void(const live::Frame& given, FramePtr)> take);

/// Sends what a listener receives to an inbox and a history, for as long as it lives.
class LiveFeed {
public:
    /// `wake` is called on any thread when the inbox has news.
    LiveFeed(live::Listener& listener, Inbox& inbox, History& history, const LiveOptions& options,
             const Backend& backend, const std::function<void()>& wake);
    LiveFeed(const LiveFeed&) = delete;
    LiveFeed& operator=(const LiveFeed&) = delete;
    ~LiveFeed() { listener_.stop(); }

    /// These sources are on screen, so their frames go first.
    void prefer(std::vector<std::string> names);

    /// Sets how often frames are taken. True if the user sees fewer than usual, to spare the GPU.
    bool pace(bool isSeen, Sparing::Clock::time_point lastInput);

private:
    live::Listener& listener_;
    std::vector<std::string> preferred_;
    std::optional<Sparing> sparing_;
};

}  // namespace cuscope::viewer
