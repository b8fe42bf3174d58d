#pragma once

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "tests/support/catch.hpp"
#include "tests/support/opened.hpp"
#include "viewer/ui/event_loop.hpp"
#include "viewer/window/window_screen.hpp"

namespace cuscope::test {

/// A session in a window of this process.
struct Running : Opened {
    Running(viewer::Window& inWindow, const viewer::SessionOptions& options)
        : Opened(options), window(inWindow), screen(window, session.backend), loop(screen, session) {
        window.presentAtOnce();
    }

    void resize(int width, int height) const { glfwSetWindowSize(window.handle(), width, height); }

    /// Loads what is due, and draws. Gives what the window then says has gone wrong.
    std::string draw() {
        settle();
        session.notice.reset();
        loop.redraw();
        REQUIRE(loop.step(0));
        const std::optional<viewer::Failure> problem = session.problem;
        return problem ? problem->message : session.notice ? session.notice->text : "";
    }

    viewer::Window& window;
    viewer::WindowScreen screen;
    viewer::EventLoop loop;
};

/// A file of `count` floats.
inline std::string saveWaves(const ScratchFolder& folder, const std::string& name, const std::string& shape,
                             std::size_t count) {
    std::vector<float> samples(count);
    for (std::size_t i = 0; i < count; ++i) samples[i] = std::sin(0.7f * static_cast<float>(i));
    return saveNpy(folder, name, "<f4", shape, samples);
}

}  // namespace cuscope::test
