#include <cuscope/error.hpp>
#include <cuscope/offscreen_context.hpp>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "tests/support/backend.hpp"
#include "tests/support/catch_runner.hpp"
#include "tests/support/process.hpp"
#include "viewer/gl/trial.hpp"
#include "viewer/window/window.hpp"

namespace {

using cuscope::viewer::Backend;

constexpr int skipped = 77;

Backend& chosen() {
    static Backend backend;
    return backend;
}

std::filesystem::path program;

std::string_view variable(const char* name, std::string_view otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : otherwise;
}

}  // namespace

const Backend& cuscope::test::backend() { return chosen(); }
std::filesystem::path cuscope::test::testProgram() { return program; }

int main(int argc, char** argv) try {
    program = std::filesystem::absolute(argv[0]);
    const auto name = std::find(Backend::names.begin(), Backend::names.end(), variable("CUSCOPE_TEST_BACKEND", "cpu"));
    if (name == Backend::names.end()) throw cuscope::InputError("CUSCOPE_TEST_BACKEND must be direct, staged or cpu");

#ifdef CUSCOPE_TEST_IN_WINDOW
    // CUDA shares only with the kind of context that it meets first.
    const cuscope::viewer::Window window(cuscope::Extent{64, 64}, cuscope::viewer::Window::Visibility::hidden);
#else
    const cuscope::OffscreenContext context;
#endif
    try {
        chosen() = cuscope::viewer::findBackend(static_cast<Backend::Kind>(name - Backend::names.begin()));
    } catch (const cuscope::MachineError& error) {
        if (variable("CUSCOPE_REQUIRE_GPU", "0") == "1") throw;
        std::cout << "Skipped: " << error.what() << '\n';
        return skipped;
    }
    return cuscope::test::runCatch(argc, argv);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
