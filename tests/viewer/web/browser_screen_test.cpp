#include "viewer/web/browser_screen.hpp"

#include "tests/support/catch.hpp"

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

}  // namespace
}  // namespace cuscope::test
