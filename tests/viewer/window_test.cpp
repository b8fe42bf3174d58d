// The program in a real window, on the X display that the test is given.
#include <array>
#include <chrono>
#include <sstream>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_files.hpp"

// Last, since Xlib defines common words as macros.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace cuscope::test {
namespace {

using namespace std::chrono_literals;

constexpr Rgba8 red = rgba8(200, 10, 20);
constexpr Rgba8 green = rgba8(10, 100, 20);
constexpr Rgba8 backdrop = rgba8(20, 22, 26);

std::string xdotool(Arguments arguments) {
    arguments.insert(arguments.begin(), "xdotool");
    std::string text = Process(arguments).wait().out;
    return text.substr(0, text.find('\n'));
}

/// The viewer in a window of 800x600.
class Shown {
public:
    explicit Shown(Arguments arguments) : display_(XOpenDisplay(nullptr), XCloseDisplay) {
        REQUIRE(display_ != nullptr);
        arguments.insert(arguments.end(), {"--size", "800x600"});
        process.emplace(viewerCommand(arguments));
        REQUIRE(eventually([&] {
            id_ = xdotool(
                {"search", "--all", "--onlyvisible", "--pid", std::to_string(process->id()), "--name", " - cuscope$"});
            return !id_.empty();
        }));
        focus();
        move(799, 0);
    }

    void focus() { xdotool({"windowfocus", "--sync", id_}); }
    void press(const std::string& key) { xdotool({"key", key}); }
    void move(int x, int y) { xdotool({"mousemove", "--window", id_, std::to_string(x), std::to_string(y)}); }
    void resize(int width, int height) {
        xdotool({"windowsize", "--sync", id_, std::to_string(width), std::to_string(height)});
    }

    /// As a window manager does it, since Xvfb has none.
    void minimize(bool minimized) {
        const Atom name = XInternAtom(display_.get(), "WM_STATE", False);
        const std::array<long, 2> state{minimized ? IconicState : NormalState};
        XChangeProperty(display_.get(), std::stoul(id_), name, name, 32, PropModeReplace,
                        reinterpret_cast<const unsigned char*>(state.data()), state.size());
        (minimized ? XUnmapWindow : XMapWindow)(display_.get(), std::stoul(id_));
        XSync(display_.get(), False);
    }

    std::string title() const { return xdotool({"getwindowname", id_}); }

    void drag(int fromX, int fromY, int toX, int toY) {
        move(fromX, fromY);
        for (const auto& step : {Arguments{"mousedown", "1"},
                                 {"mousemove", "--window", id_, std::to_string(toX), std::to_string(toY)},
                                 {"mouseup", "1"}}) {
            std::this_thread::sleep_for(400ms);  // The panel looks at the mouse once a frame.
            xdotool(step);
        }
    }

    Rgba8 pixel(int x, int y) const {
        XImage* image = XGetImage(display_.get(), std::stoul(id_), x, y, 1, 1, AllPlanes, ZPixmap);
        const auto bits = static_cast<std::uint32_t>(XGetPixel(image, 0, 0));
        XDestroyImage(image);
        return rgba8(bits >> 16 & 0xffU, bits >> 8 & 0xffU, bits & 0xffU);
    }

    bool shows(int x, int y, Rgba8 colour) const {
        return eventually([&] { return pixel(x, y) == colour; });
    }

    /// True once the main thread has slept for a second on end.
    bool fallsAsleep() const {
        const auto switches = [this] {
            const std::string status = contentsOf("/proc/" + std::to_string(process->id()) + "/status");
            return status.substr(status.find("voluntary_ctxt_switches"));
        };
        return eventually([&] {
            const std::string before = switches();
            std::this_thread::sleep_for(1s);
            return switches() == before;
        });
    }

    std::optional<Process> process;

private:
    std::unique_ptr<::Display, int (*)(::Display*)> display_;
    std::string id_;
};

TEST_CASE("keys switch sources in a window, past one that cannot be opened") {
    const ScratchFolder folder;
    Shown shown({folder / "missing.png", savePlainPng(folder / "r\u00e9d %s.png", {80, 60}, red),
                 savePlainPng(folder / "green.png", {60, 60}, green)});
    shown.press("ctrl+b");
    CHECK(shown.shows(10, 300, red));
    CHECK(shown.title() == "r\u00e9d %s.png - cuscope");

    shown.press("3");
    CHECK(shown.shows(400, 300, green));
    CHECK(shown.pixel(99, 300) == backdrop);
    CHECK(shown.pixel(100, 300) == green);
    CHECK(shown.title() == "green.png - cuscope");

    shown.press("e");
    shown.press("e");
    CHECK(shown.shows(400, 300, rgba8(20, 200, 40)));
    shown.press("r");
    shown.press("Up");
    CHECK(shown.shows(400, 300, red));

    shown.press("q");
    const Outcome outcome = shown.process->wait();
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions("missing.png: no such file"));
}

TEST_CASE("the window pans, zooms at the cursor, resizes, and then sleeps") {
    const ScratchFolder folder;
    const std::vector<Rgba8> quadrants{red, green, rgba8(0, 0, 250), rgba8(0, 0, 0, 0)};
    Shown shown({savePng(folder / "a.png", {2, 2}, 4, quadrants.data()), "--keys", "ctrl+b"});
    CHECK(shown.shows(399, 299, red));
    CHECK(shown.pixel(400, 299) == green);
    CHECK(shown.pixel(400, 400) == rgba8(102, 102, 102));
    CHECK(shown.pixel(408, 400) == rgba8(153, 153, 153));

    shown.drag(300, 200, 350, 220);
    CHECK(shown.shows(449, 319, red));
    CHECK(shown.pixel(450, 319) == green);

    // Halving about (350, 220) brings the crossing from (450, 320) to (400, 270).
    xdotool({"click", "--repeat", "4", "--delay", "20", "5"});
    CHECK(shown.shows(400, 269, green));
    CHECK(shown.pixel(399, 269) == red);

    shown.press("f");
    shown.resize(400, 400);
    CHECK(shown.shows(0, 199, red));
    CHECK(shown.shows(200, 199, green));

    CHECK(shown.fallsAsleep());
    shown.press("ctrl+q");
    CHECK(shown.process->wait().status == 0);
}

TEST_CASE("dragging a handle of the histogram changes the range") {
    const ScratchFolder folder;
    Shown shown({savePlainPng(folder / "a.png", {8, 8}, green)});
    CHECK(shown.shows(550, 300, green));
    shown.drag(270, 170, 100, 170);
    CHECK(eventually([&] { return byteOf(shown.pixel(550, 300), 1) == 255; }));
}

TEST_CASE("a watched file is shown anew when it changes, and Ctrl+S saves the view") {
    const ScratchFolder folder;
    const std::filesystem::path before = std::filesystem::current_path();
    std::filesystem::current_path(folder.path());
    Shown shown({savePlainPng("a.png", {8, 6}, red), "--watch", "--keys", "ctrl+b"});
    std::filesystem::current_path(before);
    CHECK(shown.shows(400, 300, red));
    std::filesystem::rename(savePlainPng(folder / "next", {8, 6}, green), folder / "a.png");
    CHECK(shown.shows(400, 300, green));

    shown.press("ctrl+s");
    REQUIRE(eventually([&] { return exists(folder / "a-view.png"); }));
    CHECK(levelsApart(loadPng(folder / "a-view.png").pixels, std::vector(800 * 600, green)) == 0);
}

TEST_CASE("the demo moves, and sleeps while the window is minimized") {
    Shown shown({"--demo", "--keys", "ctrl+b"});
    const auto moves = [&] {
        Rgba8 first = 0;
        return eventually([&] { return (first = shown.pixel(400, 300)) != backdrop && first != rgba8(0, 0, 0); }) &&
               eventually([&] { return shown.pixel(400, 300) != first; });
    };
    CHECK(moves());
    shown.minimize(true);
    CHECK(shown.fallsAsleep());
    shown.minimize(false);
    CHECK(moves());
    shown.focus();
    shown.press("q");
    CHECK(shown.process->wait().status == 0);
}

TEST_CASE("a reference that does not fit is reported once, and is bad input") {
    const ScratchFolder folder;
    Shown shown({savePlainPng(folder / "a.png", {8, 8}, green), "--reference",
                 savePlainPng(folder / "b.png", {4, 4}, red), "--keys", "f"});
    CHECK(shown.shows(550, 300, green));
    shown.press("q");
    const Outcome outcome = shown.process->wait();
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions("8x8 against 4x4"));
    CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
}

TEST_CASE("a window with nothing to show closes with the error") {
    const Outcome outcome = runViewer({"/nonexistent/a.png"});
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions("/nonexistent/a.png: no such file"));
}

}  // namespace
}  // namespace cuscope::test
