#include "viewer/cli/kit.hpp"

#include <fmt/format.h>
#include <cuscope/error.hpp>

#include "viewer/base/names.hpp"
#include "viewer/sources/attacher.hpp"

#ifndef CUSCOPE_LIBRARY_FOLDER
#define CUSCOPE_LIBRARY_FOLDER "lib"
#endif

namespace cuscope::viewer {
namespace {

namespace fs = std::filesystem;

/// A build and a wheel have the program beside their lib/, and an installation has it in bin/.
fs::path libraryFolderWith(const fs::path& file) {
    if (thisProgram().empty()) throw MachineError("--build-flags and --gdb-script work on Linux only");
    const fs::path folder = thisProgram().parent_path();
    for (const fs::path& libraries : {folder / "lib", folder.parent_path() / CUSCOPE_LIBRARY_FOLDER}) {
        if (std::error_code missing; fs::exists(libraries / file, missing)) return libraries;
    }
    throw MachineError(fmt::format("lib/{} was not installed with {}", textOf(file), textOf(thisProgram())));
}

}  // namespace

fs::path thisProgram() {
    std::error_code unknown;
    return fs::read_symlink("/proc/self/exe", unknown);
}

std::string buildFlags() {
    const fs::path file = "pkgconfig/cuscope.pc";
    const std::string libraries = textOf(libraryFolderWith(file));
    // The shell splits and expands what $(...) gives, and nvcc splits at commas and passes the rest to a shell.
    if (libraries.find_first_of(" \t\n,\"'`$\\*?[") != std::string::npos) {
        throw MachineError(
            fmt::format("$(...) cannot give a compiler the path \"{}\": install cuscope where no folder has a "
                        "space, comma, quote or wildcard in its name, or use CMake",
                        libraries));
    }
    std::string flags = fmt::format("-DCUSCOPE_VIEWER_PROGRAM=\"{}\"", textOf(thisProgram()));
    for (const std::string& line : readLines(pathFrom(libraries) / file)) {
        if (line.starts_with("Cflags:") || line.starts_with("Libs:")) flags += line.substr(line.find(':') + 1);
    }
    constexpr std::string_view variable = "${libdir}";
    for (std::size_t place = 0; (place = flags.find(variable)) != std::string::npos;)
        flags.replace(place, variable.size(), libraries);
    return flags;
}

std::string gdbScript() {
    const fs::path script = "cuscope-gdb/load.py";
    return textOf(libraryFolderWith(script) / script);
}

}  // namespace cuscope::viewer
