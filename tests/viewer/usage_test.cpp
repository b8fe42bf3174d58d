// What the program says when it cannot do what was asked.
#include "tests/support/catch.hpp"
#include "tests/support/pixels.hpp"
#include "tests/support/process.hpp"
#include "tests/support/sample_files.hpp"
#include "viewer/cli/doctor.hpp"

namespace cuscope::test {
namespace {

void checkRefusal(const Arguments& arguments, int status, const std::string& words) {
    const Outcome outcome = runViewer(arguments);
    CAPTURE(arguments);
    CHECK(outcome.status == status);
    CHECK_THAT(outcome.err, mentions(words));
    CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
}

TEST_CASE("a bad file gets one line with its name and the cause, and the output is left alone") {
    const ScratchFolder folder;
    const std::string good = contentsOf(savePng(folder / "good.png", {64, 64}, 4, noise(64 * 64).data()));
    std::filesystem::create_directory(folder / "nothing");
    const std::string output = folder.write("out.png", "precious");
    const auto check = [&](const std::string& path, const std::string& words) {
        checkRefusal({folder / "good.png", path, "--output", output}, 2, words);
        checkRefusal({path}, 2, words);
    };
    const EnvironmentScope noX11("DISPLAY", "");
    const EnvironmentScope noWayland("WAYLAND_DISPLAY", "/nonexistent");
    check(folder / "missing.png", "missing.png: no such file");
    check(folder / "two\nlines.png", "two\\x0alines.png: no such file");
    check(folder.write("empty.png", ""), "empty");
    check(folder.write("cut.png", good.substr(0, good.size() / 2)), "truncated");
    check(folder.write("notes.txt", "Dear reader, this is no picture."), "notes.txt: unknown format");
    check(folder / "nothing", "nothing: the folder has no file");
    CHECK(contentsOf(output) == "precious");

    checkRefusal({folder / "good.png", "--output", folder / "absent/out.png"}, 2, "absent/out.png");
    checkRefusal({folder / "good.png", "--size-limit", "1KB", "--info"}, 2, "--size-limit");
    checkRefusal({folder / "good.png", "--at", "64,0"}, 2, "outside 64x64");
}

TEST_CASE("bad usage names the flag") {
    for (const Arguments& arguments : std::vector<Arguments>{{"--size", "100"},
                                                             {"--size", "0x5"},
                                                             {"--size", "5x5x"},
                                                             {"--range", "1,1"},
                                                             {"--range", "0,nan"},
                                                             {"--keys", "e zz"},
                                                             {"--backend", "vulkan"},
                                                             {"--colormap", "jet"},
                                                             {"--exposure", "1e9"},
                                                             {"--output", "a.jpg"},
                                                             {"--spacing", "1,0,1"},
                                                             {"--raw", "4x4"},
                                                             {"--pitch", "16"},
                                                             {"--at", "1,2,3,4"},
                                                             {"--fail-above", "1"},
                                                             {"--size-limit", "-1"},
                                                             {"--frobnicate"}}) {
        checkRefusal(arguments, 2, arguments[0]);
    }
    checkRefusal({"--info"}, 2, "no source");
}

TEST_CASE("a forced back end that cannot work is an error, and the automatic choice falls back") {
    const ScratchFolder folder;
    const std::string input = savePlainPng(folder / "a.png", {2, 2}, 0);
    const EnvironmentScope noGpu("CUDA_VISIBLE_DEVICES", "");
    checkRefusal({input, "--backend", "staged", "--output", folder / "b.png"}, 3,
                 "the staged back end cannot work here");
    CHECK(runViewer({input, "--backend", "auto", "--output", folder / "b.png"}).status == 0);
    const Outcome doctor = runViewer({"--doctor", "--backend", "auto"});
    CHECK_THAT(doctor.out, mentions("OpenGL") && mentions("CUDA device  none") && mentions("Back end     cpu"));
    CHECK((doctor.out.find("Remedy") == std::string::npos) == viewer::lookAtSystem().macos);
}

TEST_CASE("help and version go to standard output") {
    const Outcome help = runViewer({"--help"});
    CHECK(help.status == 0);
    CHECK_THAT(help.out, mentions("--fail-above") && mentions("Ctrl+S"));
    CHECK(runViewer({"--version"}).out.starts_with("cuscope 0."));
}

TEST_CASE("the doctor has a remedy for each known cause") {
    using viewer::Backend;
    viewer::Trial trial{.glRenderer = "Intel", .cudaDevice = "GeForce"};
    CHECK(chooseBackend(trial, std::nullopt).kind == Backend::Kind::direct);
    CHECK(remedyFor(trial, {.window = true}).empty());

    trial.sharingProblem = "another GPU";
    CHECK(chooseBackend(trial, std::nullopt).kind == Backend::Kind::staged);
    CHECK_THROWS_WITH(chooseBackend(trial, Backend::Kind::direct), mentions("another GPU"));
    CHECK_THAT(remedyFor(trial, {.window = true}), mentions("__NV_PRIME_RENDER_OFFLOAD=1"));
    CHECK_THAT(remedyFor(trial, {.window = true, .wsl = true}), mentions("WSL2"));
    CHECK_THAT(remedyFor(trial, {.nvidiaEglFile = false}), mentions("10_nvidia.json"));
    CHECK_THAT(remedyFor(trial, {.builtWithCuda = false}), mentions("CUDA Toolkit"));
    CHECK_THAT(remedyFor(trial, {.window = true, .windows = true}), mentions("graphics settings"));
    CHECK(remedyFor(trial, {.builtWithCuda = false, .macos = true}).empty());
}

}  // namespace
}  // namespace cuscope::test
