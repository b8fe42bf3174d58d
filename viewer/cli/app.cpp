#include "viewer/cli/app.hpp"

#include <cstdio>

#include "viewer/cli/doctor.hpp"

namespace cuscope::viewer {
namespace {

ExitStatus runWith(const Options& options) {
    if (options.doctor) {
        runDoctor(options.backend, options.output.has_value());
        return success;
    }
    if (!options.info && !options.failAbove && !options.output) return runWindow(options);
    return options.listen ? runListener(options) : runBatch(options);
}

}  // namespace

ExitStatus run(std::vector<std::string> arguments) {
    try {
        const std::optional<Options> options = parseOptions(std::move(arguments));
        const ExitStatus status = options ? runWith(*options) : success;
        if (std::fflush(stdout) != 0) throw MachineError("cannot write to standard output");
        return status;
    } catch (const std::exception& error) {
        const Failure failure = Failure::of(error);
        report(failure.message);
        return failure.status;
    }
}

}  // namespace cuscope::viewer
