// What a test can arrange only on Linux: no display, no GL, and any character in a name.
#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_files.hpp"

namespace cuscope::test {
namespace {

TEST_CASE("with no display, a good file cannot be shown") {
    const ScratchFolder folder;
    const EnvironmentScope noX11("DISPLAY", "");
    const EnvironmentScope noWayland("WAYLAND_DISPLAY", "/nonexistent");
    const Outcome outcome = runViewer({savePlainPng(folder / "a.png", {2, 2}, 0)});
    CHECK(outcome.status == 3);
    CHECK_THAT(outcome.err, mentions("cannot open a window"));
    CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
}

TEST_CASE("with no GL, an output has the same pixels") {
    const ScratchFolder folder;
    const std::string input = savePng(folder / "in.png", {90, 60}, 1, noise<std::uint8_t>(90 * 60).data());
    REQUIRE(runViewer({input, "--size", "30x30", "--output", folder / "with.png"}).status == 0);

    const EnvironmentScope noGl("__EGL_VENDOR_LIBRARY_FILENAMES", "/nonexistent.json");
    const std::string name = backend().memory() == Memory::host ? "cpu" : "staged";
    REQUIRE(runViewer({input, "--size", "30x30", "--backend", name, "--output", folder / "without.png"}).status == 0);
    CHECK(levelsApart(loadPng(folder / "without.png").pixels, loadPng(folder / "with.png").pixels) == 0);
    CHECK(runViewer({input, "--backend", "direct", "--output", folder / "out.png"}).status == 3);
}

TEST_CASE("info escapes a name as JSON asks") {
    const ScratchFolder folder;
    const Outcome outcome = runViewer({savePlainPng(folder / "say \"{}\"\\\n.png", {2, 2}, 0), "--info"});
    CHECK_THAT(outcome.out, mentions(R"("say \"{}\"\\\n.png")"));
}

}  // namespace
}  // namespace cuscope::test
