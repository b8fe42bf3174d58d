// What a test can arrange only on Linux: no display, no GL, no room, a signal, and any character in a name.
#include <csignal>

#include "tests/support/backend.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/eventually.hpp"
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

std::ptrdiff_t entriesIn(const ScratchFolder& folder) {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

/// Runs the viewer from a shell, which calls it "$@".
Outcome runInShell(const std::string& script, const Arguments& arguments) {
    Arguments command = viewerCommand(arguments);
    command.insert(command.begin(), {"sh", "-c", script, "sh"});
    return Process(command).wait();
}

TEST_CASE("an output that there is no room for is an error, and leaves the old file") {
    const ScratchFolder folder;
    const std::string input = savePng(folder / "in.png", {300, 300}, 4, noise(300 * 300).data());
    const std::string output = folder.write("out.png", "precious");
    const Outcome cutShort = runInShell(R"(ulimit -f 100; "$@")", {input, "--output", output});
    CHECK(cutShort.status == 3);
    CHECK_THAT(cutShort.err, mentions("out.png: cannot be written: File too large"));
    CHECK(contentsOf(output) == "precious");
    CHECK(entriesIn(folder) == 2);

    std::filesystem::create_symlink("/dev/full", folder / "full.npy");
    CHECK_THAT(runViewer({input, "--output", folder / "full.npy"}).err, mentions("No space left on device"));
    CHECK(runInShell(R"("$@" >/dev/full)", {input, "--info"}).status == 3);
}

TEST_CASE("an interrupted output leaves the old file, and nothing else") {
    const ScratchFolder folder;
    const std::string input = savePng(folder / "in.png", {1000, 1000}, 4, noise(1000 * 1000).data());
    const std::string output = folder / "out.png";
    int status = 0;
    // Again, if the signal comes too late.
    REQUIRE(eventually([&] {
        folder.write("out.png", "precious");
        Process process(viewerCommand({input, "--output", output}));
        eventually([&] { return entriesIn(folder) == 3 || contentsOf(output) != "precious"; });
        kill(process.id(), SIGINT);
        status = process.wait().status;
        return contentsOf(output) == "precious";
    }));
    CHECK(status == 128 + SIGINT);
    CHECK(entriesIn(folder) == 2);
}

TEST_CASE("an interrupted listener takes its socket away") {
    const int number = GENERATE(SIGINT, SIGTERM, SIGHUP);
    const ScratchFolder folder;
    const EnvironmentScope socket("CUSCOPE_SOCKET", folder / "socket");
    Process process(viewerCommand({"--listen", "--info"}));
    REQUIRE(eventually([&] { return exists(folder / "socket"); }));
    kill(process.id(), number);
    CHECK(process.wait().status == 128 + number);
    CHECK_FALSE(exists(folder / "socket"));
}

TEST_CASE("info escapes a name as JSON asks") {
    const ScratchFolder folder;
    const Outcome outcome = runViewer({savePlainPng(folder / "say \"{}\"\\\n.png", {2, 2}, 0), "--info"});
    CHECK_THAT(outcome.out, mentions(R"("say \"{}\"\\\n.png")"));
}

}  // namespace
}  // namespace cuscope::test
