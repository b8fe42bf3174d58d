#pragma once

#include "tests/support/backend.hpp"
#include "tests/support/sample_files.hpp"
#include "viewer/cli/options.hpp"
#include "viewer/gl/renderer.hpp"
#include "viewer/session/keys.hpp"

namespace cuscope::test {

/// A session with its sources loaded, and no window.
struct Opened {
    explicit Opened(const viewer::SessionOptions& options) : startup(options), session(startup.begin(backend())) {
        session.canvas = {400, 300};
        settle();
    }

    /// From a command line.
    static viewer::SessionOptions flags(std::vector<std::string> arguments) {
        return viewer::parseOptions(std::move(arguments)).value();
    }

    /// With first views and overlays, as a window has them.
    Opened& asInWindow() {
        session.firstViews = true;
        session.em = 16;
        act("radiological");
        return *this;
    }

    void settle() { session.library.settle(session.neededSources()); }

    /// As the window does, with the neighbours too.
    void idle() {
        do {
            session.library.loader().waitForResult();
            session.library.update(session.neededSources());
        } while (session.library.loader().pending() > 0);
    }

    template <class... Arguments>
    void act(const std::string& name, const Arguments&... arguments) {
        session.act(viewer::Action(name, arguments...));
        settle();
    }

    /// Presses keys, and gives the first pane's layer.
    const viewer::Layer& play(std::string_view keys = "") {
        for (const viewer::Action& action : viewer::parseKeys(keys)) {
            session.act(action);
            settle();
        }
        session.layOut();
        if (session.layer() == nullptr) session.problem.value().raise();
        return *session.layer();
    }

    const viewer::Frame& frame() { return *play().subject().frame; }

    /// The view that a linked pane would take.
    viewer::PaneState view(std::string_view keys = "") {
        viewer::PaneState state;
        play(keys).lead(state);
        return state;
    }

    /// Throws what the session cannot show.
    Picture picture(bool withGl = true) {
        const Array pixels = snapshot(session, withGl);
        if (session.problem) session.problem->raise();
        const auto* first = static_cast<const Rgba8*>(pixels.view.data);
        return {session.canvas, {first, first + session.canvas.count()}};
    }

    /// What the probe says of a pixel, with a space between its parts and a bar between its rows.
    std::string probeAt(glm::dvec2 pixel) {
        session.em = 16;
        session.cursor = pixel;
        session.prepare({});
        std::string text;
        for (const viewer::Pane& pane : session.panes) {
            for (const std::vector<viewer::Text>& row : pane.overlay().probe) {
                if (!text.empty()) text += " |";
                for (const viewer::Text& part : row) text += (text.empty() ? "" : " ") + part.words;
            }
        }
        return text;
    }

    /// The first lines of the first pane's labels, joined.
    std::string labelText(std::string_view between = "") {
        session.em = 16;
        session.prepare({});
        std::string text;
        for (const auto& label : session.pane().overlay().labels)
            text += label.lines.at(0).words + std::string(between);
        return text;
    }

    viewer::Startup startup;
    viewer::Session& session;
};

}  // namespace cuscope::test
