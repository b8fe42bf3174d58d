#pragma once

#include <filesystem>
#include <string>

// Where a compiler and a debugger find the rest of this installation.
namespace cuscope::viewer {

/// Empty except on Linux.
std::filesystem::path thisProgram();

/// The flags of cuscope.pc, and one that makes `show` start this very viewer. This and the next throw a MachineError if
/// their files are not there.
std::string buildFlags();

std::string gdbScript();

}  // namespace cuscope::viewer
