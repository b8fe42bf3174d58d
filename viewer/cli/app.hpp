#pragma once

#include <string>
#include <vector>

#include "viewer/base/failure.hpp"
#include "viewer/cli/options.hpp"

namespace cuscope::viewer {

/// The whole program. Takes UTF-8 arguments, without the program's name.
ExitStatus run(std::vector<std::string> arguments);

ExitStatus runWindow(const Options& options);

/// For --listen with --info. It ends only when standard output fails.
ExitStatus runListener(const Options& options);

/// For --info, --fail-above and --output.
ExitStatus runBatch(const Options& options);

}  // namespace cuscope::viewer
