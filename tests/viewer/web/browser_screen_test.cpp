#include "viewer/web/browser_screen.hpp"

#include "tests/support/catch.hpp"
#include "viewer/session/keys.hpp"
#include "viewer/session/startup.hpp"
#include "viewer/sources/prepare.hpp"
#include "viewer/ui/event_loop.hpp"
#include "viewer/ui/imgui_host.hpp"

namespace cuscope::test {
namespace {

using namespace std::chrono_literals;
using web::Clock;

TEST_CASE("a screen has no size, and so is not drawn, while no page looks") {
    web::BrowserScreen screen;
    const auto sizeAfter = [&] {
        screen.wait(0);
        return screen.size().count();
    };
    const auto first = screen.connect([](const std::string&) {});
    const auto second = screen.connect([](const std::string&) {});
    CHECK(sizeAfter() == 0);
    screen.receive(first, web::Resize{{10, 10}, 1});
    screen.receive(second, web::Resize{{20, 20}, 1});
    CHECK(sizeAfter() == 400);
    screen.receive(second, web::Resize{{0, 0}, 1});
    CHECK(sizeAfter() == 100);
    screen.disconnect(first);
    CHECK(sizeAfter() == 0);
}

TEST_CASE("a screen closes once its last page and its last program have been gone for long enough") {
    constexpr auto patience = 50ms;
    web::BrowserScreen screen;
    bool hasProgram = true;
    screen.closeWhenIdle(patience, [&] { return hasProgram ? Clock::now() + 1h : web::Time{}; });
    screen.wait(0.1);
    CHECK_FALSE(screen.shouldClose());

    const auto page = screen.connect([](const std::string&) {});
    screen.wait(0);
    hasProgram = false;
    screen.wait(0.1);
    CHECK_FALSE(screen.shouldClose());

    const web::Time left = Clock::now();
    screen.disconnect(page);
    while (!screen.shouldClose()) screen.wait(std::nullopt);
    CHECK(Clock::now() - left >= patience);
}

viewer::Session& withTwoImages(viewer::Startup& startup) {
    viewer::Session& session = startup.begin({});
    static const std::vector<float> values(4);
    const Part image = partOf(View::packed(values.data(), Type::f32, {2, 2}, 1, Memory::host), nullptr);
    for (const char* name : {"first", "second"})
        session.library.put(session.library.add(name, viewer::Origin::pinned),
                            viewer::arrived(viewer::prepare(image, {})));
    session.select(session.library.nth(0));
    return session;
}

TEST_CASE("a key that comes together with Ctrl+S does not change what is saved") {
    viewer::Startup startup(viewer::SessionOptions{});
    viewer::Session& session = withTwoImages(startup);
    web::BrowserScreen screen;
    std::string sent;
    const auto page = screen.connect([&](const std::string& bytes) { sent += bytes; });
    screen.receive(page, web::Resize{{120, 90}, 1});
    const bool areFlags = GENERATE(false, true);
    viewer::EventLoop loop(screen, session, {viewer::parseKeys(areFlags ? "ctrl+s 2" : "")});
    for (const char* chord : {"ctrl+s", "2"}) screen.receive(page, web::Input{ui::Key{areFlags ? "f9" : chord}, 1});
    for (int step = 0; step < 2; ++step) loop.step(0);
    CHECK(sent.find("first-view.png") != std::string::npos);
    CHECK(session.currentSource()->name == "second");
}

TEST_CASE("Escape closes a drop-down list") {
    viewer::Startup startup(viewer::SessionOptions{});
    viewer::Session& session = withTwoImages(startup);
    session.canvas = {500, 900};
    session.prepare({});
    ui::ImGuiHost host;
    host.setScale(1);
    const auto isOpenAfter = [&](const ui::Event& event) {
        host.take(event);
        host.draw(session, {800, 900}, 0);
        const ui::ImGuiHost::Scope scope(host);
        return ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    };
    // From below, so that no section is folded before its lists have been tried.
    bool isOpen = false;
    for (int y = 890; y > 0 && !isOpen; y -= 10) {
        for (const ui::Event& event :
             {ui::Event(ui::Motion{glm::dvec2(200, y)}), {ui::Click{0, true}}, {ui::Click{0, false}}})
            isOpen = isOpenAfter(event);
    }
    REQUIRE(isOpen);
    CHECK(isOpenAfter(ui::Key{"tab"}));
    CHECK_FALSE(isOpenAfter(ui::Key{"escape"}));
}

}  // namespace
}  // namespace cuscope::test
