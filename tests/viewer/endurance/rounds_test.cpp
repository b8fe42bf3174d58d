// A window that stays open for days. Nothing else may use the GPU meanwhile.
#include <fmt/format.h>
#include <malloc.h>

#include "tests/viewer/endurance/running.hpp"
#include "viewer/live/frame.hpp"
#include "viewer/sources/prepare.hpp"

#if CUSCOPE_HAS_CUDA
#include "interop/src/cuda_support.hpp"
#endif

namespace cuscope::test {
namespace {

using namespace viewer;

constexpr double megabyte = 1 << 20;

/// The sizes, sources and modes repeat after this many rounds.
constexpr int period = 30;

int roundsToRun() {
    const char* rounds = std::getenv("CUSCOPE_TEST_ROUNDS");
    return rounds != nullptr ? std::stoi(rounds) : period;
}

double hostMegabytes() {
    malloc_trim(0);
    const std::string status = contentsOf("/proc/self/status");
    return std::stod(status.substr(status.find("VmRSS:") + 6)) / 1024;
}

double deviceMegabytes() {
    std::size_t available = 0;
    std::size_t total = 0;
#if CUSCOPE_HAS_CUDA
    if (backend().memory() == Memory::device) check(cudaMemGetInfo(&available, &total), "measure");
#endif
    return static_cast<double>(total - available) / megabyte;
}

/// GL cannot list its objects, but it gives out small names first.
int glObjects() {
    int count = 0;
    for (const auto exists :
         {gl().IsTexture, gl().IsBuffer, gl().IsFramebuffer, gl().IsVertexArray, gl().IsProgram, gl().IsShader}) {
        for (GLuint name = 1; name < 1 << 18; ++name) count += exists(name);
    }
    return count;
}

/// Both measurements follow the same round.
template <class Round>
bool staysFlat(std::string_view what, int rounds, const Round& round) {
    const int objects = glObjects();
    const double host = hostMegabytes();
    const double device = deviceMegabytes();

    for (int i = rounds; i-- > 0;) round(i);
    const int moreObjects = glObjects() - objects;
    const double moreHost = hostMegabytes() - host;
    const double moreDevice = deviceMegabytes() - device;
    fmt::print("{} rounds of {}: host {:+.1f} MB, device {:+.1f} MB, GL objects {:+}\n", rounds, what, moreHost,
               moreDevice, moreObjects);
    CHECK(moreObjects == 0);
    return moreHost < 16 && moreDevice < 8;
}

/// Drivers fill most of their caches in the first rounds, and some later. A leak shows in a second batch too.
template <class Round>
void checkFlat(std::string_view what, int rounds, const Round& round) {
    for (int i = std::max(std::min(period, rounds), rounds / 20); i-- > 0;) round(i);
    CHECK((staysFlat(what, rounds, round) || staysFlat(what, rounds, round)));
}

/// With the demo, five sources. The clouds are on either side of `splatsFrom`.
SessionOptions everyKind(const ScratchFolder& folder) {
    return {
        .paths = {saveWaves(folder, "image.npy", "(600, 800, 3)", 1'440'000),
                  saveWaves(folder, "volume.npy", "(20, 30, 40)", 24'000),
                  saveWaves(folder, "few.npy", "(1000, 3)", 3000), saveWaves(folder, "many.npy", "(30000, 3)", 90'000)},
        .demo = true};
}

TEST_CASE("resizing, switching, reloading and closing a source leave memory and GL objects flat") {
    const ScratchFolder folder;
    Window window(Extent{640, 240}, Window::Visibility::shown);
    Running running(window, everyKind(folder));
    Session& session = running.session;
    const auto depths = std::make_shared<std::vector<float>>(60 * 80, 2.f);
    const live::Frame depth = live::readFrame("depth", Tensor{depths->data(), Type::f32, {60, 80}, {}, Memory::host},
                                              {.intrinsics = Intrinsics{50, 50, 40, 30}});

    checkFlat("resize, switch, reload and close a source", roundsToRun(), [&](int round) {
        running.resize(640 + 7 * (round % 6), 240 - 9 * (round % 6));
        running.act("select-nth", round % 5);
        running.act("mode", std::array{"mpr", "volume", "drr"}[round % 3]);
        running.act("reload");
        REQUIRE(running.draw().empty());
        REQUIRE(window.size().x == 640 + 7 * (round % 6));

        session.inbox.post(depth.name, arrived(prepare(depth.part, backend())));
        session.receive();
        running.act("select-nth", 5);
        REQUIRE(running.draw().empty());
        running.act("close");
    });
}

TEST_CASE("so does closing all that a window holds, or the window too") {
    const bool windowToo = GENERATE(false, true);
    const ScratchFolder folder;
    const SessionOptions all = everyKind(folder);
    std::optional<Window> window;
    const int rounds = windowToo ? std::max(4, roundsToRun() / 50) : roundsToRun();
    checkFlat(windowToo ? "open and close a window" : "open and close a session", rounds, [&](int round) {
        if (windowToo || !window) window.emplace(Extent{640, 240}, Window::Visibility::shown);
        Running running(*window, {{all.paths[round % all.paths.size()]}});
        REQUIRE(running.draw().empty());
    });
}

}  // namespace
}  // namespace cuscope::test
