#pragma once

#include "tests/support/backend.hpp"
#include "tests/support/sample_files.hpp"
#include "viewer/gl/renderer.hpp"
#include "viewer/session/commands.hpp"
#include "viewer/session/startup.hpp"

namespace cuscope::test {

/// A session with its sources loaded, and no window.
struct Opened {
    explicit Opened(const viewer::Options& options) : startup(options), session(startup.begin(backend())) {
        session.canvas = {400, 300};
        settle();
    }

    void settle() { session.library.settle(session.neededSources()); }

    /// As the window does, with the neighbours too.
    void idle() {
        do {
            session.library.loader().waitForResult();
            session.library.update(session.neededSources());
        } while (session.library.loader().pending() > 0);
    }

    viewer::Scene play(std::string_view keys) {
        for (const std::string& chord : viewer::parseKeys(keys)) {
            press(session, chord);
            settle();
        }
        return session.scene();
    }

    /// Throws what the scene cannot show.
    Picture picture(bool withGl = true) {
        const viewer::Scene scene = session.picture(viewer::Pace::whole);
        if (scene.problem) scene.problem->raise();
        const Array frame = snapshot(scene, backend(), withGl);
        const auto* first = static_cast<const Rgba8*>(frame.view.data);
        return {scene.size, {first, first + scene.size.count()}};
    }

    viewer::Startup startup;
    viewer::Session session;
};

}  // namespace cuscope::test
