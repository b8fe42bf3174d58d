// A GPU that another program has filled.
#include <cuscope/device_buffer.hpp>

#include "tests/viewer/endurance/running.hpp"

namespace cuscope::test {
namespace {

using namespace viewer;

std::vector<DeviceBuffer> allFreeMemory() {
    std::vector<DeviceBuffer> taken;
    for (std::size_t bytes = std::size_t{1} << 36; bytes >= 1024;) {
        try {
            taken.emplace_back(bytes);
        } catch (const CudaError&) {
            bytes /= 2;
        }
    }
    return taken;
}

TEST_CASE("out of device memory is a message, and the window goes on") {
    const ScratchFolder folder;
    Window window(Extent{800, 600}, Window::Visibility::shown);
    Running running(window, {{saveWaves(folder, "image.npy", "(1000, 2000)", 2'000'000),
                              saveWaves(folder, "volume.npy", "(200, 200, 200)", 8'000'000),
                              saveWaves(folder, "cloud.npy", "(2000000, 3)", 6'000'000)}});
    running.idle();
    REQUIRE(running.draw().empty());
    const auto drawAfter = [&](std::string_view keys) {
        for (const Action& action : parseKeys(keys)) running.session.act(action);
        return running.draw();
    };

    std::vector<DeviceBuffer> taken = allFreeMemory();
    CHECK_THAT(drawAfter("2 m m"), mentions("out of memory"));
    CHECK_THAT(drawAfter("3"), mentions("out of memory"));
    CHECK(drawAfter("1 ctrl+r").empty());
    CHECK_THAT(running.frame().note, mentions("CPU back end") && mentions("out of memory"));

    taken.clear();
    for (const char* keys : {"2", "3", "1 ctrl+r"}) CHECK(drawAfter(keys).empty());
    CHECK(running.frame().tensor.memory == Memory::device);
}

}  // namespace
}  // namespace cuscope::test
