#pragma once

#include <functional>
#include <memory>

#include "viewer/web/frame.hpp"
#include "viewer/web/link.hpp"
#include "viewer/web/panel.hpp"

namespace cuscope::web {

/// What is on the screen. A picture that has not changed is the same object.
struct Composite {
    ScreenState state;
    std::shared_ptr<const Bitmap> picture;  ///< The panes and their marks, from column `state.left` on.
    Panel panel;
};

/// Keeps one page up to date. It remembers what the page has, and sends the difference when the link has room, so
/// frames in between are dropped. A picture goes as JPEG while much of it changes, and without loss once it rests.
class Browser {
public:
    /// Takes the bytes of a frame. The loop stands still until it returns.
    using Send = std::function<void(std::string)>;

    /// The first frame is empty. Its answer gives the round trip.
    Browser(Send send, Time now);

    /// When to begin a composite that takes so long to draw, for it to be encoded just as the link has room.
    Time readyAt(const Composite& composite, Clock::duration drawing) const;

    /// When `update` next has something to send.
    Time dueAt(const Composite& composite) const;
    void update(const Composite& composite, Time now);

    /// Sends a frame that is no part of the screen, at once. It has no serial number, and needs no answer.
    void sendAside(const Frame& frame) { send_(bytesOf(frame)); }

    /// The next composite shows the page's input up to this one.
    void acknowledge(std::uint64_t input) { input_ = input; }

    /// See `Lost`.
    void forget(bool atOnce);

    void drawn(std::uint64_t serial, Time now) { link_.drawn(serial, now); }

private:
    void send(Frame frame, Time now);
    Time beforeRoom(Clock::duration lead) const;
    bool isBehind(const Composite& composite) const;
    void addPicture(const Bitmap& picture, Frame& frame);
    Patch lossy(const Bitmap& picture);
    void refine(const Bitmap& picture, Frame& frame);

    Send send_;
    Link link_;
    std::uint64_t input_ = 0;
    std::size_t coarseness_ = 0;  ///< A row of the table of JPEG settings.
    Clock::duration encoding_{};  ///< How long the last frame took.

    // What the page has been sent.
    struct Sent {
        ScreenState state;
        std::shared_ptr<const Bitmap> picture;
        Panel::Hashes panel;
    };
    Sent sent_;
    std::uint64_t sentInput_ = 0;
    bool isLost_ = true;
    std::int64_t exactRows_ = 0;  ///< From the top of the picture.
    Time lastLossy_;
};

}  // namespace cuscope::web
