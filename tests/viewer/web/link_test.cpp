#include "viewer/web/link.hpp"

#include "tests/support/catch.hpp"

namespace cuscope::test {
namespace {

using namespace std::chrono_literals;
using web::Time;

TEST_CASE("frames fill a link and do not wait in it") {
    const auto transfer = std::chrono::milliseconds(GENERATE(20, 40, 400));
    const auto roundTrip = std::chrono::milliseconds(GENERATE(1, 50, 200));
    constexpr int frames = 200;
    constexpr int learning = 50;

    web::Link link;
    link.drawn(link.sent(0, Time{}), Time{} + roundTrip);
    Time now = Time{} + roundTrip;
    Time free = now;  // Of the simulated link.
    Time learnt;
    std::deque<std::pair<std::uint64_t, Time>> answers;
    for (int sent = 0; sent < frames;) {
        if (!answers.empty() && answers.front().second <= link.freeAt()) {
            now = std::max(now, answers.front().second);
            link.drawn(answers.front().first, answers.front().second);
            answers.pop_front();
            continue;
        }
        now = std::max(now, link.freeAt());
        if (++sent == learning) learnt = now;
        if (sent > learning) REQUIRE(free - now <= 1ms);
        free = std::max(free, now) + transfer;
        answers.emplace_back(link.sent(100'000, now), free + roundTrip);
    }
    CHECK(now - learnt <= 1.05 * (frames - learning) * transfer);
}

TEST_CASE("small frames show that a link is quick again after a stall") {
    web::Link link;
    Time now;
    const auto pass = [&](std::size_t bytes, std::chrono::milliseconds time) {
        const std::uint64_t serial = link.sent(bytes, now);
        link.drawn(serial, now += 1ms + time);
    };
    pass(0, 0ms);
    pass(50'000, 2000ms);
    CHECK(link.timeFor(5000) > 100ms);
    for (int frame = 0; frame < 30; ++frame) pass(5000, 1ms);
    CHECK(link.timeFor(5000) < 2ms);
}

TEST_CASE("answers that come in pairs do not make a slow link seem quick") {
    web::Link link;
    Time now;
    link.drawn(link.sent(0, now), now + 1ms);
    const web::Seconds before = link.timeFor(5000);
    for (int pair = 0; pair < 30; ++pair) {
        now += 1s;
        link.sent(5000, now);
        link.drawn(link.sent(5000, now), now + 100ms);
    }
    CHECK(link.timeFor(5000) >= before);
}

TEST_CASE("a link that gives no answer takes no more frames until they are forgotten") {
    web::Link link;
    link.sent(0, Time{});
    CHECK(link.freeAt() == Time::max());
    link.forget();
    CHECK(link.freeAt() == Time{});
}

}  // namespace
}  // namespace cuscope::test
