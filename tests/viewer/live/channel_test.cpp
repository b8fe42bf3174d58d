// `show` and a listener in one process, from the back end's memory. tests/python has them in two.
#include <cuscope/show.hpp>

#include <future>
#include <numeric>

#include "tests/viewer/live/watcher.hpp"
#include "viewer/live/client.hpp"
#include "viewer/live/sending.hpp"
#include "viewer/sources/sparing.hpp"

namespace cuscope::test {
namespace {

using namespace std::chrono_literals;

Array placedRow(const Values& values) {
    const auto copy = std::make_shared<Values>(values);
    return engine().adopt({View::packed(copy->data(), Type::i32, {std::ssize(values)}, 1, Memory::host), copy},
                          nullptr);
}

TEST_CASE("strided samples arrive with their values, mapped or through the socket") {
    const Way way = EACH_WAY;
    const Watcher viewer(way);
    Values counting(1000);
    std::iota(counting.begin(), counting.end(), 0);
    const Array row = placedRow(counting);
    const auto tensor = [&](std::int64_t first, std::vector<std::int64_t> shape, std::vector<std::int64_t> steps) {
        for (std::int64_t& step : steps) step *= 4;
        return Tensor{row.view.address(first, 0), Type::i32, std::move(shape), std::move(steps), row.view.memory};
    };

    show("transposed", tensor(0, {2, 3}, {1, 2}));
    show("reversed", tensor(5, {2, 3}, {-3, -1}));
    show("cropped", tensor(11, {2, 2}, {10, 1}), nullptr, {.labels = tensor(500, {2, 2}, {-100, 7})});
    show("broadcast", tensor(4, {2, 3}, {0, 1}));
    show("scalar", tensor(9, {}, {}));
    show("deep", tensor(0, {2, 1, 2, 1, 2, 1, 2, 1}, {400, 0, 100, 0, 10, 0, 2, 0}));

    const Heard::Record heard = viewer.flushed();
    CHECK(heard.values.at("transposed").at(0) == Values{0, 2, 4, 1, 3, 5});
    CHECK(heard.values.at("reversed").at(0) == Values{5, 4, 3, 2, 1, 0});
    CHECK(heard.values.at("cropped").at(0) == Values{11, 12, 21, 22});
    CHECK(valuesOf(heard.newest.at("cropped").part.labels->tensor) == Values{500, 507, 400, 407});
    CHECK(heard.values.at("broadcast").at(0) == Values{4, 5, 6, 4, 5, 6});
    CHECK(heard.values.at("scalar").at(0) == Values{9});
    CHECK(heard.values.at("deep").at(0) ==
          Values{0, 2, 10, 12, 100, 102, 110, 112, 400, 402, 410, 412, 500, 502, 510, 512});
    CHECK(heard.newest.at("deep").part.tensor.memory == (way == Way::mapped ? backend().memory() : Memory::host));
}

TEST_CASE("threads that show at once are each seen whole, in order, to their last frame") {
    const Watcher viewer(EACH_WAY);
    constexpr std::int32_t last = 300;
    std::vector<std::future<void>> threads;
    for (const char* name : {"a", "b", "c"}) {
        threads.push_back(std::async(std::launch::async, [name] {
            const cudaStream_t stream = backend().enter();
            for (std::int32_t stamp = 1; stamp <= last; ++stamp) {
                const Values samples(1000 + 37 * stamp, stamp);
                const Array row = placedRow(samples);
                show(name, row.view, stream);
                engine().probe(row.view.crop(0, 0, 1, 1), stream);  // The row is freed outside the stream's order.
            }
        }));
    }
    for (std::future<void>& thread : threads) thread.get();
    const Heard::Record heard = viewer.flushed();
    for (const char* name : {"a", "b", "c"}) {
        std::int32_t before = 0;
        for (const Values& frame : heard.values.at(name)) {
            REQUIRE(frame == Values(1000 + 37 * frame[0], frame[0]));
            REQUIRE(frame[0] > before);
            before = frame[0];
        }
        CHECK(before == last);
    }
}

TEST_CASE("a thousand entries of a dict are listed in order, and are said to end with their program") {
    Watcher viewer(EACH_WAY);
    const Array row = placedRow({1, 2, 3});
    Names names;
    for (int i = 0; i < 1000; ++i) {
        const std::string key = "layer." + std::to_string(i * 7919 % 1000);
        live::show(live::readFrame("net", row.view, {}, key), nullptr);
        names.push_back("net:" + key);
    }
    const Heard::Record heard = viewer.flushed();
    CHECK((heard.announced == names && heard.newest.size() == 1000 && heard.ended.empty()));
    viewer.listener->stop();
    CHECK(viewer.record().ended == names);
}

TEST_CASE("flush is false once if the viewer has dropped a newest frame") {
    const Way way = EACH_WAY;
    Watcher viewer(way);
    const Array row = placedRow({1, 2, 3});
    show("dropped", row.view);
    CHECK_FALSE(flush(1min));
    show("kept", row.view);
    CHECK(flush(1min));

    viewer.listener->lose("kept");
    show("kept", row.view);
    CHECK(flush(1min));

    viewer.listener->lose("kept");
    CHECK((way == Way::tunnel ? eventually([] { return !flush(); }) : !flush()));
    CHECK(flush());
}

TEST_CASE("a program numbers its steps, and hears what is on screen") {
    Watcher viewer(EACH_WAY);
    viewer.listener->prefer({"x"});
    const EnvironmentScope rank("RANK", "5");
    live::Client client;
    const std::int32_t value = 0;
    std::atomic<bool> mayLaunch = false;
    const auto seconds = [] {
        return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    };
    const double start = seconds();
    for (const char* name : {"x", "y", "x", "x"}) {
        const Tensor scalar{&value, Type::i32, {}, {}, Memory::host};
        client.send(live::readFrame(name, scalar, {}), *live::hostLane(), nullptr, mayLaunch);
    }
    CHECK(eventually([&] { return client.table().preferred[0] == live::hashOf("x"); }));
    client.close(1min);
    const live::Frame frame = viewer.record().newest.at("x");
    CHECK(
        (frame.stamp.step == 2 && frame.stamp.rank == 5 && frame.stamp.time >= start && frame.stamp.time <= seconds()));
    CHECK(eventually([&] { return viewer.record().ended == Names{"x (rank 5)", "y (rank 5)"}; }));
}

#ifndef _WIN32
TEST_CASE("a viewer takes one frame a second unseen, two to spare the GPU, and the last at a flush") {
    const bool isSeen = GENERATE(false, true);
    Watcher viewer(Way::mapped);
    viewer.listener->setSeen(isSeen);
    viewer.listener->setSparing(isSeen);
    const auto start = std::chrono::steady_clock::now();
    for (std::int32_t stamp = 1; stamp <= 50; ++stamp) {
        show("x", Tensor{&stamp, Type::i32, {}, {}, Memory::host});
        std::this_thread::sleep_for(2ms);
    }
    const std::vector<Values> frames = viewer.flushed().values.at("x");
    CHECK(frames.back() == Values{50});
    CHECK(std::ssize(frames) <= 3 + (std::chrono::steady_clock::now() - start) / (isSeen ? 500ms : 1s));
}

TEST_CASE("an unseen viewer that spares the GPU takes summaries and new names at once, and other frames later") {
    Watcher viewer(Way::mapped);
    viewer.listener->setSeen(false);
    viewer.listener->setSparing(true);
    const std::int32_t value = 7;
    const Tensor scalar{&value, Type::i32, {}, {}, Memory::host};
    // Frames are also taken when the clock passes a multiple of 10 s, so an attempt counts only if it does not.
    const auto beat = [] { return std::chrono::steady_clock::now().time_since_epoch() / 10s; };
    for (const std::string name : {"a", "b", "c", "d", "e"}) {
        const auto firstBeat = beat();
        show(name, scalar);
        const std::size_t summaries = viewer.flushed().summaries.size();
        for (std::size_t call = 1; call <= 3; ++call) {
            show(name, scalar);
            REQUIRE(eventually([&] { return viewer.record().summaries.size() == summaries + call; }));
        }
        // A flush may end in the middle of a round, which then takes one more frame.
        const bool hasWaited = viewer.record().values.at(name).size() <= 2;
        show("new " + name, scalar);
        REQUIRE(eventually([&] { return viewer.record().values.contains("new " + name); }));
        if (beat() != firstBeat) continue;
        CHECK(hasWaited);
        const std::int32_t last = 8;
        show(name, Tensor{&last, Type::i32, {}, {}, Memory::host});
        CHECK(eventually([&] { return viewer.record().values.at(name).back() == Values{last}; }));
        return;
    }
    FAIL("a new name always had to wait");
}

TEST_CASE("a socket that takes only a part of what is offered closes, so that nothing follows the part") {
    const ScratchFolder folder;
    const live::Address address(folder.path() / "socket");
    live::Acceptor acceptor(address.path(), address.listen());
    const live::Socket sender = address.connect().value();
    const live::Socket receiver = acceptor.accept().value();
    const std::string moreThanItsBuffer(64 << 20, 'x');
    sender.offer(moreThanItsBuffer.data(), moreThanItsBuffer.size(), {});
    const auto readWhatHasCome = [&] {
        for (char byte = 0; receiver.waitUntil({});) receiver.read(&byte, 1);
    };
    CHECK_THROWS_AS(readWhatHasCome(), live::Disconnected);
}

TEST_CASE("the GPU is spared while it is busy and the user only watches") {
    double load = 0.9;
    viewer::Sparing sparing([&] { return load; });
    const auto input = std::chrono::steady_clock::now();
    CHECK_FALSE(sparing.isDue(input + 4s, input));
    CHECK(sparing.isDue(input + 6s, input));
    CHECK_FALSE(sparing.isDue(input + 7s, input + 7s));
    load = 0.3;
    CHECK_FALSE(sparing.isDue(input + 20s, input));
}

TEST_CASE("a notebook's view is reached at once, though the one before it at its socket closed without reading") {
    const ScratchFolder folder;
    const live::Address address(folder.path() / "view");
    live::Client client(live::Client::usualBudget, address.path());
    const std::int32_t value = 0;
    const Tensor scalar{&value, Type::i32, {}, {}, Memory::host};
    std::atomic<bool> mayLaunch = false;
    for (int view = 0; view < 2; ++view) {
        std::vector<live::Descriptor> listening = address.listen();
        client.send(live::readFrame("x", scalar, {}), *live::hostLane(), nullptr, mayLaunch);
        CHECK(client.isWaiting());
        listening.clear();
        CHECK_FALSE(client.flush(1min));
    }
    client.close(0ms);
}
#endif

TEST_CASE("a message of a later release is skipped") {
    const Heard heard;
    const live::Socket program = live::Socket::connect(heard.socket()).value();
    const std::string said = "cuscope\n" + live::bytesOf(2) + live::bytesOf(std::array<std::int64_t, 2>{99, 5}) +
                             "hello" + live::bytesOf(std::array<std::int64_t, 2>{3, 1}) + "x";
    program.write(said.data(), said.size());
    CHECK(eventually([&] { return heard.record().announced == Names{"x"}; }));
    CHECK(heard.record().complaints.empty());
}

TEST_CASE("a second viewer cannot take the socket") {
    const Heard heard;
    CHECK_THROWS_WITH(live::Listener(), mentions("another viewer listens"));
}

}  // namespace
}  // namespace cuscope::test
