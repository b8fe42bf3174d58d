#include "viewer/cli/app.hpp"
#include "viewer/gl/trial.hpp"
#include "viewer/window/window_screen.hpp"

namespace cuscope::viewer {

ExitStatus runWindow(const Options& options) {
    std::optional<live::Listener> listener;
    if (options.listen) listener.emplace();
    Startup startup(options);
    std::optional<Window> window;
    try {
        window.emplace(options.size, Window::Visibility::shown);
    } catch (const MachineError& error) {
        // A bad file is bad on any machine, so it is the better thing to report.
        loadNeededSources(startup.begin({}));
        throw MachineError(std::string(error.what()) + "; --serve, --output and --info need none" +
                           (listener ? ", and with DISPLAY unset, show uses a browser" : ""));
    }
    Session& session = startup.begin(findBackend(options.backend));
    session.mayWriteFiles = true;
    WindowScreen screen(*window, session.backend);
    return runLoop(screen, session, listener ? &*listener : nullptr, options);
}

}  // namespace cuscope::viewer
