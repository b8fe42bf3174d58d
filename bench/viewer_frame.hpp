#pragma once

#include "bench/picture.hpp"
#include "viewer/gl/renderer.hpp"
#include "viewer/live/frame.hpp"
#include "viewer/session/startup.hpp"
#include "viewer/sources/prepare.hpp"

namespace cuscope::bench {

/// The viewer's own frame at 1080p, from its state to a finished draw.
class ViewerFrame {
public:
    ViewerFrame(const viewer::Backend& backend, const std::vector<viewer::Action>& actions = {})
        : startup_({.actions = actions}),
          session_(startup_.begin(backend)),
          renderer_(session_.backend, {rgba8(0, 0, 0), 8}) {
        session_.canvas = size1080p;
    }

    void show(viewer::FramePtr frame, const std::string& name = "frame") {
        session_.inbox.post(name, std::move(frame));
        session_.receive();
    }

    void operator()() {
        // A changed state, or no kernel would run.
        for (viewer::Pane& pane : session_.panes) {
            ++pane.state.seconds;
            pane.state.orbit.yaw += 0.1f;
        }
        session_.prepare({viewer::Pace::interactive, true});
        if (session_.problem) session_.problem->raise();
        renderer_.draw(session_);
        gl().Finish();
    }

private:
    viewer::Startup startup_;
    viewer::Session& session_;
    viewer::Renderer renderer_;
};

inline viewer::FramePtr frameOf(Part part) {
    return std::make_shared<viewer::Frame>(viewer::measure(std::move(part), nullptr));
}

/// As `Viewer::set` makes it.
inline viewer::FramePtr frameOf(const Samples& samples, const SourceOptions& options) {
    return viewer::arrived(viewer::borrow(live::readFrame("frame", samples, options).part, nullptr), {});
}

}  // namespace cuscope::bench
