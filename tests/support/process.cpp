#include "tests/support/process.hpp"

#include <algorithm>
#include <cstdlib>

#include "tests/support/backend.hpp"

namespace cuscope::test {

Arguments viewerCommand(const Arguments& arguments) {
    Arguments command{FilePath{testProgram().replace_filename("cuscope")}};
    if (std::find(arguments.begin(), arguments.end(), "--backend") == arguments.end()) {
        command.insert(command.end(), {"--backend", std::string(backend().name())});
    }
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
}

EnvironmentScope::EnvironmentScope(std::string name, const std::string& value) : name_(std::move(name)) {
    if (const char* previous = std::getenv(name_.c_str())) previous_ = previous;
    set(value);
}

EnvironmentScope::~EnvironmentScope() { set(previous_); }

}  // namespace cuscope::test
