// The program in a real window, on Windows.
#include <windows.h>

#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_files.hpp"

namespace cuscope::test {
namespace {

constexpr Rgba8 red = rgba8(200, 10, 20);
constexpr Rgba8 green = rgba8(10, 100, 20);

class Shown {
public:
    Shown(const Arguments& arguments, const wchar_t* title) : process(viewerCommand(arguments)) {
        // Or else Windows would scale the coordinates that this program sees.
        SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE);
        REQUIRE(eventually([&] { return (window_ = FindWindowW(nullptr, title)) != nullptr; }));
    }

    /// A digit or a capital, which is its own virtual key.
    void press(char key) const {
        const LPARAM down = 1 | LPARAM{MapVirtualKeyW(key, MAPVK_VK_TO_VSC)} << 16;
        PostMessageW(window_, WM_KEYDOWN, key, down);
        PostMessageW(window_, WM_KEYUP, key, down | LPARAM{KF_REPEAT | KF_UP} << 16);
    }

    bool isTitled(const wchar_t* title) const { return FindWindowW(nullptr, title) == window_; }
    double scale() const { return GetDpiForWindow(window_) / 96.0; }

    Rgba8 pixel(int x, int y) const {
        POINT point{x, y};
        ClientToScreen(window_, &point);
        HDC screen = GetDC(nullptr);
        const COLORREF colour = GetPixel(screen, point.x, point.y);
        ReleaseDC(nullptr, screen);
        return rgba8(GetRValue(colour), GetGValue(colour), GetBValue(colour));
    }

    bool shows(int x, int y, Rgba8 colour) const {
        return eventually([&] { return pixel(x, y) == colour; });
    }

    Process process;

private:
    HWND window_ = nullptr;
};

TEST_CASE("a key switches between files whose names no code page holds") {
    const ScratchFolder folder;
    Shown shown({savePlainPng(folder / u8"réd 赤.png", {80, 60}, red),
                 savePlainPng(folder / u8"зелёный 🌿.png", {60, 60}, green), folder / u8"없음.png", "--size", "800x600",
                 "--keys", "ctrl+b"},
                L"réd 赤.png - cuscope");
    CHECK(shown.shows(10, 300, red));

    shown.press('2');
    CHECK(shown.shows(400, 300, green));
    CHECK(shown.pixel(99, 300) != green);
    CHECK(shown.pixel(100, 300) == green);
    CHECK(shown.isTitled(L"зелёный 🌿.png - cuscope"));

    shown.press('3');
    CHECK(eventually([&] { return shown.pixel(100, 300) != green && shown.isTitled(L"없음.png - cuscope"); }));
    shown.press('Q');
    const Outcome outcome = shown.process.wait();
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.err, mentions("없음.png: no such file"));
}

TEST_CASE("the panel grows with the screen's DPI, and the image stays in whole pixels") {
    const ScratchFolder folder;
    const Shown shown({savePlainPng(folder / "wide.png", {100, 10}, green), "--size", "1260x600"},
                      L"wide.png - cuscope");
    const auto panel = static_cast<int>(std::lround(312 * shown.scale()));
    CAPTURE(panel);
    CHECK(shown.shows(panel, 300, green));
    CHECK(shown.pixel(panel - 1, 300) != green);
}

}  // namespace
}  // namespace cuscope::test
