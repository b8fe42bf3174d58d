#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/scratch_folder.hpp"

namespace cuscope::test {

using Arguments = std::vector<std::string>;

struct Outcome {
    int status;  ///< 128 plus the signal, if one ended the program.
    std::string out;
    std::string err;
};

/// A running program, which is killed if it is not waited for.
class Process {
public:
    explicit Process(const Arguments& command);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int id() const { return id_; }

    std::string outputSoFar() const { return contentsOf(streams_ / "out"); }

    /// Kills a program that has not ended within two minutes.
    Outcome wait();

private:
    ScratchFolder streams_;
    int id_ = 0;
    [[maybe_unused]] void* handle_ = nullptr;  ///< On Windows.
};

/// The path of this program, which is built beside the viewer.
std::filesystem::path testProgram();

/// The command that runs the built viewer on the back end under test.
Arguments viewerCommand(const Arguments& arguments);

inline Outcome runViewer(const Arguments& arguments) { return Process(viewerCommand(arguments)).wait(); }

/// Sets a variable for the programs that are started in its scope.
class EnvironmentScope {
public:
    EnvironmentScope(std::string name, const std::string& value);
    EnvironmentScope(const EnvironmentScope&) = delete;
    EnvironmentScope& operator=(const EnvironmentScope&) = delete;
    ~EnvironmentScope();

private:
    void set(const std::optional<std::string>& value) const;

    std::string name_;
    std::optional<std::string> previous_;
};

}  // namespace cuscope::test
