#pragma once

#include <string>
#include <vector>

#include "viewer/base/failure.hpp"
#include "viewer/cli/options.hpp"
#include "viewer/live/listener.hpp"
#include "viewer/ui/screen.hpp"

namespace cuscope::viewer {

/// The whole program. Takes UTF-8 arguments, without the program's name.
ExitStatus run(std::vector<std::string> arguments);

ExitStatus runWindow(const Options& options);

/// For --serve.
ExitStatus runServer(const Options& options);

/// For the kernel of a notebook, which sets this variable. It ends with standard input.
constexpr const char* notebookVariable = "CUSCOPE_NOTEBOOK_RELAY";
ExitStatus runNotebook();

/// What those three share. The listener may be null.
ExitStatus runLoop(ui::Screen& screen, Session& session, live::Listener* listener, const Options& options,
                   bool mayQuit = true);

/// Waits for the sources that the session shows, and throws the failure of the first that has one.
void loadNeededSources(Session& session);

/// The CUDA device that the program or the notebook that started this viewer has named, or else 0.
int programDevice();

/// For --listen with --info. It ends only when standard output fails.
ExitStatus runListener(const Options& options);

/// For --send.
ExitStatus runSender(const Options& options);

/// For --info, --output, and the flags that test.
ExitStatus runBatch(const Options& options);

}  // namespace cuscope::viewer
